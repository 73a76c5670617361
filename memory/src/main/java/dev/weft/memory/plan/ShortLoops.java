package dev.weft.memory.plan;

import dev.weft.views.index.Loop;
import java.util.List;

/** Makes one loop, through a table, of several that are too short to repay a call of a kernel. */
final class ShortLoops {
    /** A plan keeps its tables, and they share the first-level cache with the data. */
    private static final int MOST_TURNS = 256;

    /** From so many calls for a tile, of fewer bytes each than this, the calls cost as much as the bytes do. */
    private static final int MANY_CALLS = 16;

    private static final int FEW_BYTES = 1024;

    /** An innermost loop of fewer turns costs a scalar kernel more than its elements do. */
    private static final int FEW_TURNS = 8;

    /** The same through a table. */
    private static final int FEW_LISTED_TURNS = 32;

    /** Trial division stops here: a longer factor fits in no block. */
    private static final int LARGEST_FACTOR = 61;

    private ShortLoops() {}

    /** Whether a kernel that takes the two innermost loops of a move, and a run inside them, would be called for too little. */
    static boolean prevailIn(Move move) {
        return callTooOften(move, move.outside(move.hasRuns() ? 3 : 2));
    }

    /** Whether a kernel inside these loops of a move would be called many times, for a few bytes each. */
    static boolean callTooOften(Move move, List<Loop> outer) {
        long calls = 1;
        for (Loop loop : outer) {
            calls *= loop.extent();
        }
        return calls >= MANY_CALLS && move.byteSize() / calls < FEW_BYTES;
    }

    /** Which of these loops a scalar kernel should run innermost: the last that is not short, or the longest. -1 for none. */
    static int bestInnermost(List<Loop> loops) {
        int best = loops.size() - 1;
        for (int k = best - 1; k >= 0 && isShort(loops.get(best)); k--) {
            best = loops.get(k).extent() > loops.get(best).extent() ? k : best;
        }
        return best;
    }

    private static boolean isShort(Loop loop) {
        return loop.extent() < (loop.isEven() ? FEW_TURNS : FEW_LISTED_TURNS);
    }

    /** Removes the innermost of these loops, and as many next to it as a table holds, and returns them as one. */
    static Loop join(List<Loop> loops) {
        Loop joined = loops.isEmpty() ? Loop.ONCE : loops.removeLast();
        while (!loops.isEmpty() && loops.getLast().extent() <= MOST_TURNS / joined.extent()) {
            joined = loops.removeLast().around(joined);
        }
        return joined;
    }

    /** The least prime that divides an extent, or the extent itself if no small one does. */
    static long leastFactor(long extent) {
        for (long factor = 2; factor <= LARGEST_FACTOR; factor++) {
            if (extent % factor == 0) {
                return factor;
            }
        }
        return extent;
    }
}
