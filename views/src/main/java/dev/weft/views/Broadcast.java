package dev.weft.views;

import dev.weft.views.index.Aliasing;
import dev.weft.views.index.Simplifier;
import dev.weft.views.index.Step;
import dev.weft.views.index.Strided;

/** The source, repeated along new leading axes and along its axes of extent 1. */
record Broadcast(Shape sourceShape, Shape shape) implements Step {
    Broadcast {
        int added = shape.rank() - sourceShape.rank();
        if (added < 0) {
            throw new IllegalArgumentException(
                    "the rank would fall from " + sourceShape.rank() + " to " + shape.rank());
        }
        for (int axis = 0; axis < sourceShape.rank(); axis++) {
            long extent = sourceShape.extent(axis);
            if (extent != 1 && extent != shape.extent(added + axis)) {
                throw new IllegalArgumentException(
                        "axis " + axis + " has extent " + extent + ", neither 1 nor " + shape.extent(added + axis));
            }
        }
    }

    @Override
    public void toSource(long[] position, long[] source) {
        int added = shape.rank() - sourceShape.rank();
        for (int axis = 0; axis < sourceShape.rank(); axis++) {
            source[axis] = sourceShape.extent(axis) == 1 ? 0 : position[added + axis];
        }
    }

    @Override
    public void addTo(Simplifier simplifier) {
        int added = shape.rank() - sourceShape.rank();
        long[] strides = new long[shape.rank()];
        for (int axis = 0; axis < sourceShape.rank(); axis++) {
            strides[added + axis] = sourceShape.extent(axis) == 1 ? 0 : sourceShape.stride(axis);
        }
        simplifier.add(Strided.of(0, shape.toArray(), strides));
    }

    @Override
    public Aliasing aliasing() {
        return shape.size() > sourceShape.size() ? Aliasing.CERTAIN : Aliasing.NONE;
    }

    @Override
    public String toString() {
        return "broadcast(" + shape + ")";
    }
}
