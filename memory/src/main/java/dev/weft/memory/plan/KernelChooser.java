package dev.weft.memory.plan;

import dev.weft.memory.kernel.copy.Grid;
import dev.weft.memory.kernel.copy.ScalarKernel;
import dev.weft.memory.kernel.copy.VectorKernel;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.machine.Vectors;
import dev.weft.memory.plan.Task.KernelCall;
import dev.weft.views.index.Loop;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks the Java kernel for one pass over a tile: a vector one where there is one, and a scalar one beside it.
 */
record KernelChooser(Settings settings) {
    /** Where the longest loop has fewer turns, several are joined through a table. */
    private static final int JOINED_LOOP = 32;

    /** A tile of this size is as a rule one of many. */
    private static final int LARGE_TILE = 16 << 10;

    Task choose(Move tile) {
        return choose(tile, null, null);
    }

    /** For a cast that can also go as two passes. It does if it has no vector kernel of its own, and their cast has one. */
    Task choose(Move tile, @Nullable Staging staging, @Nullable Task twoPasses) {
        if (!tile.converts() && tile.runBytes() >= settings.get(Knob.BULK_BYTES)) {
            return scalar(tile, "");
        }
        return new DeferredTask(this, tile, staging, twoPasses);
    }

    /** The choice itself, which loads all that knows of vectors. */
    Task decide(Move tile, @Nullable Staging staging, @Nullable Task twoPasses) {
        Match match = new RecipeMatcher(settings, tile).find();
        if (match != null) {
            VectorKernel kernel =
                    new VectorKernel(match.recipe(), tile.sides(), match.grid().columns());
            KernelCall call = new KernelCall(kernel, match.grid(), match.skipFrom(), match.skipTo(), "");
            return new Task.Tiered(
                    kernel, Task.nest(match.outer(), call), scalar(tile, ""), tile.byteSize(), settings.isEager());
        }
        if (staging != null && twoPasses != null) {
            Move cast = staging.gather().converts() ? staging.gather() : staging.scatter();
            if (new RecipeMatcher(settings, cast).find() != null) {
                return twoPasses;
            }
        }
        return scalar(tile, whyScalar(tile));
    }

    /** The remark says why no vector kernel runs. It is empty where that is no slow path. */
    static Task scalar(Move tile, String remark) {
        List<Loop> loops = new ArrayList<>(tile.outside(tile.hasRuns() && !tile.converts() ? 1 : 0));
        int longest = ShortLoops.bestInnermost(loops);
        boolean joins = longest < 0 || (loops.get(longest).extent() < JOINED_LOOP && ShortLoops.prevailIn(tile));
        Loop columns = joins ? ShortLoops.join(loops) : loops.remove(longest);
        Loop rows = loops.isEmpty() ? Loop.ONCE : loops.removeLast();
        // Constant steps make a class for each, which a stand-in is worth only if it casts much.
        boolean castsMuch = tile.converts() && tile.byteSize() >= LARGE_TILE;
        Loop known = remark.isEmpty() && !castsMuch ? null : columns;
        ScalarKernel kernel = tile.converts()
                ? ScalarKernel.casting(tile.from(), tile.to(), tile.sides(), known)
                : ScalarKernel.moving(tile.runBytes(), tile.sides(), known);
        return Task.nest(loops, new KernelCall(kernel, new Grid(rows, columns), 0, 0, remark));
    }

    /** Empty for a bulk copy, which is no slow path. */
    private String whyScalar(Move tile) {
        if (!tile.converts() && tile.runBytes() > ScalarKernel.LONGEST_CELL) {
            return "";
        }
        if (settings.vectorBits() == 0) {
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
