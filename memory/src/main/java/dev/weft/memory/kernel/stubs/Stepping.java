package dev.weft.memory.kernel.stubs;

import dev.weft.views.index.Loop;

/**
 * An even loop whose turns are taken so many at a time. The last step slides back over turns already done.
 *
 * @param turnsPerStep at most the loop's extent
 */
public record Stepping(Loop loop, long turnsPerStep) {
    public long steps() {
        return Math.ceilDiv(loop.extent(), turnsPerStep);
    }

    /** The turn at which the last step starts. */
    public long lastTurn() {
        return loop.extent() - turnsPerStep;
    }

    @Override
    public String toString() {
        return loop + (turnsPerStep == 1 ? "" : ", " + turnsPerStep + " at a time");
    }
}
