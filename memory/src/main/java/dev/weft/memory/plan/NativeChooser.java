package dev.weft.memory.plan;

import static dev.weft.memory.machine.Caches.CACHE_LINE;

import dev.weft.memory.kernel.copy.Grid;
import dev.weft.memory.kernel.copy.Kernel;
import dev.weft.memory.kernel.copy.ShuffleRecipe;
import dev.weft.memory.kernel.stubs.Stubs;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.views.index.Loop;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the native kernel for a tile, which nearly every tile has. Loading the stubs takes time, so a job must be large
 * enough before they are asked.
 *
 * @param footprint the bytes that the whole job reads and writes
 * @param cached whether the source of a transpose is likely to be in a cache
 * @param mayStream false for a move into scratch memory, which must stay in the cache
 */
record NativeChooser(Settings settings, long footprint, boolean cached, boolean mayStream) {
    /** Shorter runs of the target are mostly parts of cache lines, which cannot be streamed. */
    private static final int SHORTEST_STREAM = 256;

    /** Shorter ones are shuffled, several to a vector. */
    private static final int SHORTEST_RUN = 16;

    /** From here on a call for each run costs nothing. */
    private static final int LONGEST_RUN = 4096;

    /** A smaller tile does not repay the making of a table. */
    private static final int SMALLEST_TABLE = 2048;

    /** A kernel's loops cost more than its bytes do, if the inner one has fewer turns than this. */
    private static final int FEW_TURNS = 8;

    @Nullable
    Task choose(Move tile) {
        if (tile.converts()) {
            Task cast = cast(tile);
            return cast != null || isWideTranspose(tile) ? cast : gather(tile);
        }
        if (tile.runBytes() >= CACHE_LINE) {
            boolean wins = streams(tile) || (tile.runBytes() <= LONGEST_RUN && reaches(Knob.NATIVE_RUN_KIB));
            return wins ? runs(tile, streams(tile) && tile.runBytes() >= 2 * CACHE_LINE) : null;
        }
        if (tile.runBytes() >= SHORTEST_RUN) {
            Task gather = tile.inner(1).extent() < FEW_TURNS || !tile.inner(1).isEven() ? gather(tile) : null;
            return gather != null || !reaches(Knob.NATIVE_RUN_KIB) ? gather : runs(tile, false);
        }
        Task task = transpose(tile);
        task = task != null ? task : shuffle(tile);
        task = task != null ? task : gather(tile);
        return task != null ? task : cells(tile);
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
        Stubs stubs = tile.inner(1).isEven() ? StubsLoader.stubs(settings) : null;
        return stubs == null
                ? null
                : inside(tile.outside(hasRows ? 3 : 2), stubs.copier(tile.runBytes(), grid, streams), grid, 0, 0);
    }

    private @Nullable Task cast(Move tile) {
        if (tile.from().swapped() || tile.to().swapped() || !tile.hasRuns()) {
            return null;
        }
        boolean hasRows = tile.inner(1).isEven();
        Grid grid = new Grid(hasRows ? tile.inner(1) : Loop.ONCE, tile.inner(0));
        Stubs stubs = stubsFrom(Knob.NATIVE_RUN_KIB);
        return stubs == null
                ? null
                : inside(
                        tile.outside(hasRows ? 2 : 1),
                        stubs.caster(tile.from().dtype(), tile.to().dtype(), grid),
                        grid,
                        0,
                        0);
    }

    /** Such a move is quicker as a transpose and a cast than as one gather. */
    private static boolean isWideTranspose(Move tile) {
        Crossing crossing = Crossing.of(tile);
        return crossing != null && crossing.side() * tile.width() >= CACHE_LINE;
    }

    private @Nullable Task transpose(Move tile) {
        Crossing crossing = Crossing.of(tile);
        boolean suits = crossing != null && crossing.side() > Crossing.MOST_CHANNELS;
        Stubs stubs = suits ? stubsFrom(Knob.NATIVE_TRANSPOSE_KIB) : null;
        if (crossing == null || stubs == null) {
            return null;
        }
        Grid grid = crossing.grid();
        return inside(
                crossing.outer(),
                stubs.transposer(tile.width(), grid, cached),
                grid,
                crossing.skipFrom(),
                crossing.skipTo());
    }

    /** A short pattern along one line stays in registers, which makes it about twice as fast as a gather. */
    private @Nullable Task shuffle(Move tile) {
        Stubs stubs = tile.byteSize() >= SMALLEST_TABLE ? stubsFrom(Knob.NATIVE_SHUFFLE_KIB) : null;
        Match match = stubs == null ? null : new ShuffleMatcher(settings, tile, true).find();
        if (stubs == null
                || match == null
                || !(match.recipe() instanceof ShuffleRecipe recipe)
                || recipe.cell().size() > 1
                || match.grid().columns().extent() < (long) FEW_TURNS * recipe.columns()) {
            return null;
        }
        // Only a step of one vector streams, and it gains at twice the size that a copy does.
        boolean streams = streams(tile)
                && footprint >= 2 * settings.bytes(Knob.STREAM_KIB)
                && recipe.columns() * match.grid().columns().target().step() == SHORTEST_RUN;
        return inside(match.outer(), stubs.shuffler(recipe, match.grid(), streams), match.grid(), 0, 0);
    }

    private @Nullable Task gather(Move tile) {
        Stubs stubs = tile.converts() || tile.byteSize() >= SMALLEST_TABLE ? stubsFrom(Knob.NATIVE_SHUFFLE_KIB) : null;
        GatherMatcher.Gather gather = stubs == null ? null : GatherMatcher.match(tile);
        if (stubs == null || gather == null) {
            return null;
        }
        Kernel kernel = stubs.gatherer(gather.block(), gather.nest());
        return kernel == null ? null : Task.nest(gather.listed(), new Task.NestCall(kernel, gather.nest(), 0, 0));
    }

    private @Nullable Task cells(Move tile) {
        List<Loop> loops = new ArrayList<>(tile.outside(tile.hasRuns() ? 1 : 0));
        Stubs stubs = areEven(loops) ? stubsFrom(Knob.NATIVE_SHUFFLE_KIB) : null;
        if (stubs == null) {
            return null;
        }
        loops.add(loops.isEmpty() ? Loop.ONCE : loops.remove(ShortLoops.bestInnermost(loops)));
        return new Task.NestCall(stubs.cellMover((int) tile.runBytes(), loops), loops, 0, 0);
    }

    /** A kernel on its grid, inside some loops. Those run in C too, unless one is a table. */
    private @Nullable Task inside(List<Loop> outer, @Nullable Kernel kernel, Grid grid, long skipFrom, long skipTo) {
        Stubs stubs = StubsLoader.stubs(settings);
        if (kernel == null || stubs == null) {
            return null;
        }
        if (outer.isEmpty() || !areEven(outer)) {
            return Task.nest(outer, new Task.KernelCall(kernel, grid, skipFrom, skipTo, ""));
        }
        List<Loop> all = new ArrayList<>(outer);
        all.addAll(List.of(grid.rows(), grid.columns()));
        return new Task.NestCall(stubs.repeated(kernel, outer), all, skipFrom, skipTo);
    }

    private static boolean areEven(List<Loop> loops) {
        for (Loop loop : loops) {
            if (!loop.isEven()) {
                return false;
            }
        }
        return true;
    }

    private boolean reaches(Knob threshold) {
        return footprint >= settings.bytes(threshold);
    }

    private @Nullable Stubs stubsFrom(Knob threshold) {
        return reaches(threshold) ? StubsLoader.stubs(settings) : null;
    }
}
