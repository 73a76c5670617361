package dev.weft.memory.indexed;

import dev.weft.memory.Tensor;
import dev.weft.memory.element.Format;
import dev.weft.memory.engine.Engine;
import dev.weft.memory.engine.Knob;
import dev.weft.memory.engine.Stubs;
import dev.weft.views.index.IndexMap;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a kernel with batches of rows, in row-major order. The stream must be dense, and the indices strided.
 *
 * <p>Where the innermost loop runs along adjacent indices, the kernel reads those itself. In any other nest, the walk
 * resolves a batch to offsets first, and uses them again for as long as only the table moves.
 */
final class Walk {
    /** Rows in a batch: their offsets stay in the first-level cache. */
    private static final int BATCH = 2048;

    /** Fewer bytes in a line of indices do not pay for a call of their own. */
    private static final int SHORTEST_LINE = 512;

    /** A loop's steps, in bytes for the table and the indices, and in rows for the stream. */
    private record Loop(int extent, long table, long indices, int rows) {}

    private final Indexed work;
    private final Engine engine;
    private final long footprint;
    private final IndexMap map;
    private final boolean strided;
    private final int width;
    private final int indexWidth;
    private final long axisStep;
    private final int rowBytes;
    private final List<Loop> loops;

    /** The whole operation, of which this may be a part, reads and writes {@code footprint} bytes. */
    Walk(Indexed work, Engine engine, long footprint) {
        this.footprint = footprint;
        this.work = work;
        this.engine = engine;
        this.map = Operands.map(work.table());
        this.width = work.table().dtype().byteSize();
        this.indexWidth = work.indices().dtype().byteSize();
        long[] strides = map.strides();
        this.strided = strides != null;
        // Without strides, offsets count the view's positions, and the kernel finds what lies behind them.
        long[] steps = strides != null ? strides : rowMajorStrides(work.table());
        int unit = strided ? width : 1;
        this.axisStep = steps[work.axis()] * unit;
        List<Loop> nest = nest(steps, unit);
        boolean hasRows = !nest.isEmpty()
                && nest.getLast().indices() == 0
                && nest.getLast().table() == unit;
        int length = hasRows ? nest.removeLast().extent() : 1;
        this.rowBytes = length * width;
        nest.replaceAll(loop -> new Loop(loop.extent(), loop.table(), loop.indices(), loop.rows() / length));
        this.loops = nest.isEmpty() ? List.of(new Loop(1, 0, indexWidth, 1)) : nest;
    }

    private static long[] rowMajorStrides(Tensor tensor) {
        long[] strides = new long[tensor.shape().rank()];
        long stride = 1;
        for (int axis = strides.length - 1; axis >= 0; axis--) {
            strides[axis] = tensor.shape().extent(axis) == 1 ? 0 : stride;
            stride *= tensor.shape().extent(axis);
        }
        return strides;
    }

    /** The loops over the shape, outermost first, with neighbours merged where they can be. */
    private List<Loop> nest(long[] tableStrides, int unit) {
        long[] indexStrides =
                Objects.requireNonNull(Operands.map(work.indices()).strides());
        List<Loop> nest = new ArrayList<>();
        int inner = (int) work.shape().size();
        for (int axis = 0; axis < indexStrides.length; axis++) {
            int extent = (int) work.shape().extent(axis);
            if (extent > 1) {
                inner /= extent;
                long table = tableStrides[work.tableAxis(axis)] * unit;
                long indices = indexStrides[axis] * indexWidth;
                boolean joins = !nest.isEmpty()
                        && nest.getLast().table() == table * extent
                        && nest.getLast().indices() == indices * extent;
                nest.add(new Loop(joins ? nest.removeLast().extent() * extent : extent, table, indices, inner));
            }
        }
        return nest;
    }

    /** Whether rows are long enough for each thread to read all the indices, and skip the rows of the others. */
    boolean canShareRows() {
        return strided && rowBytes > Row.LONGEST_FIXED;
    }

