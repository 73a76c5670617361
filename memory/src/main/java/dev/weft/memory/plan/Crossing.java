package dev.weft.memory.plan;

import dev.weft.memory.kernel.copy.Grid;
import dev.weft.memory.machine.Caches;
import dev.weft.views.index.Loop;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A move seen as a transpose: the columns of the grid read adjacent elements, and its rows write adjacent ones. The
 * grid starts {@code skipFrom} and {@code skipTo} bytes further on, so that its columns run forward.
 */
record Crossing(List<Loop> outer, Grid grid, long skipFrom, long skipTo) {
    /** With a side this short, a shuffle at the full vector width does better than a transpose. */
    static final int MOST_CHANNELS = 4;

    /** Lines that lie a multiple of this apart fall into two sets of the first-level cache, at most. */
    private static final int CROWDED_BYTES = Caches.PAGE / 2;

    /** Whether the lines of either side are so far apart, in a power of two, that they share a cache set or two. */
    boolean isCrowded() {
        return grid.sourceLine() % CROWDED_BYTES == 0 || grid.targetLine() % CROWDED_BYTES == 0;
    }

    /** The shorter of the two extents. */
    long side() {
        return Math.min(grid.rows().extent(), grid.columns().extent());
    }

    static @Nullable Crossing of(Move move) {
        Loop rows = move.inner(0);
        if (!move.writesRuns() || move.hasRuns() || !rows.isEven()) {
            return null;
        }
        List<Loop> outer = new ArrayList<>(move.outside(1));
        for (int k = outer.size() - 1; k >= 0; k--) {
            if (outer.get(k).isEven() && Math.abs(outer.get(k).source().step()) == move.width()) {
                Loop found = outer.remove(k);
                long first = found.source().step() < 0 ? found.extent() - 1 : 0;
                Loop columns = first == 0 ? found : found.reversed();
                Grid grid = new Grid(
                        rows, columns, rows.source().step(), columns.target().step());
                return new Crossing(
                        outer, grid, found.source().at(first), found.target().at(first));
            }
        }
        return null;
    }
}
