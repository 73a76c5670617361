package dev.weft.memory.tile;

import java.util.Arrays;

/** Arithmetic on the extents of a box. */
public final class Extents {
    private Extents() {}

    /** The product of the extents from axis {@code from} up to, but not including, axis {@code to}. */
    public static long size(long[] extents, int from, int to) {
        long size = 1;
        for (int axis = from; axis < to; axis++) {
            size *= extents[axis];
        }
        return size;
    }

    /** The strides of a dense box whose last axis has the stride {@code unit}. */
    public static long[] rowMajor(long[] extents, long unit) {
        long[] strides = new long[extents.length];
        long stride = unit;
        for (int axis = extents.length - 1; axis >= 0; axis--) {
            strides[axis] = stride;
            stride *= extents[axis];
        }
        return strides;
    }

    public static long[] ones(int rank) {
        long[] ones = new long[rank];
        Arrays.fill(ones, 1);
        return ones;
    }
}
