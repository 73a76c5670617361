package dev.weft.views;

import dev.weft.views.index.Simplifier;
import dev.weft.views.index.Step;
import dev.weft.views.index.Strided;

/** The source without two of its axes, and with a last axis that runs along their diagonal. */
record Diagonal(Shape sourceShape, Shape shape, long offset, int axis1, int axis2) implements Step {
    static Diagonal of(Shape source, long offset, int axis1, int axis2) {
        long removed = source.axisSet(new int[] {axis1, axis2});
        long[] extents = new long[source.rank() - 1];
        for (int axis = 0, k = 0; axis < source.rank(); axis++) {
            if ((removed >>> axis & 1) == 0) {
                extents[k++] = source.extent(axis);
            }
        }
        long rows = source.extent(axis1) + Math.min(offset, 0);
        long columns = source.extent(axis2) - Math.max(offset, 0);
        extents[extents.length - 1] = Math.max(0, Math.min(rows, columns));
        return new Diagonal(source, new Shape(extents), offset, source.axis(axis1), source.axis(axis2));
    }

    @Override
    public void toSource(long[] position, long[] source) {
        for (int axis = 0, k = 0; axis < sourceShape.rank(); axis++) {
            if (axis != axis1 && axis != axis2) {
                source[axis] = position[k++];
            }
        }
        long along = position[shape.rank() - 1];
        source[axis1] = along - Math.min(offset, 0);
        source[axis2] = along + Math.max(offset, 0);
    }

    @Override
    public void addTo(Simplifier simplifier) {
        long[] from = sourceShape.strides();
        long[] strides = new long[shape.rank()];
        for (int axis = 0, k = 0; axis < from.length; axis++) {
            if (axis != axis1 && axis != axis2) {
                strides[k++] = from[axis];
            }
        }
        strides[strides.length - 1] = from[axis1] + from[axis2];
        long start = offset < 0 ? -offset * from[axis1] : offset * from[axis2];
        simplifier.add(Strided.of(start, shape.toArray(), strides));
    }

    @Override
    public String toString() {
        return "diagonal(" + offset + ", " + axis1 + ", " + axis2 + ")";
    }
}
