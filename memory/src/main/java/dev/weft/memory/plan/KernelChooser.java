package dev.weft.memory.plan;

import dev.weft.memory.engine.Engine;
import dev.weft.memory.engine.Knob;
import dev.weft.memory.engine.Stubs;
import dev.weft.memory.engine.Vectors;
import dev.weft.memory.kernel.Grid;
import dev.weft.memory.kernel.Kernel;
import dev.weft.memory.kernel.ScalarKernel;
import dev.weft.memory.kernel.ShuffleRecipe;
import dev.weft.memory.kernel.Specialisation;
import dev.weft.memory.plan.Task.Call;
import dev.weft.views.index.Loop;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks the kernel for one pass over a tile: a native one where that wins, else a vector one, else a scalar one.
 *
 * @param footprint the bytes that the whole job reads and writes
 * @param cached whether they fit the inner caches
 */
record KernelChooser(Engine engine, long footprint, boolean cached) {
    /** An innermost loop of fewer turns costs a scalar kernel more than its elements do. */
    private static final int SHORT_LOOP = 8;

    /** A smaller grid does not repay a downcall. */
    private static final int SMALLEST_NATIVE = 1024;

    Task choose(Move tile) {
        Task transposing = transposing(tile);
        Task inC = transposing != null ? transposing : shuffling(tile);
        if (inC != null) {
            return inC;
        }
        Match match = new Matcher(engine, tile).find();
        if (match == null) {
            return scalar(tile, whyScalar(tile));
        }
        Specialisation kernel =
                Specialisation.of(match.recipe(), tile.sides(), match.grid().columns());
        Call call = new Call(kernel, match.grid(), match.skipFrom(), match.skipTo(), "");
        return new Task.Tiered(
                kernel,
                call,
                Task.nest(match.outer(), call),
                scalar(tile, ""),
                tile.byteSize(),
                engine.isEagerFor(footprint));
    }

    /** The native copy of a tile's runs past the caches, or null. */
    @Nullable
    Task streaming(Move tile) {
        Stubs stubs = tile.inner(1).isEven() ? stubsFor(tile) : null;
        boolean hasRows = tile.inner(2).isEven();
        Grid grid = new Grid(hasRows ? tile.inner(2) : Loop.ONCE, tile.inner(1));
        Kernel kernel = stubs == null ? null : stubs.streamer(tile.runBytes(), grid);
        return kernel == null ? null : Task.nest(tile.outside(hasRows ? 3 : 2), new Call(kernel, grid));
    }

    private @Nullable Task shuffling(Move tile) {
        Match match =
                footprint < 1024L * engine.get(Knob.NATIVE_SHUFFLE_KIB) || tile.converts() || tile.runBytes() >= 16
                        ? null
                        : new ShuffleMatcher(engine, tile, true).find();
        if (match == null || !(match.recipe() instanceof ShuffleRecipe recipe) || recipe.width() >= Integer.BYTES) {
            return null;
        }
        Stubs stubs = stubsFor(
                tile,
                match.grid(),
                recipe.cell().size() == 1 ? match.grid().columns().target().step() : 0);
        Kernel kernel = stubs == null ? null : stubs.shuffler(recipe, match.grid());
        return kernel == null ? null : Task.nest(match.outer(), new Call(kernel, match.grid()));
    }

    private @Nullable Task transposing(Move tile) {
        Crossing crossing =
                tile.converts() || footprint < 1024L * engine.get(Knob.NATIVE_TRANSPOSE_KIB) ? null : Crossing.of(tile);
        if (crossing == null || crossing.side() <= Crossing.MOST_CHANNELS) {
            return null;
        }
        Grid grid = crossing.grid();
        Stubs stubs = stubsFor(tile, grid, tile.width());
        Kernel kernel = stubs == null ? null : stubs.transposer(tile.width(), grid, cached);
        return kernel == null
                ? null
                : Task.nest(crossing.outer(), new Call(kernel, grid, crossing.skipFrom(), crossing.skipTo(), ""));
    }

    private @Nullable Stubs stubsFor(Move tile, Grid grid, long cellBytes) {
        return grid.rows().extent() * grid.columns().extent() * cellBytes < SMALLEST_NATIVE ? null : stubsFor(tile);
    }

    private @Nullable Stubs stubsFor(Move tile) {
        return tile.sides().onHeap() && tile.sides().mapped() ? null : engine.stubs();
    }

    private static Task scalar(Move tile, String remark) {
        ScalarKernel kernel = tile.converts()
                ? ScalarKernel.casting(tile.from(), tile.to(), tile.sides())
                : ScalarKernel.moving(tile.runBytes(), tile.sides());
        List<Loop> loops = new ArrayList<>(tile.outside(tile.hasRuns() && !tile.converts() ? 1 : 0));
        int longest = loops.size() - 1;
        for (int k = longest - 1; k >= 0 && loops.get(longest).extent() < SHORT_LOOP; k--) {
            longest = loops.get(k).extent() > loops.get(longest).extent() ? k : longest;
        }
        Loop columns = loops.isEmpty() ? Loop.ONCE : loops.remove(longest);
        Loop rows = loops.isEmpty() ? Loop.ONCE : loops.removeLast();
        return Task.nest(loops, new Call(kernel, new Grid(rows, columns), 0, 0, remark));
    }

    /** Empty for a bulk copy, which is no slow path. */
    private String whyScalar(Move tile) {
        if (!tile.converts() && tile.runBytes() > 16) {
            return "";
        }
        if (engine.vectorBits() == 0) {
            return Vectors.obstacle();
        }
        if (!tile.writesRuns()) {
            return tile.loops().isEmpty() ? "there is one cell" : "the target has gaps, which a vector would overwrite";
        }
        if (tile.converts()) {
            return "no vector kernel makes this cast on rows of "
                    + tile.inner(0).extent();
        }
        return "the runs are too short or too far apart for vectors";
    }
}
