package dev.weft.views;

import dev.weft.views.index.Simplifier;
import dev.weft.views.index.Step;
import dev.weft.views.index.Strided;
import java.util.Arrays;

/** The axes of a grid of tiles, then those of a tile. {@code whole} is the source, padded to whole tiles. */
record Tiled(Padded whole, Shape shape) implements Step {
    static Tiled of(Shape source, long[] sizes, Number fill) {
        int rank = source.rank();
        if (sizes.length != rank) {
            throw new IllegalArgumentException("rank " + rank + " needs as many tile sizes, not " + sizes.length);
        }
        long[][] widths = new long[rank][];
        long[] extents = new long[2 * rank];
        for (int axis = 0; axis < rank; axis++) {
            if (sizes[axis] < 1) {
                throw new IllegalArgumentException("the tile size " + sizes[axis] + " is not positive");
            }
            widths[axis] = new long[] {0, Math.floorMod(-source.extent(axis), sizes[axis])};
            extents[axis] = Math.ceilDiv(source.extent(axis), sizes[axis]);
            extents[rank + axis] = sizes[axis];
        }
        return new Tiled(Padded.of(source, widths, PadMode.CONSTANT, fill), new Shape(extents));
    }

    @Override
    public Shape sourceShape() {
        return whole.sourceShape();
    }

    @Override
    public void toSource(long[] position, long[] source) {
        for (int axis = 0; axis < sourceShape().rank(); axis++) {
            source[axis] = coordinate(position, axis);
        }
    }

    @Override
    public boolean masks() {
        return shape().size() > sourceShape().size();
    }

    @Override
    public boolean isInBounds(long[] position) {
        boolean inside = shape.contains(position);
        for (int axis = 0; inside && axis < sourceShape().rank(); axis++) {
            inside = coordinate(position, axis) < sourceShape().extent(axis);
        }
        return inside;
    }

    private long coordinate(long[] position, int axis) {
        int inTile = sourceShape().rank() + axis;
        return position[axis] * shape.extent(inTile) + position[inTile];
    }

    @Override
    public Number fillAt(long[] position) {
        return whole.fill();
    }

    @Override
    public void addTo(Simplifier simplifier) {
        whole.addTo(simplifier);
        long[] from = whole.shape().strides();
        long[] strides = new long[shape.rank()];
        for (int axis = 0; axis < from.length; axis++) {
            strides[axis] = from[axis] * shape.extent(from.length + axis);
            strides[from.length + axis] = from[axis];
        }
        simplifier.add(Strided.of(0, shape.toArray(), strides));
    }

    @Override
    public String toString() {
        long[] sizes = Arrays.copyOfRange(shape.toArray(), shape.rank() / 2, shape.rank());
        return "tiles(" + Arrays.toString(sizes) + ", " + whole.fill() + ")";
    }
}
