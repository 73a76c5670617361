package dev.weft.memory.plan;

import static dev.weft.memory.machine.Caches.CACHE_LINE;

import dev.weft.memory.kernel.copy.Grid;
import dev.weft.memory.kernel.copy.Kernel;
import dev.weft.memory.kernel.copy.ShuffleRecipe;
import dev.weft.memory.kernel.stubs.Simd;
import dev.weft.memory.kernel.stubs.Stubs;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.views.index.Loop;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the native kernel for a tile, which nearly every tile has.
 *
 * @param footprint the bytes that the whole job reads and writes
 * @param cached whether a transpose is likely to find both sides in an inner cache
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

    /** A vector from more loads than this is no quicker than its cells one by one. */
    private static final int MOST_LOADS = 12;

    /** A transpose of so few bytes is over before its loops have started. */
    private static final int TINY_TRANSPOSE = 256;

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
                : inside(
                        stubs, tile.outside(hasRows ? 3 : 2), stubs.copier(tile.runBytes(), grid, streams), grid, 0, 0);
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
                        stubs,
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
        Stubs stubs = crossing != null ? stubsFrom(Knob.NATIVE_TRANSPOSE_KIB) : null;
        if (crossing == null || stubs == null) {
            return null;
        }
        Grid grid = crossing.grid();
        if (grid.rows().extent() * grid.columns().extent() * tile.width() <= TINY_TRANSPOSE) {
            Task gather = gather(tile);
            if (gather != null) {
                return gather;
            }
        }
        return inside(
                stubs,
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
        return inside(stubs, match.outer(), stubs.shuffler(recipe, match.grid(), streams), match.grid(), 0, 0);
    }

    private @Nullable Task gather(Move tile) {
        Stubs stubs = tile.converts() || tile.byteSize() >= SMALLEST_TABLE ? stubsFrom(Knob.NATIVE_SHUFFLE_KIB) : null;
        Gather narrow = stubs == null ? null : Gather.of(tile, stubs.narrow());
        // With one load for each vector, the stores are the limit, and those of 64 bytes cross cache lines.
        boolean widens = stubs != null && stubs.simd() != Simd.AVX2 && (narrow == null || narrow.loads > 1);
        Gather wide = stubs != null && widens ? Gather.of(tile, stubs) : null;
        if (wide != null && wide.loads <= (narrow == null ? MOST_LOADS : narrow.loads * 3 / 2)) {
            return wide.task;
        }
        return narrow == null ? null : narrow.task;
    }

    private record Gather(Task task, int loads) {
        static @Nullable Gather of(Move tile, Stubs stubs) {
            GatherMatcher.Gather match = new GatherMatcher(stubs.simd()).match(tile);
            Stubs.Gatherer gatherer = match == null ? null : stubs.gatherer(match.block(), match.nest());
            return match == null || gatherer == null
                    ? null
                    : new Gather(
                            Task.nest(match.listed(), new Task.NestCall(gatherer.kernel(), match.nest(), 0, 0)),
                            gatherer.loads());
        }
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
    private static @Nullable Task inside(
            Stubs stubs, List<Loop> outer, @Nullable Kernel kernel, Grid grid, long skipFrom, long skipTo) {
        if (kernel == null) {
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
        return StubsLoader.stubs(settings, threshold, footprint);
    }
}
