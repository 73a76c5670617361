package dev.weft.memory.plan;

import dev.weft.memory.kernel.copy.BlockRecipe;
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
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the vector kernel for a tile whose loops are all short. The finest of them, on both sides, make a block of whole
 * vectors, and the next ones a table of blocks.
 */
record BlockMatcher(Settings settings, Move move) {
    /** Enough to hide the two reads of the table. */
    private static final int FEWEST_VECTORS = 4;

    /** More would not stay in registers. */
    private static final int MOST_VECTORS = 24;

    @Nullable
    Match find() {
        if (!move.canUncast()) {
            return null;
        }
        int widest = settings.bits(move.runBytes() % Integer.BYTES == 0 ? Knob.SHUFFLE_BITS : Knob.NARROW_SHUFFLE_BITS);
        for (int bits = widest; bits >= Long.SIZE; bits /= 2) {
            Candidate block = block(bits / Byte.SIZE);
            Match match = block == null ? null : match(block, bits);
            if (match != null) {
                return match;
            }
        }
        return null;
    }

    /** Loads may hold lanes that go unused, but stores may not. So whole vectors in the source are only a wish. */
    private @Nullable Candidate block(int vectorBytes) {
        Candidate block = new Candidate(move, Loop.ONCE, move.loops(), vectorBytes).wholeIn(true);
        if (block == null) {
            return null;
        }
        Candidate read = block.wholeIn(false);
        Candidate both = read == null ? null : read.wholeIn(true);
        block = both == null ? block : both;
        while (block.vectors() < FEWEST_VECTORS) {
            Candidate larger = block.grown(true);
            if (larger == null || !larger.isWholeIn(true)) {
                break;
            }
            block = larger;
        }
        return block;
    }

    private @Nullable Match match(Candidate block, int bits) {
        BlockRecipe plain = block.recipe();
        Recipe recipe = plain != null && move.converts()
                ? FusedRecipe.of(plain, move.from(), move.to(), settings.bits(Knob.CAST_BITS))
                : plain;
        if (recipe == null || (bits == Long.SIZE && move.width() >= Integer.BYTES)) {
            return null;
        }
        // Reads wait for memory and writes do not.
        List<Loop> outer = Move.inSourceOrder(block.rest());
        Loop columns = ShortLoops.join(outer);
        boolean compiles = new VectorKernel(recipe, move.sides(), columns).cost() <= Program.HIGHEST_COST;
        return compiles ? Match.along(recipe, outer, columns, Program.FAR_LINE, Program.FAR_LINE) : null;
    }

    /** The loops of a tile that are in the block, as one, and the rest. */
    private record Candidate(Move move, Loop cells, List<Loop> rest, int vectorBytes) {
        long vectors() {
            return cells.extent() * move.width() / vectorBytes;
        }

        /** The least growth that makes whole vectors on one side, or null. */
        @Nullable
        Candidate wholeIn(boolean target) {
            Candidate block = this;
            while (block != null && !block.isWholeIn(target)) {
                block = block.grown(target);
            }
            return block;
        }

        /** With the finest of the other loops on one side, or its least factor. Null if that is too much. */
        @Nullable
        Candidate grown(boolean target) {
            int finest = -1;
            for (int k = 0; k < rest.size(); k++) {
                long pitch = Move.pitch(rest.get(k), target);
                finest = pitch > 0 && (finest < 0 || pitch < Move.pitch(rest.get(finest), target)) ? k : finest;
            }
            if (finest < 0) {
                return null;
            }
            Loop loop = rest.get(finest);
            long turns = loop.isEven() ? ShortLoops.leastFactor(loop.extent()) : loop.extent();
            if (turns > (long) MOST_VECTORS * vectorBytes / move.width() / cells.extent()) {
                return null;
            }
            List<Loop> others = new ArrayList<>(rest);
            others.remove(finest);
            if (turns < loop.extent()) {
                others.add(finest, loop.blocks(turns));
            }
            return new Candidate(move, loop.part(0, turns).around(cells), others, vectorBytes);
        }

        boolean isWholeIn(boolean target) {
            long[] offsets = IntStream.range(0, (int) cells.extent())
                    .mapToLong(cell -> target ? written(cell) : cells.source().at(cell))
                    .distinct()
                    .sorted()
                    .toArray();
            int lanes = vectorBytes / move.width();
            return offsets.length % lanes == 0
                    && IntStream.range(0, offsets.length)
                            .allMatch(k -> k % lanes == 0 || offsets[k] == offsets[k - 1] + move.width());
        }

        private long written(int cell) {
            return move.uncast(cells.target().at(cell));
        }

        /** Null if the source spans less than a vector, or either side more than an int counts. */
        @Nullable
        BlockRecipe recipe() {
            long count = cells.extent();
            long read = cells.source().highest(count) - cells.source().lowest(count) + move.width();
            long reach = cells.target().highest(count) - cells.target().lowest(count);
            if (read < vectorBytes || Math.max(read, reach) > Integer.MAX_VALUE / 2) {
                return null;
            }
            Integer[] order = IntStream.range(0, (int) count).boxed().toArray(Integer[]::new);
            Arrays.sort(order, Comparator.comparingLong(this::written));
            long grain = move.width();
            for (int cell : order) {
                grain = Arithmetic.gcd(grain, cells.source().at(cell));
            }
            List<Place> places = new ArrayList<>();
            List<Integer> targets = new ArrayList<>();
            for (int cell : order) {
                if (places.size() * grain % vectorBytes == 0) {
                    targets.add((int) written(cell));
                }
                for (int offset = 0; offset < move.width(); offset += (int) grain) {
                    places.add(new Place(0, (int) cells.source().at(cell) + offset));
                }
            }
            return new BlockRecipe(
                    new ShuffleRecipe(vectorBytes * Byte.SIZE, (int) grain, List.of(places), 0, 1), targets);
        }
    }
}
