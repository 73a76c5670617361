package dev.weft.views;

import dev.weft.views.index.Simplifier;
import dev.weft.views.index.Step;
import dev.weft.views.index.Strided;
import java.util.stream.IntStream;

/** The source with some axes reversed: those whose bit is set in {@code axisSet}. */
record Flipped(Shape shape, long axisSet) implements Step {
    @Override
    public Shape sourceShape() {
        return shape;
    }

    @Override
    public void toSource(long[] position, long[] source) {
        for (int axis = 0; axis < shape.rank(); axis++) {
            source[axis] = flips(axis) ? shape.extent(axis) - 1 - position[axis] : position[axis];
        }
    }

    @Override
    public void addTo(Simplifier simplifier) {
        long[] strides = shape.strides();
        long offset = 0;
        for (int axis = 0; axis < strides.length; axis++) {
            if (flips(axis)) {
                offset += (shape.extent(axis) - 1) * strides[axis];
                strides[axis] = -strides[axis];
            }
        }
        simplifier.add(Strided.of(offset, shape.toArray(), strides));
    }

    private boolean flips(int axis) {
        return (axisSet >>> axis & 1) != 0;
    }

    @Override
    public String toString() {
        return "flip("
                + IntStream.range(0, shape.rank()).filter(this::flips).boxed().toList() + ")";
    }
}
