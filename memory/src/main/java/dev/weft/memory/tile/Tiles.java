package dev.weft.memory.tile;

import dev.weft.views.Shape;

/** A shape cut into numbered tiles of one size, of which those at the far edges may be short. */
public final class Tiles {
    private final long[] extents;
    private final long[] sizes;
    private final long[] counts;
    /** For each axis, by how much the number grows from one tile to the next along it. */
    private final long[] numberSteps;

    /** Numbered in row-major order. */
    public Tiles(long[] extents, long[] sizes) {
        this(extents, sizes, AxisOrder.rowMajor(extents.length));
    }

    /** Numbered along the axes in this order, of which the last runs fastest. */
    public Tiles(long[] extents, long[] sizes, int[] order) {
        this.extents = extents;
        this.sizes = sizes;
        this.counts = new long[extents.length];
        this.numberSteps = new long[extents.length];
        long step = 1;
        for (int k = order.length - 1; k >= 0; k--) {
            int axis = order[k];
            counts[axis] = Math.ceilDiv(extents[axis], sizes[axis]);
            numberSteps[axis] = step;
            step *= counts[axis];
        }
    }

    /** Tiles of at most so many positions, which follow each other in the shape's row-major order. */
    public static Tiles inOrder(Shape shape, long most) {
        long[] extents = shape.toArray();
        return new Tiles(extents, TileSize.exact(extents).grow(most).sizes());
    }

    public long count() {
        return count(0, counts.length);
    }

    /** The number of tiles along some of the axes. */
    public long count(int from, int to) {
        return Extents.size(counts, from, to);
    }

    /** Where a tile starts on one axis. */
    public long start(long number, int axis) {
        return counts[axis] == 1 ? 0 : number / numberSteps[axis] % counts[axis] * sizes[axis];
    }

    public Tile get(long number) {
        long[] starts = new long[extents.length];
        long[] lengths = new long[extents.length];
        for (int axis = 0; axis < extents.length; axis++) {
            starts[axis] = start(number, axis);
            lengths[axis] = Math.min(sizes[axis], extents[axis] - starts[axis]);
        }
        return new Tile(starts, lengths);
    }
}
