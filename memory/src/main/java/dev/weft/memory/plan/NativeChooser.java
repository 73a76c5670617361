package dev.weft.memory.plan;

import static dev.weft.memory.machine.Caches.CACHE_LINE;

import dev.weft.memory.DType;
import dev.weft.memory.kernel.copy.Grid;
import dev.weft.memory.kernel.copy.Kernel;
import dev.weft.memory.kernel.copy.ShuffleRecipe;
import dev.weft.memory.kernel.stubs.Stubs;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.plan.Task.KernelCall;
import dev.weft.views.index.Loop;
import org.jspecify.annotations.Nullable;

/**
 * Finds the native kernel for a tile, where there is one and it wins. Loading the stubs takes time, so they are asked
 * last.
 *
 * @param footprint the bytes that the whole job reads and writes
 * @param cached whether the source of a transpose is likely to be in a cache
 * @param mayStream false for a move into scratch memory, which must stay in the cache
 */
record NativeChooser(Settings settings, long footprint, boolean cached, boolean mayStream) {
    /** A smaller grid does not repay a downcall. */
    private static final int SMALLEST_GRID = 1024;

    /** Shorter runs of the target are mostly parts of cache lines, which cannot be streamed. */
    private static final int SHORTEST_STREAM = 256;
    /** Shorter ones are shuffled, several to a vector. */
    private static final int SHORTEST_RUN = 16;

    /** From here on a call for each run costs nothing. */
    private static final int LONGEST_RUN = 4096;

    @Nullable
    Task choose(Move tile) {
        if (tile.converts()) {
            return cast(tile);
        }
        if (tile.runBytes() >= CACHE_LINE) {
            boolean wins = streams(tile) || (tile.runBytes() <= LONGEST_RUN && reaches(Knob.NATIVE_RUN_KIB));
            return wins ? runs(tile, streams(tile) && tile.runBytes() >= 2 * CACHE_LINE) : null;
        }
        if (tile.runBytes() >= SHORTEST_RUN) {
            return reaches(Knob.NATIVE_RUN_KIB) ? runs(tile, false) : null;
        }
        Task transpose = transpose(tile);
        return transpose != null ? transpose : shuffle(tile);
    }

    /** Whether a move of this job is best written past the caches, if it can be. */
    boolean streams(Move move) {
        return mayStream && reaches(Knob.STREAM_KIB) && move.adjacentBytes() >= SHORTEST_STREAM;
    }

    NativeChooser intoScratch() {
        return new NativeChooser(settings, footprint, cached, false);
    }

    NativeChooser fromScratch() {
        return new NativeChooser(settings, footprint, true, mayStream);
    }

    private @Nullable Task runs(Move tile, boolean streams) {
        boolean hasRows = tile.inner(2).isEven();
        Grid grid = new Grid(hasRows ? tile.inner(2) : Loop.ONCE, tile.inner(1));
        Stubs stubs = tile.inner(1).isEven() ? stubs(grid, tile.runBytes()) : null;
        Kernel kernel = stubs == null ? null : stubs.copier(tile.runBytes(), grid, streams);
        return kernel == null ? null : Task.nest(tile.outside(hasRows ? 3 : 2), new KernelCall(kernel, grid));
    }

    private @Nullable Task cast(Move tile) {
        boolean narrows = tile.from().dtype() == DType.FLOAT32 && tile.to().width() < Float.BYTES;
        if (!(narrows || tile.from().dtype() == DType.FLOAT16)
                || tile.from().swapped()
                || tile.to().swapped()
                || !tile.hasRuns()
                || !reaches(Knob.NATIVE_RUN_KIB)) {
            return null;
        }
        boolean hasRows = tile.inner(1).isEven();
        Grid grid = new Grid(hasRows ? tile.inner(1) : Loop.ONCE, tile.inner(0));
        Stubs stubs = stubs(grid, tile.width());
        Kernel kernel = stubs == null
                ? null
                : stubs.caster(tile.from().dtype(), tile.to().dtype(), grid);
        return kernel == null ? null : Task.nest(tile.outside(hasRows ? 2 : 1), new KernelCall(kernel, grid));
    }

    private @Nullable Task transpose(Move tile) {
        Crossing crossing = reaches(Knob.NATIVE_TRANSPOSE_KIB) ? Crossing.of(tile) : null;
        if (crossing == null || crossing.side() <= Crossing.MOST_CHANNELS) {
            return null;
        }
        Stubs stubs = stubs(crossing.grid(), tile.width());
        Kernel kernel = stubs == null ? null : stubs.transposer(tile.width(), crossing.grid(), cached);
        return kernel == null
                ? null
                : Task.nest(
                        crossing.outer(),
                        new KernelCall(kernel, crossing.grid(), crossing.skipFrom(), crossing.skipTo(), ""));
    }

    /** Java does as well with several target lines, and with wide lanes unless they stream. */
    private @Nullable Task shuffle(Move tile) {
        Match match = reaches(Knob.NATIVE_SHUFFLE_KIB) ? new ShuffleMatcher(settings, tile, true).find() : null;
        if (match == null
                || !(match.recipe() instanceof ShuffleRecipe recipe)
                || recipe.cell().size() > 1) {
            return null;
        }
        // Only a step of one vector streams, and it gains at twice the size that a copy does.
        boolean streams = streams(tile)
                && footprint >= 2 * settings.bytes(Knob.STREAM_KIB)
                && recipe.columns() * match.grid().columns().target().step() == SHORTEST_RUN;
        if (recipe.width() >= Integer.BYTES && !streams) {
            return null;
        }
        Stubs stubs = stubs(match.grid(), match.grid().columns().target().step());
        Kernel kernel = stubs == null ? null : stubs.shuffler(recipe, match.grid(), streams);
        return kernel == null ? null : Task.nest(match.outer(), new KernelCall(kernel, match.grid()));
    }

    private boolean reaches(Knob threshold) {
        return footprint >= settings.bytes(threshold);
    }

    private @Nullable Stubs stubs(Grid grid, long cellBytes) {
        boolean small = grid.rows().extent() * grid.columns().extent() * cellBytes < SMALLEST_GRID;
        return small ? null : StubsLoader.stubs(settings);
    }
}
