package dev.weft.memory.tile;

/** The size of a tile while it is being chosen. It starts as one position, and never shrinks. */
public final class TileSize {
    /** A rounded side is a multiple of this, which is whole vectors and whole cache lines of most types. */
    public static final int QUANTUM = 16;

    /** Where there is room, it is a multiple of this, which is a whole cache line of bytes too. */
    private static final int LARGE_QUANTUM = 64;

    private final long[] extents;
    private final long[] sizes;
    private final boolean rounded;

    private TileSize(long[] extents, boolean rounded) {
        this.extents = extents;
        this.sizes = Extents.ones(extents.length);
        this.rounded = rounded;
    }

    /** A tile that must fit a buffer, and so keeps to its limits. */
    public static TileSize exact(long[] extents) {
        return new TileSize(extents, false);
    }

    /** A tile whose sides suit vectors. It takes a whole axis if that is at most half as long again as it wanted. */
    public static TileSize rounded(long[] extents) {
        return new TileSize(extents, true);
    }

    /** {@linkplain #grow(int[], long) Grows} in row-major order. */
    public TileSize grow(long most) {
        return grow(AxisOrder.rowMajor(extents.length), most);
    }

    /** Grows along the last of these axes, and along the one before once that is whole, until it has so many positions. */
    public TileSize grow(int[] order, long most) {
        return lengthen(order, most, most);
    }

    /** The same, but it also stops once it runs for {@code length} positions in that order. */
    public TileSize lengthen(int[] order, long length, long most) {
        long run = 1;
        for (int k = order.length - 1; k >= 0; k--) {
            int axis = order[k];
            long room = most / (Extents.size(sizes, 0, sizes.length) / sizes[axis]);
            sizes[axis] = Math.max(sizes[axis], side(extents[axis], Math.min(room, Math.ceilDiv(length, run))));
            if (sizes[axis] < extents[axis]) {
                break;
            }
            run *= sizes[axis];
        }
        return this;
    }

    private long side(long extent, long wanted) {
        if (extent <= wanted + (rounded ? wanted / 2 : 0)) {
            return extent;
        }
        int multiple = !rounded || wanted < QUANTUM ? 1 : wanted < LARGE_QUANTUM ? QUANTUM : LARGE_QUANTUM;
        return wanted - wanted % multiple;
    }

    public long[] sizes() {
        return sizes;
    }
}
