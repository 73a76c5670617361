package dev.weft.memory.expression;

import org.jspecify.annotations.Nullable;

/** A position in a box, or a step between two, as one number from which it can be read back. */
public final class Coordinates {
    private Coordinates() {}

    /** Strides that leave room after each axis, so that no loop runs on into the next. Null if they overflow. */
    public static long @Nullable [] spacingOf(long[] extents) {
        long[] spacing = new long[extents.length];
        long stride = 1;
        for (int axis = extents.length - 1; axis >= 0; axis--) {
            if (extents[axis] > Long.MAX_VALUE / 4 / stride) {
                return null;
            }
            spacing[axis] = extents[axis] == 1 ? 0 : stride;
            stride *= extents[axis] == 1 ? 1 : 2 * extents[axis];
        }
        return spacing;
    }

    /** The position or the step that has this offset. */
    public static long[] of(long offset, long[] spacing) {
        long[] coordinates = new long[spacing.length];
        long rest = offset;
        for (int axis = 0; axis < spacing.length; axis++) {
            coordinates[axis] = spacing[axis] == 0 ? 0 : Math.floorDiv(rest + spacing[axis] / 2, spacing[axis]);
            rest -= coordinates[axis] * spacing[axis];
        }
        return coordinates;
    }
}
