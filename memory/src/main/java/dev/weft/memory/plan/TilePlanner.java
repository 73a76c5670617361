package dev.weft.memory.plan;

import dev.weft.memory.engine.Engine;
import dev.weft.memory.engine.Knob;
import dev.weft.memory.engine.Vectors;
import dev.weft.memory.kernel.Grid;
import dev.weft.memory.kernel.ScalarKernel;
import dev.weft.memory.kernel.Specialisation;
import dev.weft.memory.plan.Task.Call;
import dev.weft.views.index.Loop;
import java.util.ArrayList;
import java.util.List;

/** Decides how large the tiles of one move are, and how each of them runs. */
final class TilePlanner {

    /** An innermost loop of fewer turns costs a scalar kernel more than its elements do. */
    private static final int SHORT_LOOP = 8;

    private final Engine engine;
    private final Move whole;
    private final long jobBytes;

    TilePlanner(Engine engine, Move whole, long jobBytes) {
        this.engine = engine;
        this.whole = whole;
        this.jobBytes = jobBytes;
    }

    /** The tiler for this move, whose tiles are {@code scale} times the usual size. */
    Tiler tiler(double scale) {
        int width = Math.max(whole.from().width(), whole.to().width());
        long size = Math.max(64, (long) (scale * 1024 * engine.get(Knob.TILE_KIB) / width));
        long run = Math.min(engine.get(Knob.TILE_RUN_BYTES) / whole.width(), 2 * (long) Math.sqrt((double) size));
        return new Tiler(run, size);
    }

    Task plan(Move tile) {
        if (tile.converts() && !(tile.hasRuns() && tile.inner(0).extent() >= 16)) {
            Staging staging = Staging.of(tile, tile.from());
            if (new Matcher(engine, staging.scatter()).find() != null) {
                return new Task.Staged(direct(staging.gather()), direct(staging.scatter()));
            }
        }
        Crossing crossing = tile.converts() ? null : Crossing.of(tile);
        if (crossing != null
                && jobBytes >= 1024L * engine.get(Knob.STAGE_KIB)
                && tile.inner(0).extent() >= 16
                && crossing.grid().columns().extent() >= 16) {
            Staging staging = Staging.of(tile, tile.from());
            return new Task.Staged(direct(staging.gather()), direct(staging.scatter()));
        }
        return direct(tile);
    }

    private Task direct(Move tile) {
        Match match = new Matcher(engine, tile).find();
        if (match == null) {
            return scalar(tile, whyScalar(tile));
        }
        Specialisation kernel = Specialisation.of(match.recipe(), tile.sides());
        Task vector = Task.nest(match.outer(), new Call(kernel, match.grid(), match.skipFrom(), match.skipTo(), ""));
        long heat = engine.isEager() || whole.byteSize() >= Specialisation.HOT_BYTES
                ? Specialisation.HOT_BYTES
                : tile.byteSize();
        return new Task.Tiered(kernel, heat, vector, scalar(tile, ""));
    }

    private static Task scalar(Move tile, String remark) {
        boolean runs = tile.hasRuns() && !tile.converts();
        ScalarKernel kernel = tile.converts()
                ? ScalarKernel.casting(tile.from(), tile.to(), tile.sides())
                : ScalarKernel.moving(tile.runBytes(), tile.sides());
        List<Loop> loops = new ArrayList<>(tile.outside(runs ? 1 : 0));
        int longest = loops.size() - 1;
        for (int k = longest - 1; k >= 0 && loops.get(longest).extent() < SHORT_LOOP; k--) {
            longest = loops.get(k).extent() > loops.get(longest).extent() ? k : longest;
        }
        Loop columns = loops.isEmpty() ? Loop.ONCE : loops.remove(longest);
        Loop rows = loops.isEmpty() ? Loop.ONCE : loops.removeLast();
        return Task.nest(loops, new Call(kernel, new Grid(rows, columns), 0, 0, remark));
    }

    private String whyScalar(Move tile) {
        if (!tile.converts() && tile.runBytes() > 16) {
            return "";
        }
        if (engine.vectorBits() == 0) {
            return Vectors.obstacle();
        }
        if (!tile.writesRuns()) {
            return tile.loops().isEmpty()
                    ? "there is one element"
                    : "the target has gaps, which a vector would overwrite";
        }
        if (tile.converts()) {
            return "no vector kernel makes this cast on rows of "
                    + tile.inner(0).extent();
        }
        return "the source's runs are too short or too far apart for vectors";
    }
}
