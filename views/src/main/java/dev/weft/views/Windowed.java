package dev.weft.views;

import dev.weft.views.index.Aliasing;
import dev.weft.views.index.Arithmetic;
import dev.weft.views.index.Simplifier;
import dev.weft.views.index.Step;
import dev.weft.views.index.Strided;
import java.util.Arrays;

/** Sliding windows: {@code axis} counts them, and a new last axis runs inside one. */
record Windowed(Shape sourceShape, Shape shape, int axis, long step, long dilation) implements Step {
    static Windowed of(Shape source, int axis, long size, long step, long dilation) {
        long extent = source.extent(axis);
        if (size < 1 || step < 1 || dilation < 1) {
            throw new IllegalArgumentException("the size, the step and the dilation must be positive");
        }
        if (extent == 0 || size - 1 > (extent - 1) / dilation) {
            throw new IllegalArgumentException("a window of size " + size + " and dilation " + dilation
                    + " is longer than axis " + source.axis(axis) + " of extent " + extent);
        }
        long[] extents = Arrays.copyOf(source.toArray(), source.rank() + 1);
        extents[source.axis(axis)] = (extent - 1 - (size - 1) * dilation) / step + 1;
        extents[source.rank()] = size;
        return new Windowed(source, new Shape(extents), source.axis(axis), step, dilation);
    }

    @Override
    public void toSource(long[] position, long[] source) {
        System.arraycopy(position, 0, source, 0, sourceShape.rank());
        source[axis] = position[axis] * step + position[sourceShape.rank()] * dilation;
    }

    @Override
    public void addTo(Simplifier simplifier) {
        long[] strides = Arrays.copyOf(sourceShape.strides(), shape.rank());
        strides[sourceShape.rank()] = strides[axis] * dilation;
        strides[axis] *= step;
        simplifier.add(Strided.of(0, shape.toArray(), strides));
    }

    /** Two windows first share an element at the least common multiple of the step and the dilation. */
    @Override
    public Aliasing aliasing() {
        long gcd = Arithmetic.gcd(step, dilation);
        boolean shared = shape.size() > 0 && dilation / gcd < shape.extent(axis) && step / gcd < shape.extent(-1);
        return shared ? Aliasing.CERTAIN : Aliasing.NONE;
    }

    @Override
    public String toString() {
        return "windows(" + axis + ", " + shape.extent(-1) + ", " + step + ", " + dilation + ")";
    }
}
