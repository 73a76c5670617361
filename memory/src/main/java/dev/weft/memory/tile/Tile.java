package dev.weft.memory.tile;

import dev.weft.views.Shape;
import dev.weft.views.Slice;
import dev.weft.views.Viewable;

/** One box of positions. */
public final class Tile {
    private final long[] starts;
    private final long[] extents;

    Tile(long[] starts, long[] extents) {
        this.starts = starts;
        this.extents = extents;
    }

    public long start(int axis) {
        return starts[axis];
    }

    public long[] extents() {
        return extents;
    }

    public Shape shape() {
        return Shape.of(extents);
    }

    /** The same box in a view whose axes were permuted to this order. */
    public Tile inOrder(int[] order) {
        Tile permuted = new Tile(new long[order.length], new long[order.length]);
        for (int axis = 0; axis < order.length; axis++) {
            permuted.starts[axis] = starts[order[axis]];
            permuted.extents[axis] = extents[order[axis]];
        }
        return permuted;
    }

    /** How far the first position lies from that of the whole shape, in a view that may lack the last axes. */
    public long offset(long[] strides) {
        long offset = 0;
        for (int axis = 0; axis < Math.min(starts.length, strides.length); axis++) {
            offset += starts[axis] * strides[axis];
        }
        return offset;
    }

    /** This part of a view, which may lack the last axes or have more. An axis of extent 1 is broadcast, and so stays. */
    public <V extends Viewable<V>> V of(V view) {
        return of(view, Integer.MAX_VALUE);
    }

    /** The same for a view with an extra axis among those of the tile, which stays whole. */
    public <V extends Viewable<V>> V of(V view, int extraAxis) {
        Shape shape = view.shape();
        Slice[] ranges = new Slice[shape.rank()];
        boolean whole = true;
        for (int own = 0; own < ranges.length; own++) {
            int axis = own < extraAxis ? own : own - 1;
            boolean cuts = own != extraAxis && axis < extents.length && extents[axis] < shape.extent(own);
            ranges[own] = cuts ? Slice.range(starts[axis], starts[axis] + extents[axis]) : Slice.all();
            whole &= !cuts;
        }
        return whole ? view : view.slice(ranges);
    }
}