    /** Moves the rows that start in one of so many equal shares of the table's memory. */
    void run(MemorySegment room, int share, int shares) {
        Loop line = loops.getLast();
        boolean inPlace = strided
                && line.table() == 0
                && line.indices() == indexWidth
                && (loops.size() == 1 || line.extent() * rowBytes >= SHORTEST_LINE);
        RowKernel.Rows rows = new RowKernel.Rows(
                work.table().segment(),
                inPlace ? work.indices().segment() : room,
                Operands.reach(work.stream()),
                work.extent(),
                axisStep,
                rowBytes,
                (map.base() + Crew.first(map.span(), share, shares)) * width,
                (map.base() + Crew.first(map.span(), share + 1, shares)) * width);
        Row.Key row = Row.Key.of(work.action(), Format.of(work.table()), rows.table(), rows.stream(), engine);
        RowKernel kernel = inPlace ? nativeKernel(rows, row.lanes()) : null;
        if (kernel == null) {
            kernel = strided
                    ? RowKernel.of(new RowKernel.Key(
                            row.forRows(rowBytes, width, work.shape().size() * width / rowBytes),
                            rows.indices().getClass(),
                            inPlace ? indexWidth : RowKernel.OFFSETS,
                            inPlace && axisStep == rowBytes && rowBytes == width))
                    : new ViewKernel(map, Format.of(work.table()), row);
        }
        long indexAt = Operands.map(work.indices()).elementAt(0) * indexWidth;
        new Batches(kernel, rows, inPlace).walk(0, strided ? map.elementAt(0) * width : 0, indexAt, 0);
    }

    private @Nullable RowKernel nativeKernel(RowKernel.Rows rows, Format lanes) {
        List<MemorySegment> segments = List.of(rows.table(), rows.indices(), rows.stream());
        boolean onHeap = false;
        boolean mapped = false;
        for (MemorySegment segment : segments) {
            onHeap |= !segment.isNative();
            mapped |= segment.isMapped();
        }
        boolean pays =
                footprint >= 1024L * engine.get(Knob.NATIVE_INDEX_KIB) && !lanes.swapped() && !(onHeap && mapped);
        Stubs stubs = pays ? engine.stubs() : null;
        boolean streams = footprint >= 1024L * engine.get(Knob.STREAM_KIB);
        return stubs == null ? null : stubs.indexer(work.action(), lanes.dtype(), rowBytes, indexWidth, streams);
    }

    /** One pass over the loops, which remembers what it last resolved. */
    private final class Batches {
        private final RowKernel kernel;
        private final RowKernel.Rows rows;
        private final boolean inPlace;
        private long resolvedAt = -1;
        private int resolvedTurns;

        Batches(RowKernel kernel, RowKernel.Rows rows, boolean inPlace) {
            this.kernel = kernel;
            this.rows = rows;
            this.inPlace = inPlace;
        }

        void walk(int depth, long tableAt, long indexAt, long row) {
            Loop loop = loops.get(depth);
            boolean batched = inPlace ? depth == loops.size() - 1 : loop.rows() <= BATCH;
            int most = batched ? BATCH / loop.rows() : 1;
            for (int turn = 0; turn < loop.extent(); turn += most) {
                long table = tableAt + turn * loop.table();
                long index = indexAt + turn * loop.indices();
                long first = row + (long) turn * loop.rows();
                if (!batched) {
                    walk(depth + 1, table, index, first);
                    continue;
                }
                int turns = Math.min(most, loop.extent() - turn);
                if (!inPlace && (index != resolvedAt || turns > resolvedTurns)) {
                    resolve(depth, index, turns);
                }
                kernel.move(rows, table, inPlace ? index : 0, first * rowBytes, turns * loop.rows());
            }
        }

        private void resolve(int depth, long indexAt, int turns) {
            List<Loop> batch = new ArrayList<>(loops.subList(depth, loops.size()));
            Loop outer = batch.getFirst();
            batch.set(0, new Loop(turns, outer.table(), outer.indices(), outer.rows()));
            // Each offset has its own slot, so the longest loop can run innermost.
            batch.sort(Comparator.comparingInt(Loop::extent));
            resolve(Resolver.of(work.indices().segment(), indexWidth), batch, 0, 0, indexAt, 0);
            resolvedAt = indexAt;
            resolvedTurns = turns;
        }

        private void resolve(Resolver resolver, List<Loop> batch, int depth, long tableAt, long indexAt, int slot) {
            Loop loop = batch.get(depth);
            if (depth == batch.size() - 1) {
                MemorySegment indices = work.indices().segment();
                resolver.resolve(
                        rows,
                        indices,
                        indexAt,
                        loop.indices(),
                        tableAt,
                        loop.table(),
                        slot,
                        loop.rows(),
                        loop.extent());
                return;
            }
            for (int turn = 0; turn < loop.extent(); turn++) {
                long table = tableAt + turn * loop.table();
                resolve(resolver, batch, depth + 1, table, indexAt + turn * loop.indices(), slot + turn * loop.rows());
            }
        }
    }
}
