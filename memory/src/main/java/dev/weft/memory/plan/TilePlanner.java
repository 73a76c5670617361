package dev.weft.memory.plan;

import dev.weft.memory.engine.Engine;
import dev.weft.views.index.Box;
import dev.weft.views.index.Loop;
import java.util.ArrayList;
import java.util.List;

/** Fits one move to the caches: how large its tiles are, in which order they come, and which are staged or streamed. */
final class TilePlanner {
    private final Engine engine;
    private final Move whole;
    private final Reach reach;
    private final NativeChooser stubs;
    private final KernelChooser java;

    /** The job reads and writes {@code footprint} bytes in all. */
    TilePlanner(Engine engine, Move whole, long footprint) {
        this.engine = engine;
        this.whole = whole;
        this.reach = Reach.of(engine, whole, footprint);
        this.stubs = new NativeChooser(engine, footprint, reach == Reach.NEAR, true);
        this.java = new KernelChooser(engine, engine.isEagerFor(footprint));
    }

    /** The move as tilings, whose tiles are {@code scale} times the usual size unless they are staged. */
    List<Tiler.Tiling> tilings(double scale) {
        // Each tile of an index list is planned by itself, so those stay large.
        double share = scale;
        for (Loop loop : whole.loops()) {
            share = loop.isEven() ? share : 1;
        }
        List<Tiler.Tiling> tilings = new ArrayList<>();
        for (Tiler.Tiling tiling : reach.tiler(engine, whole, share).cut(whole.box())) {
            // Reads wait for memory and writes do not, so the next tile goes on along the same pages of the source.
            Box tiles = reach.isStaged()
                    ? tiling.tiles().withLoops(Move.inSourceOrder(tiling.tiles().loops()))
                    : tiling.tiles();
            tilings.add(new Tiler.Tiling(tiles, tiling.tile()));
        }
        return tilings;
    }

    Task plan(Box box) {
        Move tile = whole.with(box);
        // Only a copy can stream, so the cast of a far transpose happens in the cache too.
        boolean streamed = reach.isStaged() && stubs.streams(tile) && engine.stubs() != null;
        Staging staging = streamed ? Staging.of(tile, tile.to()) : null;
        if (staging == null) {
            return cached(tile, reach.isStaged(), stubs);
        }
        return new Task.Staged(cached(staging.gather(), false, stubs.intoScratch()), choose(staging.scatter(), stubs));
    }

    /** A cast that has no vector kernel of its own becomes a copy into runs, and a cast of those. */
    private Task cached(Move tile, boolean staged, NativeChooser last) {
        boolean lacksKernel = tile.converts() && new Matcher(engine, tile).find() == null;
        Staging staging = staged || lacksKernel ? Staging.of(tile, tile.from()) : null;
        if (staging == null || (tile.converts() && new Matcher(engine, staging.scatter()).find() == null)) {
            return choose(tile, last);
        }
        return new Task.Staged(choose(staging.gather(), stubs.intoScratch()), choose(staging.scatter(), last));
    }

    private Task choose(Move move, NativeChooser chooser) {
        Task task = chooser.choose(move);
        return task != null ? task : java.choose(move);
    }
}
