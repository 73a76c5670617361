package dev.weft.memory.plan;

import static dev.weft.memory.machine.Caches.CACHE_LINE;

import dev.weft.memory.DType;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Scratch;
import dev.weft.views.index.Box;
import dev.weft.views.index.Loop;
import dev.weft.views.index.Stride;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A tile as two moves, by way of a scratch buffer.
 *
 * @param lead the bytes that the gather reads before the tile's first element, and puts before it in the buffer
 */
record Staging(Move gather, Move scatter, long lead) {
    /**
     * The buffer holds the target's runs whole, so that the second move is of long runs, and lists them in the order of
     * the source, so that the first move's loops merge. Its elements have the given format. Null if they do not fit.
     */
    static @Nullable Staging inTargetOrder(Move tile, Format staged) {
        int adjacent = tile.adjacentLoops();
        List<Loop> loops = Move.inSourceOrder(tile.outside(adjacent));
        loops.addAll(tile.loops().subList(loops.size(), tile.loops().size()));
        List<Loop> in = new ArrayList<>();
        List<Loop> out = new ArrayList<>();
        long pitch = staged.width();
        for (Loop loop : loops.reversed()) {
            pitch = in.size() == adjacent ? spreadOverSets(pitch) : pitch;
            in.add(new Loop(loop.extent(), loop.source(), Stride.of(pitch)));
            out.add(new Loop(loop.extent(), Stride.of(pitch), loop.target()));
            pitch *= loop.extent();
        }
        if (pitch > Scratch.BYTE_SIZE) {
            return null;
        }
        return new Staging(gather(tile, in, tile.from(), staged), scatter(tile, out, staged), 0);
    }

    /** The buffer holds stretches of the source as they are, so that the first move is a bulk copy. Null if they do not fit. */
    static @Nullable Staging inSourceOrder(Move tile) {
        Stretches stretches = Stretches.of(tile);
        List<Loop> in = new ArrayList<>(List.of(Loop.of(stretches.length(), 1, 1)));
        List<Loop> out = new ArrayList<>(stretches.within());
        long pitch = spreadOverSets(stretches.length());
        for (Loop loop : stretches.between()) {
            in.add(new Loop(loop.extent(), loop.source(), Stride.of(pitch)));
            out.add(new Loop(loop.extent(), Stride.of(pitch), loop.target()));
            pitch *= loop.extent();
        }
        if (pitch > Scratch.BYTE_SIZE) {
            return null;
        }
        Format bytes = Format.nativeOrder(DType.INT8);
        return new Staging(gather(tile, in, bytes, bytes), scatter(tile, out, tile.from()), stretches.lead());
    }

    /** The buffer holds the source's runs whole, already cast, so that a narrowing cast comes first. Null if they do not fit. */
    static @Nullable Staging castFirst(Move tile) {
        List<Loop> in = new ArrayList<>();
        List<Loop> out = new ArrayList<>();
        long pitch = tile.to().width();
        for (Loop loop : Move.inSourceOrder(tile.loops()).reversed()) {
            pitch = in.size() == 1 ? spreadOverSets(pitch) : pitch;
            in.add(new Loop(loop.extent(), loop.source(), Stride.of(pitch)));
            out.add(new Loop(loop.extent(), Stride.of(pitch), loop.target()));
            pitch *= loop.extent();
        }
        if (pitch > Scratch.BYTE_SIZE) {
            return null;
        }
        return new Staging(gather(tile, in, tile.from(), tile.to()), scatter(tile, out, tile.to()), 0);
    }

    /** An odd number of cache lines spreads runs of this length over all the cache's sets. */
    private static long spreadOverSets(long length) {
        return length < 2 * CACHE_LINE ? length : (Math.ceilDiv(length, CACHE_LINE) | 1) * CACHE_LINE;
    }

    private static Move gather(Move tile, List<Loop> loops, Format from, Format staged) {
        return Move.normalised(
                new Box(0, 0, loops, null), from, staged, tile.sides().toNative());
    }

    private static Move scatter(Move tile, List<Loop> loops, Format staged) {
        return Move.normalised(
                new Box(0, 0, loops, null), staged, tile.to(), tile.sides().fromNative());
    }
}
