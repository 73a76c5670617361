package dev.weft.views.inference;

import dev.weft.views.Shape;
import java.util.ArrayList;
import java.util.List;

/** Checks the axes that a caller names. */
final class AxisLists {
    private AxisLists() {}

    /** The axes counted from the first. Each must exist, and be named once. */
    static List<Integer> of(String operation, Shape shape, int... axes) {
        List<Integer> counted = new ArrayList<>();
        for (int axis : axes) {
            if (axis < -shape.rank() || axis >= shape.rank()) {
                throw refused(operation, shape, "axis " + axis + " is outside rank " + shape.rank());
            }
            int fromFirst = Math.floorMod(axis, shape.rank());
            if (counted.contains(fromFirst)) {
                throw refused(operation, shape, "axis " + fromFirst + " is named twice");
            }
            counted.add(fromFirst);
        }
        return List.copyOf(counted);
    }

    static List<Integer> order(String operation, Shape shape, int... axes) {
        requireOneEach(operation, shape, axes.length, "axes");
        return of(operation, shape, axes);
    }

    static void requireOneEach(String operation, Shape shape, int count, String things) {
        if (count != shape.rank()) {
            throw refused(operation, shape, "rank " + shape.rank() + " needs as many " + things + ", not " + count);
        }
    }

    static IllegalArgumentException refused(String operation, Shape shape, String cause) {
        return new IllegalArgumentException(operation + " of " + shape + ": " + cause);
    }
}
