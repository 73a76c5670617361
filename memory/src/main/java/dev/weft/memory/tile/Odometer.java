package dev.weft.memory.tile;

/** Counts through the first axes of a box in row-major order, and moves some offsets along with it. */
public final class Odometer {
    private final long[] extents;
    private final long[] position;
    private final long[][] strides;
    private final long[] offsets;

    /** Each offset has its own strides, and is changed in place. */
    public Odometer(long[] extents, int axes, long[][] strides, long[] offsets) {
        this.extents = extents;
        this.position = new long[axes];
        this.strides = strides;
        this.offsets = offsets;
    }

    /** Moves to the next position, and returns false if there is none. */
    public boolean advance() {
        for (int axis = position.length - 1; axis >= 0; axis--) {
            boolean wraps = position[axis] == extents[axis] - 1;
            long steps = wraps ? -position[axis] : 1;
            position[axis] += steps;
            for (int k = 0; k < offsets.length; k++) {
                offsets[k] += steps * strides[k][axis];
            }
            if (!wraps) {
                return true;
            }
        }
        return false;
    }
}
