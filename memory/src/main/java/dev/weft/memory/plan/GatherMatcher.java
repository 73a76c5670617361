package dev.weft.memory.plan;

import dev.weft.memory.kernel.stubs.GatherBlock;
import dev.weft.memory.kernel.stubs.Simd;
import dev.weft.memory.kernel.stubs.Stepping;
import dev.weft.memory.machine.Caches;
import dev.weft.views.index.Loop;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a tile into the block that a native gather takes as a table, and the loops that step it along. The block is the
 * innermost loops of the target, as many as make whole vectors with little waste.
 */
record GatherMatcher(Simd simd) {
    /** A line of the block takes whole loops up to this length, and from {@link #LONG_LINE} on no further one. */
    private static final int WHOLE_LINE = 256;

    /** In a line of this length, the last vector's overlap and the step's own work cost little. */
    private static final int LONG_LINE = 128;

    /** The most bytes in a block. Its table is a few times larger, and shares the first-level cache with the data. */
    private static final int LARGEST_BLOCK = 1024;

    /** The most bytes in a block whose loop can be cut anywhere. */
    private static final int USUAL_BLOCK = 256;

    /** More lines than this, written side by side, evict each other. */
    private static final int MOST_LINES = 8;

    /** So many lines share their loads. */
    private static final int SHARED_LINES = 4;

    /** With longer gaps, or in a shorter line, a masked store writes too little to beat scalar ones. */
    private static final int LONGEST_GAP = 12;

    private static final int SHORTEST_MASKED = 16;

    /** The block, and the loops around it, outermost first. Those with tables are left to the caller. */
    record Gather(GatherBlock block, List<Stepping> nest, List<Loop> listed) {}

    /** Null if a line would be too short for the instructions, or a table of the innermost loop is too long. */
    @Nullable
    Gather match(Move tile) {
        List<Loop> rest = new ArrayList<>(tile.loops());
        List<Loop> line = new ArrayList<>();
        long bytes = tile.to().width();
        while (continues(rest, bytes) && takesWhole(rest.getLast(), bytes)) {
            bytes += (rest.getLast().extent() - 1) * rest.getLast().target().step();
            line.addFirst(rest.removeLast());
        }
        Loop cut =
                continues(rest, bytes) && bytes < LONG_LINE && rest.getLast().isEven() ? rest.removeLast() : Loop.ONCE;
        bytes = Math.max(bytes, cut.target().step());
        Stepping across = takeLines(rest, cut, line);
        Loop lines = across.loop().part(0, across.turnsPerStep());
        long turns = turnsPerStep(cut, bytes, lines.extent(), span(line) + Move.reach(lines) + tile.width());
        line.addFirst(cut.part(0, turns));
        if (bytes * turns < shortestLine() || span(line) + Move.reach(lines) + tile.width() < simd.loadBytes()) {
            return null;
        }
        List<Stepping> nest = new ArrayList<>();
        List<Loop> listed = new ArrayList<>();
        for (Loop loop : rest) {
            if (loop.isEven()) {
                nest.add(new Stepping(loop, 1));
            } else {
                listed.add(loop);
            }
        }
        if (across.steps() > 1) {
            nest.add(across);
        }
        nest.add(new Stepping(cut, turns));
        if (Move.pitch(cut, false) > Caches.CACHE_LINE || cut.extent() == 1) {
            followSource(nest);
        }
        return new Gather(new GatherBlock(line, lines, tile.from(), tile.to()), nest, listed);
    }

    /** Whether the innermost of the loops goes on with a line of so many bytes, after a gap that a store can skip. */
    private boolean continues(List<Loop> loops, long bytes) {
        if (loops.isEmpty() || loops.getLast().target().isListed()) {
            return false;
        }
        long gap = loops.getLast().target().step() - bytes;
        return gap == 0 || (simd.masksStores() && gap > 0 && gap <= LONGEST_GAP);
    }

    private long shortestLine() {
        return simd.masksStores() ? SHORTEST_MASKED : simd.vectorBytes();
    }

    private static boolean takesWhole(Loop loop, long bytes) {
        return bytes < LONG_LINE
                && loop.extent()
                        <= (loop.isEven() ? WHOLE_LINE : LARGEST_BLOCK)
                                / loop.target().step();
    }

    /**
     * Removes the loop that reads most closely between the elements of a line, as the channels of a pixel do, so that one
     * load serves several of its turns. A long one gives as many turns as a load holds.
     */
    private Stepping takeLines(List<Loop> rest, Loop cut, List<Loop> line) {
        long widest = Move.pitch(cut, false);
        for (Loop loop : line) {
            widest = Math.max(widest, Move.pitch(loop, false));
        }
        int finest = -1;
        long least = Math.min(widest, simd.loadBytes() / 2 + 1);
        for (int k = 0; k < rest.size(); k++) {
            long pitch = Move.pitch(rest.get(k), false);
            if (pitch > 0
                    && pitch < least
                    && (rest.get(k).isEven() || rest.get(k).extent() <= MOST_LINES)) {
                finest = k;
                least = pitch;
            }
        }
        Loop loop = finest < 0 ? Loop.ONCE : rest.remove(finest);
        boolean whole = loop.extent() <= MOST_LINES && (!loop.isEven() || Move.reach(loop) < 2L * simd.loadBytes());
        return new Stepping(loop, whole ? loop.extent() : Math.min(simd.loadBytes() / least, SHARED_LINES));
    }

    /** The number that takes the fewest instructions in all. A step over a loop that reads from far apart stays narrow. */
    private long turnsPerStep(Loop cut, long turnBytes, long lines, long span) {
        long pitch = Move.pitch(cut, false);
        long longest = pitch > Caches.CACHE_LINE ? LONG_LINE : Math.max(USUAL_BLOCK / lines, Caches.CACHE_LINE);
        long shortest = pitch > Caches.CACHE_LINE ? Caches.CACHE_LINE : simd.vectorBytes();
        long best = Math.min(cut.extent(), Math.ceilDiv(longest, turnBytes));
        long least = Long.MAX_VALUE;
        for (long turns = best;
                turns * turnBytes >= shortest && (turns - 1) * pitch + span >= simd.loadBytes();
                turns--) {
            long vectors = lines * Math.ceilDiv(turns * turnBytes, simd.vectorBytes());
            long cost = Math.ceilDiv(cut.extent(), turns) * vectors;
            // Steps that are no whole vectors put every other store across two cache lines.
            cost += turns * turnBytes % simd.vectorBytes() == 0 ? 0 : cost / 4;
            // Of those that are about as good, the shortest reads and writes most nearly in order.
            least = Math.min(least, cost);
            best = cost <= least + least / 16 ? turns : best;
        }
        return best;
    }

    /** A block that reads from far apart uses part of each cache line, so the next step should use the rest. */
    private static void followSource(List<Stepping> nest) {
        int finest = nest.size() - 1;
        for (int k = 0; k < nest.size(); k++) {
            finest = distance(nest.get(k)) < distance(nest.get(finest)) ? k : finest;
        }
        nest.add(nest.remove(finest));
    }

    private static long distance(Stepping stepping) {
        return stepping.steps() == 1 ? Long.MAX_VALUE : Move.pitch(stepping.loop(), false) * stepping.turnsPerStep();
    }

    private static long span(List<Loop> loops) {
        long span = 0;
        for (Loop loop : loops) {
            span += Move.reach(loop);
        }
        return span;
    }
}
