package dev.weft.memory.plan;

import static dev.weft.memory.machine.Caches.CACHE_LINE;

import dev.weft.memory.execution.PageFaults;
import dev.weft.memory.kernel.copy.ScalarKernel;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Caches;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.tile.Tiles;
import dev.weft.views.index.Box;
import dev.weft.views.index.Loop;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fits one move to the caches: how large its tiles are, in which order they come, and which are staged or streamed. */
final class TilePlanner {
    /** A smaller tile of a mapped file is over before it would have been staged. */
    private static final int SMALLEST_STAGED = 1024;

    private static final String MAPPED = "a vector must not touch a mapped file";

    private final Settings settings;
    private final Move whole;
    private final CacheFit fit;
    private final NativeChooser stubs;
    private final KernelChooser java;

    /** The job reads and writes {@code footprint} bytes in all. */
    TilePlanner(Settings settings, Move whole, long footprint) {
        this(settings, whole, footprint, CacheFit.of(settings, whole, footprint), true);
    }

    /** For a move that is one tile, and has one side in scratch memory already. */
    static TilePlanner ofStaging(Settings settings, Move tile, long footprint, boolean intoScratch) {
        boolean far = footprint >= settings.bytes(Knob.STAGE_KIB);
        return new TilePlanner(settings, tile, footprint, far ? CacheFit.FAR : CacheFit.NEAR, !intoScratch);
    }

    private TilePlanner(Settings settings, Move whole, long footprint, CacheFit fit, boolean mayStream) {
        this.settings = settings;
        this.whole = whole;
        this.fit = fit;
        boolean cached = fit == CacheFit.NEAR && footprint <= 2 * Caches.INNER_CACHE;
        this.stubs = new NativeChooser(settings, footprint, cached, mayStream);
        this.java = new KernelChooser(settings);
    }

    /** The move as tiles, which are {@code scale} times the usual size unless they are staged. */
    List<EqualTiles> cut(double scale) {
        // Each tile of an index list is planned by itself, so those stay large.
        double share = scale;
        for (Loop loop : whole.loops()) {
            share = loop.isEven() ? share : 1;
        }
        double spread = whole.sides().readsFile() ? Stretches.of(whole).spread(whole.width()) : 1;
        return fit.cut(settings, whole, share, spread);
    }

    /** Reads wait for memory and writes do not, so the next staged tile goes on along the same pages of the source. */
    Tiles numbered(EqualTiles part) {
        return part.numbered(fit.isStaged());
    }

    Task plan(Box box) {
        Move tile = whole.with(box);
        if (!tile.sides().readsFile() && !tile.sides().writesFile()) {
            return inMemory(tile, stubs);
        }
        if (tile.byteSize() < SMALLEST_STAGED || (!tile.converts() && tile.runBytes() >= CACHE_LINE)) {
            return plain(tile);
        }
        return tile.sides().readsFile() ? fromFile(tile) : toFile(tile, stubs);
    }

    /** The only kernels that may {@linkplain PageFaults touch a mapped file}. */
    private static Task plain(Move move) {
        return KernelChooser.scalar(
                move, !move.converts() && move.runBytes() > ScalarKernel.LONGEST_CELL ? "" : MAPPED);
    }

    private Task fromFile(Move tile) {
        Staging staging = Staging.inSourceOrder(tile);
        if (staging == null || staging.gather().runBytes() <= ScalarKernel.LONGEST_CELL) {
            return plain(tile);
        }
        Move rest = staging.scatter();
        Task scatter =
                tile.sides().writesFile() ? toFile(rest, stubs.fromScratch()) : inMemory(rest, stubs.fromScratch());
        return new Task.Staged(plain(staging.gather()), scatter, staging.lead());
    }

    private Task toFile(Move tile, NativeChooser chooser) {
        Staging staging =
                tile.adjacentBytes() > ScalarKernel.LONGEST_CELL ? Staging.inTargetOrder(tile, tile.to()) : null;
        if (staging == null) {
            return plain(tile);
        }
        return new Task.Staged(cached(staging.gather(), false, chooser.intoScratch()), plain(staging.scatter()), 0);
    }

    private Task inMemory(Move tile, NativeChooser chooser) {
        // Only a copy can stream, so the cast of a far transpose happens in the cache too.
        boolean streamed = fit.isStaged() && chooser.streams(tile) && StubsLoader.stubs(settings) != null;
        Staging staging = streamed ? Staging.inTargetOrder(tile, tile.to()) : null;
        if (staging == null) {
            return cached(tile, fit.isStaged(), chooser);
        }
        return new Task.Staged(
                cached(staging.gather(), false, chooser.intoScratch()), choose(staging.scatter(), chooser), 0);
    }

    private Task cached(Move tile, boolean staged, NativeChooser chooser) {
        Task direct = staged ? null : chooser.choose(tile);
        if (direct != null) {
            return direct;
        }
        Staging staging = tile.converts() && !tile.hasRuns()
                ? aroundCast(tile)
                : staged ? Staging.inTargetOrder(tile, tile.from()) : null;
        if (staging == null) {
            return choose(tile, chooser);
        }
        Task gather = chooser.intoScratch().choose(staging.gather());
        Task scatter = chooser.choose(staging.scatter());
        Task twoPasses = new Task.Staged(
                gather != null ? gather : java.choose(staging.gather()),
                scatter != null ? scatter : java.choose(staging.scatter()),
                0);
        boolean inC = gather != null && scatter != null;
        return staged || inC ? twoPasses : java.choose(tile, staging, twoPasses);
    }

    /** A cast that also rearranges, as one pass of each. The rearranging is done in the narrower type where that can be. */
    private static @Nullable Staging aroundCast(Move tile) {
        Staging first = tile.to().width() < tile.width() ? Staging.castFirst(tile) : null;
        return first != null && first.gather().runBytes() >= CACHE_LINE
                ? first
                : Staging.inTargetOrder(tile, tile.from());
    }

    private Task choose(Move move, NativeChooser chooser) {
        Task task = chooser.choose(move);
        return task != null ? task : java.choose(move);
    }
}
