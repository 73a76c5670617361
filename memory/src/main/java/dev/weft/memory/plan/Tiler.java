package dev.weft.memory.plan;

import dev.weft.views.index.Box;
import dev.weft.views.index.Loop;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Cuts a box into tiles: the units of cache blocking, of staging, and of work for a thread. A tile first grows along
 * the source until it reads {@code sourceRun} elements in a row, and then along the target until it holds about {@code
 * size}. It never holds more than four times that.
 */
record Tiler(long sourceRun, long size) {
    /** Tiles are cut at multiples of this, which are whole vectors and whole cache lines of most types. */
    private static final int QUANTUM = 16;

    /** Equal tiles: one for each turn of the loops of {@code tiles}, each with the loops of {@code tile}. */
    record Tiling(Box tiles, Box tile) {}

    /** The box as a few tilings: the main one, and those of the edges. */
    List<Tiling> cut(Box box) {
        List<Tiling> tilings = new ArrayList<>();
        cut(box, box.size() <= size ? extents(box) : tileExtents(box), 0, tilings);
        return tilings;
    }

    private static long[] extents(Box box) {
        long[] extents = new long[box.loops().size()];
        for (int k = 0; k < extents.length; k++) {
            extents[k] = box.loops().get(k).extent();
        }
        return extents;
    }

    private long[] tileExtents(Box box) {
        List<Loop> loops = box.loops();
        long[] tile = new long[loops.size()];
        Arrays.fill(tile, 1);
        boolean[] grown = new boolean[tile.length];
        long held = 1;
        for (int k; held < sourceRun && (k = nearestInSource(loops, grown)) >= 0; ) {
            grown[k] = true;
            tile[k] = share(loops.get(k).extent(), sourceRun / held);
            held *= tile[k];
            if (tile[k] < loops.get(k).extent()) {
                break;
            }
        }
        for (int k = tile.length - 1; k >= 0; k--) {
            held /= tile[k];
            tile[k] = Math.max(tile[k], share(loops.get(k).extent(), size / held));
            held *= tile[k];
            if (tile[k] < loops.get(k).extent()) {
                break;
            }
        }
        return tile;
    }

    /** Of the loops not yet grown, the one with the smallest steps through the source, or -1. */
    private static int nearestInSource(List<Loop> loops, boolean[] grown) {
        int nearest = -1;
        for (int k = 0; k < grown.length; k++) {
            long pitch = Move.sourcePitch(loops.get(k));
            if (!grown[k] && pitch > 0 && (nearest < 0 || pitch <= Move.sourcePitch(loops.get(nearest)))) {
                nearest = k;
            }
        }
        return nearest;
    }

    /** About so many turns of a loop: all of them if that is not much more. */
    private static long share(long extent, long wanted) {
        if (2 * extent <= 3 * wanted) {
            return extent;
        }
        return wanted >= 4 * QUANTUM
                ? wanted - wanted % (4 * QUANTUM)
                : wanted >= QUANTUM ? wanted - wanted % QUANTUM : Math.max(wanted, 1);
    }

    /** Splits off the edge of each loop from {@code loop} on, until the tile divides the box. */
    private static void cut(Box box, long[] tile, int loop, List<Tiling> tilings) {
        if (loop == tile.length) {
            tilings.add(tiling(box, tile));
            return;
        }
        long extent = box.loops().get(loop).extent();
        long edge = extent % tile[loop];
        // A sliver would be too thin for vectors, so it joins the last whole tile.
        edge += edge > 0 && edge < QUANTUM && tile[loop] >= 2 * QUANTUM ? tile[loop] : 0;
        if (!box.loops().get(loop).isEven() && tile[loop] > 1) {
            // The blocks of a table all differ.
            for (long first = 0; first < extent - edge; first += tile[loop]) {
                cut(box.part(loop, first, tile[loop]), tile, loop + 1, tilings);
            }
        } else if (edge < extent) {
            cut(edge == 0 ? box : box.part(loop, 0, extent - edge), tile, loop + 1, tilings);
        }
        if (edge > 0) {
            long[] edgeTile = tile.clone();
            edgeTile[loop] = edge;
            cut(box.part(loop, extent - edge, edge), edgeTile, loop + 1, tilings);
        }
    }

    private static Tiling tiling(Box box, long[] tile) {
        List<Loop> outer = new ArrayList<>();
        List<Loop> inner = new ArrayList<>();
        for (int k = 0; k < tile.length; k++) {
            Loop loop = box.loops().get(k);
            if (tile[k] < loop.extent()) {
                outer.add(tile[k] == 1 ? loop : loop.blocks(tile[k]));
            }
            if (tile[k] > 1) {
                inner.add(tile[k] == loop.extent() ? loop : loop.part(0, tile[k]));
            }
        }
        return new Tiling(box.withLoops(outer), new Box(0, 0, inner, null));
    }
}
