package dev.weft.examples;

import dev.weft.views.Layout;
import dev.weft.views.Shape;

/** A matrix whose row {@code r} is rotated left by {@code r * shift} places, as Cannon's product of matrices needs it. */
public record Skewed(Shape shape, long shift) implements Layout {
    public Skewed {
        if (shape.rank() != 2 || shift < 0) {
            throw new IllegalArgumentException(
                    "expected a matrix and a shift of 0 or more, not " + shape + " and " + shift);
        }
    }

    @Override
    public Shape sourceShape() {
        return shape;
    }

    @Override
    public void toSource(long[] position, long[] source) {
        source[0] = position[0];
        source[1] = column(position);
    }

    /** A row is two runs, which Weft then copies whole. */
    @Override
    public long runLength(long[] position, int axis) {
        return axis == 1 ? shape.extent(1) - column(position) : 1;
    }

    @Override
    public boolean isOneToOne() {
        return true;
    }

    private long column(long[] position) {
        return (position[1] + position[0] * shift) % shape.extent(1);
    }
}
