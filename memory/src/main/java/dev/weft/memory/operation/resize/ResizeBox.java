package dev.weft.memory.operation.resize;

import dev.weft.memory.execution.Operand;
import dev.weft.memory.expression.Coordinates;
import dev.weft.memory.expression.Resize;
import dev.weft.memory.tile.Extents;
import dev.weft.views.Shape;
import java.util.Objects;

/** The part of a resize's shape that a strided view of its coordinates shows. */
final class ResizeBox {
    private final Shape shape;

    /** The position of the view's first element, and of a step along each of its axes. */
    private final long[] origin;

    private final long[][] steps;
    private final long[] first;
    private final long[] extents;

    ResizeBox(Resize resize, Operand view) {
        long[] spacing =
                Objects.requireNonNull(Coordinates.spacingOf(resize.shape().toArray()));
        long[] strides = view.byteStrides();
        this.shape = view.shape();
        this.origin = Coordinates.of(view.origin() / view.unit(), spacing);
        this.steps = new long[strides.length][];
        this.first = origin.clone();
        this.extents = Extents.ones(spacing.length);
        for (int own = 0; own < strides.length; own++) {
            steps[own] = Coordinates.of(strides[own] / view.unit(), spacing);
            for (int axis = 0; axis < spacing.length; axis++) {
                long reach = steps[own][axis] * (view.extent(own) - 1);
                first[axis] += Math.min(reach, 0);
                extents[axis] += Math.abs(reach);
            }
        }
    }

    long first(int axis) {
        return first[axis];
    }

    long extent(int axis) {
        return extents[axis];
    }

    /** The view, once the box's elements lie in memory. */
    Operand viewOf(Operand box) {
        long[] own = box.byteStrides();
        long[] strides = new long[steps.length];
        long start = box.origin();
        for (int axis = 0; axis < own.length; axis++) {
            start += (origin[axis] - first[axis]) * own[axis];
            for (int k = 0; k < strides.length; k++) {
                strides[k] += steps[k][axis] * own[axis];
            }
        }
        return box.withByteStrides(shape, strides, start);
    }
}
