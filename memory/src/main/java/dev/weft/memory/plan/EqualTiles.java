package dev.weft.memory.plan;

import dev.weft.memory.tile.AxisOrder;
import dev.weft.memory.tile.TileSize;
import dev.weft.memory.tile.Tiles;
import dev.weft.views.index.Box;
import dev.weft.views.index.Loop;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Part of a box, cut into tiles that are all alike, so that one task serves them. Tiles are the units of cache blocking,
 * of staging, and of work for a thread.
 *
 * @param tile the loops of each, from offsets of 0
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
record EqualTiles(Box box, long[] sizes, Box tile) {
    /**
     * The box as a few such parts: the main one, and those of the edges. A tile first grows along the source until it reads
     * {@code sourceRun} elements in a row, and then along the target until it holds about {@code size}. It never holds more
     * than four times that.
     */
    static List<EqualTiles> cut(Box box, long sourceRun, long size) {
        long[] sizes = extents(box);
        if (box.size() > size) {
            sizes = TileSize.rounded(sizes)
                    .grow(movingInSource(box), sourceRun)
                    .grow(size)
                    .sizes();
        }
        List<EqualTiles> parts = new ArrayList<>();
        splitEdges(box, sizes, 0, parts);
        return parts;
    }

    private static long[] extents(Box box) {
        long[] extents = new long[box.loops().size()];
        for (int k = 0; k < extents.length; k++) {
            extents[k] = box.loops().get(k).extent();
        }
        return extents;
    }

    private static long[] sourcePitches(Box box) {
        long[] pitches = new long[box.loops().size()];
        for (int k = 0; k < pitches.length; k++) {
            pitches[k] = Move.pitch(box.loops().get(k), false);
        }
        return pitches;
    }

    /** The loops that move through the source, with the smallest steps last. */
    private static int[] movingInSource(Box box) {
        long[] pitches = sourcePitches(box);
        int[] order = AxisOrder.slowestFirst(pitches);
        int still = 0;
        while (still < order.length && pitches[order[still]] == 0) {
            still++;
        }
        return Arrays.copyOfRange(order, still, order.length);
    }

    /** Splits off the edge of each loop from {@code loop} on, until the tile divides the box. */
    private static void splitEdges(Box box, long[] sizes, int loop, List<EqualTiles> parts) {
        if (loop == sizes.length) {
            parts.add(new EqualTiles(box, sizes, firstTile(box, sizes)));
            return;
        }
        long extent = box.loops().get(loop).extent();
        long edge = extent % sizes[loop];
        // A sliver would be too thin for vectors, so it joins the last whole tile.
        edge += edge > 0 && edge < TileSize.QUANTUM && sizes[loop] >= 2 * TileSize.QUANTUM ? sizes[loop] : 0;
        if (!box.loops().get(loop).isEven() && sizes[loop] > 1) {
            // The blocks of a table all differ.
            for (long first = 0; first < extent - edge; first += sizes[loop]) {
                splitEdges(box.part(loop, first, sizes[loop]), sizes, loop + 1, parts);
            }
        } else if (edge < extent) {
            splitEdges(edge == 0 ? box : box.part(loop, 0, extent - edge), sizes, loop + 1, parts);
        }
        if (edge > 0) {
            long[] edgeSizes = sizes.clone();
            edgeSizes[loop] = edge;
            splitEdges(box.part(loop, extent - edge, edge), edgeSizes, loop + 1, parts);
        }
    }

    private static Box firstTile(Box box, long[] sizes) {
        List<Loop> inner = new ArrayList<>();
        for (int k = 0; k < sizes.length; k++) {
            Loop loop = box.loops().get(k);
            if (sizes[k] > 1) {
                inner.add(sizes[k] == loop.extent() ? loop : loop.part(0, sizes[k]));
            }
        }
        return new Box(0, 0, inner, null);
    }

    /** The tiles, numbered in the order of the target or else of the source. */
    Tiles numbered(boolean bySource) {
        int[] order = bySource ? AxisOrder.slowestFirst(sourcePitches(box)) : AxisOrder.rowMajor(sizes.length);
        return new Tiles(extents(box), sizes, order);
    }

    /** The loops from one tile to the next. */
    List<Loop> between() {
        List<Loop> outer = new ArrayList<>();
        for (int k = 0; k < sizes.length; k++) {
            Loop loop = box.loops().get(k);
            if (sizes[k] < loop.extent()) {
                outer.add(sizes[k] == 1 ? loop : loop.blocks(sizes[k]));
            }
        }
        return outer;
    }
}
