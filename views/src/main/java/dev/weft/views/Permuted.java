package dev.weft.views;

import dev.weft.views.index.Simplifier;
import dev.weft.views.index.Step;
import dev.weft.views.index.Strided;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The axes of the source in another order. */
final class Permuted implements Step {
    private final Shape sourceShape;
    private final Shape shape;
    private final int[] axes;

    private Permuted(Shape sourceShape, Shape shape, int[] axes) {
        this.sourceShape = sourceShape;
        this.shape = shape;
        this.axes = axes;
    }

    static Permuted of(Shape source, int[] order) {
        if (order.length != source.rank()) {
            throw new IllegalArgumentException("rank " + source.rank() + " needs as many axes, not " + order.length);
        }
        int[] axes = new int[order.length];
        long[] extents = new long[order.length];
        for (int k = 0; k < axes.length; k++) {
            axes[k] = source.axis(order[k]);
            extents[k] = source.extent(axes[k]);
        }
        source.axisSet(axes);
        return new Permuted(source, new Shape(extents), axes);
    }

    static Permuted swapped(Shape source, int axis1, int axis2) {
        int[] order = new int[source.rank()];
        Arrays.setAll(order, axis -> axis);
        order[source.axis(axis1)] = axis2;
        order[source.axis(axis2)] = axis1;
        return of(source, order);
    }

    @Override
    public Shape shape() {
        return shape;
    }

    @Override
    public Shape sourceShape() {
        return sourceShape;
    }

    @Override
    public void toSource(long[] position, long[] source) {
        for (int k = 0; k < axes.length; k++) {
            source[axes[k]] = position[k];
        }
    }

    @Override
    public void addTo(Simplifier simplifier) {
        long[] strides = new long[axes.length];
        for (int k = 0; k < axes.length; k++) {
            strides[k] = sourceShape.stride(axes[k]);
        }
        simplifier.add(Strided.of(0, shape.toArray(), strides));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Permuted permuted && shape.equals(permuted.shape) && Arrays.equals(axes, permuted.axes);
    }

    @Override
    public int hashCode() {
        return 31 * Long.hashCode(shape.size()) + Arrays.hashCode(axes);
    }

    @Override
    public String toString() {
        return "permute(" + Arrays.toString(axes) + ")";
    }
}
