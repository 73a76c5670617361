package dev.weft.memory.operation.reduce;

import dev.weft.views.Shape;
import java.util.Arrays;

/** Some of the axes of a shape, as one bit each. */
record AxisSet(long bits) {
    static final AxisSet NONE = new AxisSet(0);

    boolean has(int axis) {
        return (bits >>> axis & 1) != 0;
    }

    AxisSet with(int axis) {
        return new AxisSet(bits | 1L << axis);
    }

    /** The order of so many axes that puts these last. */
    int[] last(int rank) {
        int[] order = new int[rank];
        for (int axis = 0, kept = 0, moved = rank - Long.bitCount(bits); axis < rank; axis++) {
            order[has(axis) ? moved++ : kept++] = axis;
        }
        return order;
    }

    /** The shape without these axes. */
    Shape removedFrom(Shape shape) {
        long[] extents = new long[shape.rank() - Long.bitCount(bits)];
        for (int axis = 0, k = 0; k < extents.length; axis++) {
            if (!has(axis)) {
                extents[k++] = shape.extent(axis);
            }
        }
        return Shape.of(extents);
    }

    /** The shape with an extent of 1 on these axes. */
    Shape collapsedIn(Shape shape) {
        long[] extents = shape.toArray();
        Arrays.setAll(extents, axis -> has(axis) ? 1 : extents[axis]);
        return Shape.of(extents);
    }
}
