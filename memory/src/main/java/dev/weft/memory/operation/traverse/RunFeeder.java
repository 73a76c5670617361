package dev.weft.memory.operation.traverse;

import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Scratch;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.kernel.map.Cursor;
import dev.weft.memory.machine.Caches;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.StagingBuffer;
import dev.weft.memory.tile.Extents;
import dev.weft.memory.tile.Odometer;
import dev.weft.memory.tile.Tile;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes one thread through tiles of a traversal: it stages a tile, hands out its runs, and writes it back. */
final class RunFeeder implements AutoCloseable {
    /** Buffers start on cache lines, and apart within a page, so that a store never seems to alias the next load. */
    private static final int SKEW = 17 * Caches.CACHE_LINE;

    private final TraversalPlan plan;
    private final List<TraversalOperand> operands;
    private final Cursor cursor;
    /** Null for an operand that is used in place. */
    private final @Nullable StagingBuffer[] buffers;

    private final long[] origins;
    /** Of each operand in the current tile, in bytes. */
    private final long[][] strides;

    private @Nullable Scratch scratch;

    RunFeeder(TraversalPlan plan, Settings settings) {
        this.plan = plan;
        this.operands = plan.operands();
        this.cursor = new Cursor(operands.size());
        this.buffers = new StagingBuffer[operands.size()];
        this.origins = new long[operands.size()];
        this.strides = new long[operands.size()][];
        long largest = plan.tiles().get(0).shape().size();
        long used = 0;
        for (int k = 0; k < buffers.length; k++) {
            TraversalOperand operand = operands.get(k);
            MemorySegment memory = operand.view().segment();
            if (plan.isStaged(k)) {
                scratch = scratch == null ? Scratch.borrow() : scratch;
                memory =
                        scratch.segment().asSlice(used, largest * operand.type().byteSize());
                used += Math.ceilDiv(memory.byteSize(), Caches.PAGE) * Caches.PAGE + SKEW;
                buffers[k] = new StagingBuffer(memory, Format.nativeOrder(operand.type()), settings);
            } else {
                origins[k] = operand.view().origin();
                strides[k] = operand.view().byteStrides();
            }
            cursor.attach(k, memory, operand.target() != null);
        }
    }

    void visit(Tile tile, Consumer<? super Cursor> body) {
        long[] extents = tile.extents();
        for (int k = 0; k < buffers.length; k++) {
            cursor.offsets()[k] = enter(k, tile);
        }
        cursor.setCount((int) Extents.size(extents, plan.runAxis(), extents.length));
        Odometer runs = new Odometer(extents, plan.runAxis(), strides, cursor.offsets());
        do {
            body.accept(cursor);
        } while (runs.advance());
        for (int k = 0; k < buffers.length; k++) {
            StagingBuffer buffer = buffers[k];
            Operand target = operands.get(k).target();
            if (buffer != null && target != null) {
                buffer.store(tile.of(target));
            }
        }
    }

    /** Makes an operand's part of a tile ready, and returns the byte offset of its first element. */
    private long enter(int operand, Tile tile) {
        StagingBuffer buffer = buffers[operand];
        if (buffer == null) {
            return origins[operand] + tile.offset(strides[operand]);
        }
        Expression source = operands.get(operand).source();
        if (source != null) {
            buffer.load(tile.of(source));
        }
        strides[operand] =
                Extents.rowMajor(tile.extents(), operands.get(operand).type().byteSize());
        return 0;
    }

    @Override
    public void close() {
        if (scratch != null) {
            scratch.close();
        }
    }
}
