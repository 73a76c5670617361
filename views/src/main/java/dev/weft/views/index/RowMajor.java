package dev.weft.views.index;

import dev.weft.views.Shape;

/** Between the positions of a shape and their indices in row-major order. */
public final class RowMajor {
    private RowMajor() {}

    public static long index(Shape shape, long[] position) {
        long index = 0;
        for (int axis = 0; axis < shape.rank(); axis++) {
            index = index * shape.extent(axis) + position[axis];
        }
        return index;
    }

    public static void position(Shape shape, long index, long[] position) {
        long rest = index;
        for (int axis = shape.rank() - 1; axis >= 0; axis--) {
            position[axis] = rest % shape.extent(axis);
            rest /= shape.extent(axis);
        }
    }

    /** Moves a position to the next one, and from the last back to the first. */
    public static void advance(Shape shape, long[] position) {
        for (int axis = shape.rank() - 1; axis >= 0 && ++position[axis] == shape.extent(axis); axis--) {
            position[axis] = 0;
        }
    }
}
