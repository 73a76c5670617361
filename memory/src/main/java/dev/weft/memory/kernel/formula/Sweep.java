package dev.weft.memory.kernel.formula;

import java.util.ArrayList;
import java.util.List;

/** The positions that one call of a routine visits: rows of so many columns, inside some loops, outermost first. */
public record Sweep(List<Outer> loops, int columns) {
    /** A call costs more than its rows do, if they are fewer than this. */
    private static final int FEW_ROWS = 8;

    /** A loop that moves inward takes so many turns at a time, so that the gaps it leaves are filled while in the cache. */
    private static final int BAND = 16;

    /** A loop around the rows. */
    @SuppressWarnings("ArrayRecordComponent") // Kernels read it, and nothing compares it.
    public record Outer(int turns, long[] steps) {}

    /** The same positions, with a loop innermost that a kernel can take in one call. That is the last, unless it is short. */
    public Sweep inLongRows() {
        List<Outer> ordered = new ArrayList<>(loops);
        int best = loops.size() - 1;
        for (int k = best - 1; k >= 0 && loops.get(best).turns() < FEW_ROWS; k--) {
            best = loops.get(k).turns() > loops.get(best).turns() ? k : best;
        }
        Outer rows = loops.isEmpty() ? new Outer(1, new long[Routine.MOST_PORTS]) : ordered.remove(best);
        if (best < ordered.size() && rows.turns() > BAND && rows.turns() % BAND == 0) {
            long[] bands = rows.steps().clone();
            for (int port = 0; port < bands.length; port++) {
                bands[port] *= BAND;
            }
            ordered.add(best, new Outer(rows.turns() / BAND, bands));
            rows = new Outer(BAND, rows.steps());
        }
        ordered.add(rows);
        return new Sweep(ordered, columns);
    }

    public long size() {
        long size = columns;
        for (Outer loop : loops) {
            size *= loop.turns;
        }
        return size;
    }
}
