package dev.weft.memory.operation.index;

import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.kernel.index.Resolver;
import dev.weft.memory.kernel.index.Row;
import dev.weft.memory.kernel.index.RowKernel;
import dev.weft.memory.kernel.index.ViewKernel;
import dev.weft.memory.kernel.stubs.Stubs;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.views.index.IndexMap;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a kernel with batches of rows, in row-major order. The stream must be dense, and the indices strided.
 *
 * <p>Where the innermost loop runs along adjacent indices, the kernel reads those itself. In any other nest, a batch is
 * resolved to offsets first, which are used again for as long as only the table moves.
 */
final class RowLoops {
    /** Rows in a batch: their offsets stay in the first-level cache. */
    private static final int BATCH = 2048;

    /** Fewer bytes in a line of indices do not pay for a call of their own. */
    private static final int SHORTEST_LINE = 512;

    /** A loop's steps, in bytes for the table and the indices, and in rows for the stream. */
    private record Level(int extent, long table, long indices, int rows) {}

    private final IndexedWork work;
    private final Settings settings;
    private final long footprint;
    private final boolean mayStream;
    private final IndexMap map;
    private final boolean strided;
    private final int width;
    private final int indexWidth;
    private final long axisStep;
    private final int rowBytes;
    private final List<Level> loops;

    /**
     * @param footprint the bytes that the whole operation reads and writes
     * @param mayStream false for a stream in scratch memory, which must stay in the cache
     */
    RowLoops(IndexedWork work, Settings settings, long footprint, boolean mayStream) {
        this.work = work;
        this.settings = settings;
        this.footprint = footprint;
        this.mayStream = mayStream;
        this.map = work.table().map();
        this.width = work.table().width();
        this.indexWidth = work.indices().width();
        this.strided = work.table().hasStrides();
        // Without strides, offsets count the view's positions, and the kernel finds what lies behind them.
        long[] steps = work.tableSteps();
        int unit = strided ? width : 1;
        this.axisStep = steps[work.axis()];
        List<Level> nest = nest(steps);
        boolean hasRows = !nest.isEmpty()
                && nest.getLast().indices() == 0
                && nest.getLast().table() == unit;
        int length = hasRows ? nest.removeLast().extent() : 1;
        this.rowBytes = length * width;
        nest.replaceAll(loop -> new Level(loop.extent(), loop.table(), loop.indices(), loop.rows() / length));
        this.loops = nest.isEmpty() ? List.of(new Level(1, 0, indexWidth, 1)) : nest;
    }

    /** The loops over the shape, outermost first, with neighbours merged where they can be. */
    private List<Level> nest(long[] tableSteps) {
        long[] indexStrides = work.indices().byteStrides();
        List<Level> nest = new ArrayList<>();
        int inner = (int) work.shape().size();
        for (int axis = 0; axis < indexStrides.length; axis++) {
            int extent = (int) work.shape().extent(axis);
            if (extent > 1) {
                inner /= extent;
                long table = tableSteps[work.tableAxis(axis)];
                long indices = indexStrides[axis];
                boolean joins = !nest.isEmpty()
                        && nest.getLast().table() == table * extent
                        && nest.getLast().indices() == indices * extent;
                nest.add(new Level(joins ? nest.removeLast().extent() * extent : extent, table, indices, inner));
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
        Level line = loops.getLast();
        boolean inPlace = strided
                && line.table() == 0
                && line.indices() == indexWidth
                && (loops.size() == 1 || line.extent() * rowBytes >= SHORTEST_LINE);
        RowKernel.Rows rows = new RowKernel.Rows(
                work.table().segment(),
                inPlace ? work.indices().segment() : room,
                work.stream().reach(),
                work.extent(),
                axisStep,
                rowBytes,
                (map.base() + Workers.first(map.span(), share, shares))
                        * work.table().unit(),
                (map.base() + Workers.first(map.span(), share + 1, shares))
                        * work.table().unit());
        new Batches(kernel(rows, inPlace), rows, inPlace)
                .walk(0, strided ? work.table().origin() : 0, work.indices().origin(), 0);
    }

    private RowKernel kernel(RowKernel.Rows rows, boolean inPlace) {
        Format format = work.table().format();
        Row.Key row = Row.Key.of(work.action(), format, rows.table(), rows.stream(), settings);
        RowKernel kernel = inPlace ? nativeKernel(row.lanes()) : null;
        if (kernel != null) {
            return kernel;
        }
        boolean eager = settings.isEager();
        if (!strided) {
            return new ViewKernel(map, work.table().unit(), format, row, work.movedBytes(), eager);
        }
        Row.Key fitted = row.forRows(rowBytes, width, work.movedBytes() / rowBytes);
        RowKernel.Key key = new RowKernel.Key(
                fitted,
                rows.indices().getClass(),
                inPlace ? indexWidth : RowKernel.OFFSETS,
                inPlace && axisStep == rowBytes && fitted.bytes() == rowBytes);
        return RowKernel.choose(key, work.movedBytes(), eager);
    }

    private @Nullable RowKernel nativeKernel(Format lanes) {
        boolean suits = !lanes.swapped() && !work.table().isMapped();
        Stubs stubs = suits ? StubsLoader.stubs(settings, Knob.NATIVE_INDEX_KIB, footprint) : null;
        boolean streams = mayStream && footprint >= settings.bytes(Knob.STREAM_KIB);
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
            Level loop = loops.get(depth);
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
            List<Level> batch = new ArrayList<>(loops.subList(depth, loops.size()));
            Level outer = batch.getFirst();
            batch.set(0, new Level(turns, outer.table(), outer.indices(), outer.rows()));
            // Each offset has its own slot, so the longest loop can run innermost.
            batch.sort(Comparator.comparingInt(Level::extent));
            resolve(Resolver.of(work.indices().segment(), indexWidth), batch, 0, 0, indexAt, 0);
            resolvedAt = indexAt;
            resolvedTurns = turns;
        }

        private void resolve(Resolver resolver, List<Level> batch, int depth, long tableAt, long indexAt, int slot) {
            Level loop = batch.get(depth);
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
