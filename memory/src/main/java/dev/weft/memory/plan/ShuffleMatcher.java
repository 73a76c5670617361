package dev.weft.memory.plan;

import dev.weft.memory.engine.Engine;
import dev.weft.memory.engine.Knob;
import dev.weft.memory.kernel.ShuffleRecipe;
import dev.weft.memory.kernel.ShuffleRecipe.Place;
import dev.weft.memory.kernel.Specialisation;
import dev.weft.views.index.Arithmetic;
import dev.weft.views.index.Loop;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a small pattern that repeats along one loop of a tile. The loops inside that one make the cell, and one of
 * them may stride far through the source, as planes do. One short loop outside it may do so through the target.
 */
record ShuffleMatcher(Engine engine, Move move) {
    /** The most bytes from one cell to the next, on either side. */
    private static final int LONGEST_STEP = 64;

    private static final int MOST_LINES = 16;
    /** The JIT gives up inlining in a larger step, and then boxes its vectors. */
    private static final int HIGHEST_COST = 200;
    /** What an element costs a scalar kernel, in the units of {@link Specialisation#cost}. */
    private static final int SCALAR_COST = 5;

    @Nullable
    Match find() {
        int widest = engine.bits(move.width() < 4 ? Knob.NARROW_SHUFFLE_BITS : Knob.SHUFFLE_BITS);
        long cellBytes = move.width();
        for (int depth = 0; depth < move.loops().size() && cellBytes <= LONGEST_STEP; depth++) {
            Loop loop = move.inner(depth);
            if (loop.target().step() != cellBytes) {
                return null;
            }
            long step = Math.abs(loop.source().step());
            for (int bits = widest; bits >= 128 && step > 0 && step <= LONGEST_STEP; bits /= 2) {
                Match match = along(depth, bits);
                if (match != null) {
                    return match;
                }
            }
            cellBytes *= loop.extent();
        }
        return null;
    }

    private @Nullable Match along(int depth, int bits) {
        Loop columns = move.inner(depth);
        int sourceStep = (int) columns.source().step();
        List<Place> places = List.of(new Place(0, 0));
        Loop planes = null;
        for (int inside = 0; inside < depth; inside++) {
            Loop loop = move.inner(inside);
            boolean near = reach(loop) < LONGEST_STEP;
            if (!near && (planes != null || !loop.isEven() || loop.extent() > MOST_LINES)) {
                return null;
            }
            planes = near ? planes : loop;
            List<Place> repeated = new ArrayList<>();
            for (int turn = 0; turn < loop.extent(); turn++) {
                repeated.addAll(
                        shifted(places, near ? 0 : turn, near ? loop.source().at(turn) : 0));
            }
            places = repeated;
        }

        List<Loop> others = new ArrayList<>(move.outside(depth + 1));
        Loop channels = takeChannels(others, Math.abs(sourceStep));
        List<List<Place>> cell = new ArrayList<>();
        for (int line = 0; line < channels.extent(); line++) {
            cell.add(shifted(places, 0, channels.source().at(line)));
        }

        int count = columnsPerStep(bits, columns, cell.size());
        if (count > columns.extent()) {
            return null;
        }
        ShuffleRecipe recipe = new ShuffleRecipe(bits, move.width(), cell, sourceStep, count);
        long cells = (long) count
                * cell.size()
                * (move.hasRuns()
                        ? Math.ceilDiv(2L * places.size(), move.inner(0).extent())
                        : places.size());
        long stores = count * columns.target().step() * cell.size() * Byte.SIZE / bits;
        if (stores > 2 * MOST_LINES
                || Specialisation.of(recipe, move.sides()).cost() > Math.min(HIGHEST_COST, SCALAR_COST * cells)) {
            return null;
        }
        return Match.along(
                recipe,
                others,
                columns,
                planes == null ? 0 : planes.source().step(),
                channels.target().step());
    }

    /** Removes and returns a short loop that reads between the columns, so that one load serves all of its turns. */
    private static Loop takeChannels(List<Loop> loops, int sourceStep) {
        for (int k = loops.size() - 1; k >= 0; k--) {
            Loop loop = loops.get(k);
            if (!loop.target().isListed() && loop.extent() <= MOST_LINES && reach(loop) < sourceStep) {
                return loops.remove(k);
            }
        }
        return Loop.ONCE;
    }

    /** The fewest columns that write whole vectors and span one in the source, and more while that is very little. */
    private int columnsPerStep(int bits, Loop columns, int targetLines) {
        int vectorBytes = bits / Byte.SIZE;
        long targetStep = columns.target().step();
        int count = (int) (vectorBytes / Arithmetic.gcd(vectorBytes, targetStep));
        while ((count - 1) * Math.abs(columns.source().step()) + move.width() < vectorBytes) {
            count *= 2;
        }
        while (count * targetStep * targetLines < 3L * vectorBytes && 8L * count <= columns.extent()) {
            count *= 2;
        }
        return count;
    }

    private static long reach(Loop loop) {
        return loop.source().highest(loop.extent()) - loop.source().lowest(loop.extent());
    }

    private static List<Place> shifted(List<Place> places, int lines, long bytes) {
        List<Place> shifted = new ArrayList<>();
        for (Place place : places) {
            shifted.add(new Place(place.line() + lines, place.offset() + (int) bytes));
        }
        return shifted;
    }
}
