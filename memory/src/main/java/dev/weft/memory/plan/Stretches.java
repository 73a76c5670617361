package dev.weft.memory.plan;

import dev.weft.views.index.Box;
import dev.weft.views.index.Loop;
import java.util.ArrayList;
import java.util.List;

/**
 * What a move reads, as equal stretches of the source that may hold small gaps.
 *
 * @param within the loops that stay inside a stretch
 * @param between the loops from one stretch to the next, finest first
 * @param lead the bytes of a stretch that lie before its first element
 * @param length the bytes of a stretch
 */
record Stretches(List<Loop> within, List<Loop> between, long lead, long length) {
    /** Copying a gap of this many bytes costs about as much as stepping over it. */
    private static final int LONGEST_GAP = 32;

    static Stretches of(Move move) {
        List<Loop> within = new ArrayList<>();
        List<Loop> between = new ArrayList<>();
        long lead = 0;
        long length = move.width();
        for (Loop loop : Move.inSourceOrder(move.loops()).reversed()) {
            long reach = Move.reach(loop);
            if (reach / Math.max(loop.extent() - 1, 1) > length + LONGEST_GAP) {
                between.add(loop);
            } else {
                within.add(loop);
                lead -= loop.source().lowest(loop.extent());
                length += reach;
            }
        }
        return new Stretches(within, between, lead, length);
    }

    /** The bytes of a stretch for each byte of its elements, and at least 1. */
    double spread(int width) {
        return Math.max(1, (double) length / width / (double) new Box(0, 0, within, null).size());
    }
}
