package dev.weft.memory.plan;

import static dev.weft.memory.machine.Vectors.NARROWEST;

import dev.weft.memory.kernel.copy.CastRecipe;
import dev.weft.memory.kernel.copy.FillRecipe;
import dev.weft.memory.kernel.copy.Grid;
import dev.weft.memory.kernel.copy.RunRecipe;
import dev.weft.memory.kernel.copy.ShortRunRecipe;
import dev.weft.memory.kernel.copy.TransposeRecipe;
import dev.weft.memory.machine.Caches;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.views.index.Loop;
import org.jspecify.annotations.Nullable;

/** Finds the vector kernel for a tile. Each family takes its tuned width, or a narrower one where the tile is small. */
record RecipeMatcher(Settings settings, Move move) {
    /** The vectors in a step of the simplest kernels: enough to hide the loop. */
    private static final int UNROLL = 4;
    /** The most vectors in a run that is copied with no loop. */
    private static final int SHORT_RUN = 8;
    /** The most lines of a block. More would not stay in registers. */
    private static final int LARGEST_BLOCK = 16;

    /** Lines that lie a multiple of this apart fall into an eighth of the first-level cache, at most. */
    private static final int CROWDING_BYTES = 512;

    @Nullable
    Match find() {
        if (settings.vectorBits() == 0) {
            return null;
        }
        Match match = alongLoops();
        boolean crumbles = match == null ? ShortLoops.prevailIn(move) : ShortLoops.callTooOften(move, match.outer());
        Match block = crumbles ? new BlockMatcher(settings, move).find() : null;
        return block != null ? block : match;
    }

    private @Nullable Match alongLoops() {
        if (!move.writesRuns()) {
            return null;
        }
        if (move.converts()) {
            Match runs = move.hasRuns() ? cast() : null;
            return runs != null ? runs : new ShuffleMatcher(settings, move, false).find();
        }
        if (move.hasRuns() && move.runBytes() >= NARROWEST / Byte.SIZE) {
            return run();
        }
        Match match = move.inner(0).isEven() && move.inner(0).source().step() == 0 ? fill() : transpose();
        return match != null ? match : new ShuffleMatcher(settings, move, false).find();
    }

    private @Nullable Match run() {
        long bytes = move.runBytes();
        int bits = fitting(settings.bits(Knob.RUN_BITS), bytes);
        int vectorBytes = bits / Byte.SIZE;
        if (bytes <= (long) SHORT_RUN * vectorBytes && move.inner(1).isEven()) {
            ShortRunRecipe recipe = new ShortRunRecipe(bits, (int) Math.ceilDiv(bytes, vectorBytes));
            return Match.along(recipe, move.outside(2), move.inner(1), bytes - vectorBytes, bytes - vectorBytes);
        }
        if (bytes >= settings.get(Knob.BULK_BYTES) || !move.inner(1).isEven()) {
            return null;
        }
        return Match.along(new RunRecipe(bits, UNROLL), move.outside(1), Loop.of(bytes, 1, 1), 0, 0);
    }

    private @Nullable Match fill() {
        long bytes = move.inner(0).extent() * move.width();
        int bits = fitting(settings.bits(Knob.RUN_BITS), bytes);
        if (bits < NARROWEST) {
            return null;
        }
        FillRecipe recipe = new FillRecipe(bits, move.width(), bytes >= 2L * UNROLL * bits / Byte.SIZE ? UNROLL : 1);
        return Match.along(recipe, move.outside(1), move.inner(0), 0, 0);
    }

    private @Nullable Match cast() {
        long extent = move.inner(0).extent();
        for (int bits = settings.bits(Knob.CAST_BITS); bits >= NARROWEST; bits /= 2) {
            CastRecipe single = new CastRecipe(bits, move.from(), move.to(), 1);
            if (single.exists() && single.columns() <= extent) {
                CastRecipe unrolled = new CastRecipe(bits, move.from(), move.to(), UNROLL);
                return Match.along(
                        extent >= 2L * unrolled.columns() ? unrolled : single, move.outside(1), move.inner(0), 0, 0);
            }
        }
        return null;
    }

    private @Nullable Match transpose() {
        Crossing crossing = Crossing.of(move);
        if (crossing == null) {
            return null;
        }
        int width = move.width();
        Grid grid = crossing.grid();
        long side = Math.min(LARGEST_BLOCK, crossing.side());
        int bits = fitting(
                settings.bits(width < Integer.BYTES ? Knob.NARROW_TRANSPOSE_BITS : Knob.TRANSPOSE_BITS), side * width);
        int lines = bits / Byte.SIZE / width;

        Match shuffle = side <= Crossing.MOST_CHANNELS ? new ShuffleMatcher(settings, move, false).find() : null;
        if (shuffle != null) {
            return shuffle;
        }
        if (bits < (width == 1 ? Long.SIZE : NARROWEST)) {
            return null;
        }
        TransposeRecipe.Form form =
                settings.get(Knob.TRANSPOSE_FORM) == 0 ? TransposeRecipe.Form.SKEW : TransposeRecipe.Form.SELECT;
        // Target lines that crowd into a few cache sets are gone before the next strip comes to fill them up.
        long most = grid.targetLine() % CROWDING_BYTES == 0 ? settings.get(Knob.TRANSPOSE_ROWS) : 0;
        int blocks = Math.clamp(Math.min(grid.rows().extent(), most) / lines, 1, Caches.CACHE_LINE * Byte.SIZE / bits);
        return new Match(
                new TransposeRecipe(bits, width, form, blocks),
                crossing.outer(),
                grid,
                crossing.skipFrom(),
                crossing.skipTo());
    }

    /** The widest vector, up to {@code bits}, that is no longer than so many bytes. */
    private static int fitting(int bits, long bytes) {
        return (int) Math.min(bits, Long.highestOneBit(bytes) * Byte.SIZE);
    }
}
