package dev.weft.memory.compute;

import dev.weft.memory.Tensor;
import dev.weft.memory.compute.Tiling.Tile;
import dev.weft.memory.engine.Engine;
import dev.weft.memory.engine.Scratch;
import dev.weft.memory.indexed.Operands;
import dev.weft.views.Shape;
import dev.weft.views.index.IndexMap;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes one thread through tiles of a route: it stages a tile, hands out its runs, and writes it back. */
final class Walker implements AutoCloseable {
    /** Buffers start on cache lines, and apart within a page, so that a store never seems to alias the next load. */
    private static final int SKEW = 1088;

    private final Route route;
    private final List<Operand> operands;
    private final Cursor cursor;
    private final Side[] sides;
    /** Of each operand in the current tile, in bytes. */
    private final long[][] strides;

    private @Nullable Scratch scratch;

    Walker(Route route) {
        this.route = route;
        this.operands = route.operands();
        this.cursor = new Cursor(operands.size());
        this.sides = new Side[operands.size()];
        this.strides = new long[operands.size()][];
        long[] largest = route.tiling().tile(0).extents();
        long used = 0;
        for (int k = 0; k < sides.length; k++) {
            Operand operand = operands.get(k);
            if (route.isStaged(k)) {
                scratch = scratch == null ? Scratch.borrow() : scratch;
                long byteSize =
                        Axes.size(largest, 0, largest.length) * operand.type().byteSize();
                MemorySegment buffer = scratch.segment().asSlice(used, byteSize);
                used += Math.ceilDiv(byteSize, Engine.PAGE) * Engine.PAGE + SKEW;
                sides[k] = new Staged(operand, buffer);
                cursor.attach(k, operand, buffer);
            } else {
                sides[k] = new InPlace(operand.tensor());
                cursor.attach(k, operand, operand.tensor().segment());
            }
        }
    }

    void visit(Tile tile, Consumer<? super Cursor> body) {
        long[] extents = tile.extents();
        for (int k = 0; k < sides.length; k++) {
            cursor.offsets()[k] = sides[k].enter(tile);
            strides[k] = sides[k].strides();
        }
        cursor.setCount((int) Axes.size(extents, route.runAxis(), extents.length));
        Odometer runs = new Odometer(extents, route.runAxis(), strides, cursor.offsets());
        do {
            body.accept(cursor);
        } while (runs.advance());
        for (Side side : sides) {
            side.leave(tile);
        }
    }

    @Override
    public void close() {
        if (scratch != null) {
            scratch.close();
        }
    }

    /** Where the body finds one operand. */
    private sealed interface Side {
        /** Makes a tile ready, and returns the byte offset of its first element. */
        long enter(Tile tile);

        /** The byte strides within the tile that was entered. */
        long[] strides();

        void leave(Tile tile);
    }

    private static final class InPlace implements Side {
        private final long origin;
        private final long[] strides;

        InPlace(Tensor tensor) {
            IndexMap map = Operands.map(tensor);
            int width = tensor.dtype().byteSize();
            this.origin = map.elementAt(0) * width;
            this.strides = Objects.requireNonNull(map.strides());
            Arrays.setAll(strides, axis -> strides[axis] * width);
        }

        @Override
        public long enter(Tile tile) {
            return origin + tile.offset(strides);
        }

        @Override
        public long[] strides() {
            return strides;
        }

        @Override
        public void leave(Tile tile) {}
    }

    private static final class Staged implements Side {
        private final Operand operand;
        private final MemorySegment buffer;
        /** Set if the operand is only read and has strides. A broadcast then often finds its tile there already. */
        private final long @Nullable [] sourceStrides;

        private long[] extents = {};
        private @Nullable Tensor held;
        private long heldOffset;

        Staged(Operand operand, MemorySegment buffer) {
            this.operand = operand;
            this.buffer = buffer;
            this.sourceStrides =
                    operand.target() == null ? Operands.map(operand.tensor()).strides() : null;
        }

        @Override
        public long enter(Tile tile) {
            long offset = sourceStrides == null ? 0 : tile.offset(sourceStrides);
            if (held == null || !Arrays.equals(extents, tile.extents())) {
                extents = tile.extents();
                held = Tensor.wrap(buffer, operand.type(), Shape.of(extents));
            } else if (sourceStrides != null && offset == heldOffset) {
                return 0;
            }
            heldOffset = offset;
            if (operand.source() != null) {
                tile.of(operand.source()).castTo(held);
            }
            return 0;
        }

        @Override
        public long[] strides() {
            return Axes.rowMajor(extents, operand.type().byteSize());
        }

        @Override
        public void leave(Tile tile) {
            if (operand.target() != null) {
                Objects.requireNonNull(held).castTo(tile.of(operand.target()));
            }
        }
    }
}
