package dev.weft.memory.plan;

import dev.weft.memory.engine.Engine;
import dev.weft.memory.engine.Knob;
import dev.weft.views.index.Box;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fits one move to the caches: how large its tiles are, in which order they come, and which are staged or streamed. */
final class TilePlanner {
    /** Shorter runs of the target are mostly parts of cache lines, which cannot be streamed. */
    private static final int SHORTEST_STREAM = 256;

    /** A transpose or a cast over fewer elements in a row is better done in one pass. */
    private static final int SHORTEST_STAGED = 16;

    /** About the size of a second-level cache. */
    private static final int INNER_CACHE = 1 << 20;

    private final Engine engine;
    private final Move whole;
    private final KernelChooser chooser;
    /** A transpose that the caches cannot hold, or whose lines would evict each other. */
    private final boolean farTranspose;

    /** Any other move would have to be staged for it, which costs more than streaming gains. */
    private final boolean wantsStreaming;

    /** The job reads and writes {@code footprint} bytes in all. */
    TilePlanner(Engine engine, Move whole, long footprint) {
        this.engine = engine;
        this.whole = whole;
        Crossing crossing = Crossing.of(whole);
        boolean crowded = crossing != null && crossing.isCrowded() && footprint >= INNER_CACHE;
        boolean far = crowded || footprint >= 1024L * engine.get(Knob.STAGE_KIB);
        this.farTranspose = far && crossing != null && crossing.side() >= SHORTEST_STAGED;
        this.wantsStreaming = footprint >= 1024L * engine.get(Knob.STREAM_KIB)
                && whole.adjacentBytes() >= SHORTEST_STREAM
                && (farTranspose || isPlainRuns(whole));
        this.chooser = new KernelChooser(engine, footprint, !far);
    }

    /** The move as tilings, whose tiles are {@code scale} times the usual size. */
    List<Tiler.Tiling> tilings(double scale) {
        Knob knob = farTranspose ? Knob.TRANSPOSE_TILE_KIB : Knob.TILE_KIB;
        int width = Math.max(whole.from().width(), whole.to().width());
        long size = Math.max(64, (long) (scale * 1024 * engine.get(knob) / width));
        long sourceRun = Math.min(engine.get(Knob.TILE_RUN_BYTES) / whole.width(), (long) Math.sqrt((double) size));
        List<Tiler.Tiling> tilings = new ArrayList<>();
        for (Tiler.Tiling tiling : new Tiler(sourceRun, size).cut(whole.box())) {
            // Reads wait for memory and writes do not, so the next tile goes on along the same pages of the source.
            Box tiles = farTranspose
                    ? tiling.tiles().withLoops(Move.inSourceOrder(tiling.tiles().loops()))
                    : tiling.tiles();
            tilings.add(new Tiler.Tiling(tiles, tiling.tile()));
        }
        return tilings;
    }

    Task plan(Box box) {
        Move tile = whole.with(box);
        Task streamed = wantsStreaming ? streamed(tile) : null;
        if (streamed != null) {
            return streamed;
        }
        Task task = cached(tile, farTranspose);
        return wantsStreaming && engine.stubs() == null
                ? new Task.Remark("not streamed, for want of the native stubs: " + engine.stubsObstacle(), task)
                : task;
    }

    private @Nullable Task streamed(Move tile) {
        Task direct = isPlainRuns(tile) ? chooser.streaming(tile) : null;
        if (!farTranspose || tile.adjacentBytes() < SHORTEST_STREAM) {
            return direct;
        }
        Staging staging = Staging.of(tile, tile.to());
        Task scatter = staging == null ? null : chooser.streaming(staging.scatter());
        return staging == null || scatter == null ? null : new Task.Staged(cached(staging.gather(), false), scatter);
    }

    /** Casts have vector kernels only for runs, so any other cast is a copy into runs first. */
    private Task cached(Move tile, boolean staged) {
        boolean rearrangesAndCasts =
                tile.converts() && !(tile.hasRuns() && tile.inner(0).extent() >= SHORTEST_STAGED);
        Staging staging = staged || rearrangesAndCasts ? Staging.of(tile, tile.from()) : null;
        if (staging != null && (!tile.converts() || new Matcher(engine, staging.scatter()).find() != null)) {
            return new Task.Staged(chooser.choose(staging.gather()), chooser.choose(staging.scatter()));
        }
        return chooser.choose(tile);
    }

    private static boolean isPlainRuns(Move move) {
        return !move.converts() && move.runBytes() >= 64;
    }
}
