package dev.weft.memory.plan;

import static dev.weft.memory.machine.Vectors.NARROWEST;

import dev.weft.memory.kernel.copy.FusedRecipe;
import dev.weft.memory.kernel.copy.Recipe;
import dev.weft.memory.kernel.copy.ShuffleRecipe;
import dev.weft.memory.kernel.copy.ShuffleRecipe.Place;
import dev.weft.memory.kernel.copy.VectorKernel;
import dev.weft.memory.kernel.vector.Program;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.views.index.Arithmetic;
import dev.weft.views.index.Loop;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a small pattern that repeats along one loop of a tile. The loops inside that one make the cell, and one of
 * them may stride far through the source, as planes do. One short loop outside it may do so through the target.
 *
 * @param forStubs whether to look for the shortest step in 128 bits, which is what the native shuffle takes
 */
record ShuffleMatcher(Settings settings, Move move, boolean forStubs) {
    /** The most bytes from one cell to the next, on either side. */
    private static final int LONGEST_STEP = 64;

    /** More planes or channels would not stay in registers. */
    private static final int MOST_LINES = 16;

    /** A step of fewer vectors does not hide its loop. It is doubled, as long as a row has so many steps. */
    private static final int FEWEST_VECTORS = 3;

    private static final int FEWEST_STEPS = 8;

    /** What an element costs a scalar kernel, in the units of {@link VectorKernel#cost}. */
    private static final int SCALAR_COST = 6;

    @Nullable
    Match find() {
        if (!move.canUncast()) {
            return null;
        }
        long cellBytes = move.width();
        for (int depth = 0; depth < move.loops().size() && cellBytes <= LONGEST_STEP; depth++) {
            Loop loop = move.inner(depth);
            if (targetStep(loop) != cellBytes) {
                return null;
            }
            long step = Math.abs(loop.source().step());
            Match match = step > 0 && step <= LONGEST_STEP ? along(depth) : null;
            if (match != null) {
                return match;
            }
            cellBytes *= loop.extent();
        }
        return null;
    }

    private @Nullable Match along(int depth) {
        Loop columns = move.inner(depth);
        List<Loop> others = new ArrayList<>(move.outside(depth + 1));
        Loop channels = takeChannels(others, Math.abs(columns.source().step()));
        List<Loop> near = new ArrayList<>(List.of(columns.part(0, 2), channels));
        Loop planes = Loop.ONCE;
        for (int inside = 0; inside < depth; inside++) {
            Loop loop = move.inner(inside);
            if (Move.reach(loop) < LONGEST_STEP) {
                near.add(loop);
            } else if (planes.extent() == 1 && loop.isEven() && loop.extent() <= MOST_LINES) {
                planes = loop;
            } else {
                return null;
            }
        }
        int grain = grain(near);
        List<List<Place>> cell = new ArrayList<>();
        for (int line = 0; line < channels.extent(); line++) {
            cell.add(shifted(places(depth, grain), 0, channels.source().at(line)));
        }
        Recipe recipe = worthwhile(cell, grain, columns);
        return recipe == null
                ? null
                : Match.along(
                        recipe,
                        others,
                        columns,
                        planes.source().step(),
                        channels.target().step());
    }

    /** Removes and returns a short loop that reads between the columns, so that one load serves all of its turns. */
    private static Loop takeChannels(List<Loop> loops, long sourceStep) {
        for (int k = loops.size() - 1; k >= 0; k--) {
            Loop loop = loops.get(k);
            if (!loop.target().isListed()
                    && loop.extent() <= MOST_LINES
                    && Move.reach(loop) > 0
                    && Move.reach(loop) < sourceStep) {
                return loops.remove(k);
            }
        }
        return Loop.ONCE;
    }

    /** The widest lane that these loops never move by a fraction of. Elements that were fused may come apart again. */
    private int grain(List<Loop> loops) {
        long grain = move.width();
        for (Loop loop : loops) {
            for (int turn = 1; turn < loop.extent(); turn++) {
                grain = Arithmetic.gcd(grain, loop.source().at(turn));
            }
        }
        return (int) grain;
    }

    /** Where each grain of a cell of so many loops comes from, in the order of the target. */
    private List<Place> places(int depth, int grain) {
        List<Place> places = new ArrayList<>();
        for (int offset = 0; offset < move.width(); offset += grain) {
            places.add(new Place(0, offset));
        }
        for (int inside = 0; inside < depth; inside++) {
            Loop loop = move.inner(inside);
            boolean near = Move.reach(loop) < LONGEST_STEP;
            List<Place> repeated = new ArrayList<>();
            for (int turn = 0; turn < loop.extent(); turn++) {
                repeated.addAll(
                        shifted(places, near ? 0 : turn, near ? loop.source().at(turn) : 0));
            }
            places = repeated;
        }
        return places;
    }

    /** The recipe at the widest vector that fits the columns and beats scalar code, if any does. */
    private @Nullable Recipe worthwhile(List<List<Place>> cell, int grain, Loop columns) {
        long columnBytes = targetStep(columns) * cell.size();
        long scalarMoves = move.converts()
                ? 2 * columnBytes / move.width()
                : move.hasRuns() ? 2 * columnBytes / move.runBytes() : columnBytes / move.width();
        int widest = forStubs
                ? NARROWEST
                : settings.bits(grain < Integer.BYTES ? Knob.NARROW_SHUFFLE_BITS : Knob.SHUFFLE_BITS);
        int narrowest = grain < Integer.BYTES && !forStubs ? Long.SIZE : NARROWEST;
        for (int bits = widest; bits >= narrowest; bits /= 2) {
            int count = columnsPerStep(bits / Byte.SIZE, columns, columnBytes);
            if (count <= columns.extent() && count * columnBytes * Byte.SIZE / bits <= 2 * MOST_LINES) {
                Recipe recipe = withCast(new ShuffleRecipe(
                        bits, grain, cell, (int) columns.source().step(), count));
                if (recipe == null) {
                    return null;
                }
                if (forStubs
                        || new VectorKernel(recipe, move.sides(), columns).cost()
                                <= Math.min(Program.HIGHEST_COST, SCALAR_COST * scalarMoves * count)) {
                    return recipe;
                }
            }
        }
        return null;
    }

    private @Nullable Recipe withCast(ShuffleRecipe shuffle) {
        return move.converts()
                ? FusedRecipe.of(shuffle, move.from(), move.to(), settings.bits(Knob.CAST_BITS))
                : shuffle;
    }

    private long targetStep(Loop loop) {
        return move.uncast(loop.target().step());
    }

    /** The fewest columns that write whole vectors and span one in the source, and more while that is very little. */
    private int columnsPerStep(int vectorBytes, Loop columns, long columnBytes) {
        int count = (int) (vectorBytes / Arithmetic.gcd(vectorBytes, targetStep(columns)));
        while ((count - 1) * Math.abs(columns.source().step()) + move.width() < vectorBytes) {
            count *= 2;
        }
        while (!forStubs
                && count * columnBytes < (long) FEWEST_VECTORS * vectorBytes
                && (long) FEWEST_STEPS * count <= columns.extent()) {
            count *= 2;
        }
        return count;
    }

    private static List<Place> shifted(List<Place> places, int lines, long bytes) {
        List<Place> shifted = new ArrayList<>();
        for (Place place : places) {
            shifted.add(new Place(place.line() + lines, place.offset() + (int) bytes));
        }
        return shifted;
    }
}
