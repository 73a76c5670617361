package dev.weft.memory.execution;

import dev.weft.views.Shape;

/** NumPy's rule for shapes that meet. */
public final class Broadcasting {
    private Broadcasting() {}

    /** The shape that both broadcast to. If there is none, the exception's message is the cause alone. */
    public static Shape of(Shape one, Shape other) {
        if (other.rank() == 0 || one.equals(other)) {
            return one;
        }
        long[] extents = new long[Math.max(one.rank(), other.rank())];
        for (int axis = -extents.length; axis < 0; axis++) {
            long first = extentOf(one, axis);
            long second = extentOf(other, axis);
            if (first != second && first != 1 && second != 1) {
                throw new IllegalArgumentException(
                        "the shapes do not broadcast: axis " + axis + " has the extents " + first + " and " + second);
            }
            extents[extents.length + axis] = first == 1 ? second : first;
        }
        return Shape.of(extents);
    }

    /** The axis counts from the end, and has extent 1 if the shape lacks it. */
    public static long extentOf(Shape shape, int axis) {
        return axis < -shape.rank() ? 1 : shape.extent(axis);
    }
}
