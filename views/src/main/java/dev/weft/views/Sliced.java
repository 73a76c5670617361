package dev.weft.views;

import dev.weft.views.index.Simplifier;
import dev.weft.views.index.Step;
import dev.weft.views.index.Strided;
import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** NumPy's basic indexing, resolved against a shape. */
final class Sliced implements Step {
    private static final int NEW_AXIS = -1;

    private final Shape sourceShape;
    private final Shape shape;
    /** For each axis of the source, where position 0 lies. */
    private final long[] starts;
    /** For each axis, the source axis that it runs along. */
    private final int[] axes;

    private final long[] steps;

    private Sliced(Shape sourceShape, Shape shape, long[] starts, int[] axes, long[] steps) {
        this.sourceShape = sourceShape;
        this.shape = shape;
        this.starts = starts;
        this.axes = axes;
        this.steps = steps;
    }

    static Sliced of(Shape source, Slice[] items) {
        int ranges = 0;
        int indices = 0;
        int ellipses = 0;
        for (Slice item : items) {
            ranges += item.role == Slice.Role.RANGE ? 1 : 0;
            indices += item.role == Slice.Role.INDEX ? 1 : 0;
            ellipses += item.role == Slice.Role.ELLIPSIS ? 1 : 0;
        }
        int whole = source.rank() - ranges - indices;
        if (ellipses > 1) {
            throw new IllegalArgumentException("there is more than one ellipsis");
        }
        if (whole < 0) {
            throw new IllegalArgumentException(ranges + indices + " indices are too many for rank " + source.rank());
        }
        int rank = items.length - indices - ellipses + whole;
        long[] starts = new long[source.rank()];
        long[] extents = new long[rank];
        int[] axes = new int[rank];
        long[] steps = new long[rank];
        // Axis k of the result and this axis of the source move on together. A last ellipsis is implied.
        for (int next = 0, axis = 0, k = 0; k < rank || axis < starts.length; next++) {
            Slice item = next < items.length ? items[next] : Slice.ellipsis();
            if (item.role == Slice.Role.RANGE) {
                long start = item.start(source.extent(axis));
                extents[k] = item.count(start, source.extent(axis));
                starts[axis] = extents[k] == 0 ? 0 : start;
                steps[k] = extents[k] > 1 ? item.step : 1;
                axes[k++] = axis++;
            } else if (item.role == Slice.Role.INDEX) {
                starts[axis] = source.index(axis, item.start);
                axis++;
            } else if (item.role == Slice.Role.NEW_AXIS) {
                extents[k] = 1;
                axes[k++] = NEW_AXIS;
            } else {
                for (int end = axis + whole; axis < end; axis++) {
                    extents[k] = source.extent(axis);
                    steps[k] = 1;
                    axes[k++] = axis;
                }
            }
        }
        return new Sliced(source, new Shape(extents), starts, axes, steps);
    }

    static Sliced along(Shape source, int axis, Slice item) {
        Slice[] items = new Slice[source.axis(axis) + 1];
        Arrays.fill(items, Slice.all());
        items[items.length - 1] = item;
        return of(source, items);
    }

    static Sliced narrowed(Shape source, int axis, long start, long length) {
        long extent = source.extent(axis);
        if (start < 0 || length < 0 || length > extent - start) {
            throw new IndexOutOfBoundsException("a length of " + length + " from index " + start + " is outside axis "
                    + source.axis(axis) + " of extent " + extent);
        }
        return along(source, axis, Slice.range(start, start + length));
    }

    /** One of the equal sections of an axis. */
    static Sliced evenSection(Shape source, int axis, int sections, int section) {
        long extent = source.extent(axis);
        if (sections < 1 || extent % sections != 0) {
            throw new IllegalArgumentException("extent " + extent + " does not divide into " + sections + " sections");
        }
        return narrowed(source, axis, section * (extent / sections), extent / sections);
    }

    /** One of the sections of an axis that is cut before each of these indices. */
    static Sliced section(Shape source, int axis, long[] cuts, int section) {
        long start = section == 0 ? 0 : cuts[section - 1];
        return along(source, axis, Slice.range(start, section == cuts.length ? Long.MAX_VALUE : cuts[section]));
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
        System.arraycopy(starts, 0, source, 0, starts.length);
        for (int k = 0; k < axes.length; k++) {
            if (axes[k] != NEW_AXIS) {
                source[axes[k]] += position[k] * steps[k];
            }
        }
    }

    @Override
    public void addTo(Simplifier simplifier) {
        long[] from = sourceShape.strides();
        long offset = 0;
        for (int axis = 0; axis < from.length; axis++) {
            offset += starts[axis] * from[axis];
        }
        long[] strides = new long[axes.length];
        for (int k = 0; k < axes.length; k++) {
            strides[k] = axes[k] == NEW_AXIS ? 0 : steps[k] * from[axes[k]];
        }
        simplifier.add(Strided.of(offset, shape.toArray(), strides));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Sliced sliced
                && sourceShape.equals(sliced.sourceShape)
                && shape.equals(sliced.shape)
                && Arrays.equals(starts, sliced.starts)
                && Arrays.equals(axes, sliced.axes)
                && Arrays.equals(steps, sliced.steps);
    }

    @Override
    public int hashCode() {
        return 31 * (31 * shape.hashCode() + Arrays.hashCode(starts)) + Arrays.hashCode(steps);
    }

    @Override
    public String toString() {
        StringJoiner items = new StringJoiner(", ", "slice(", ")");
        for (int k = 0, axis = 0; k < axes.length || axis < starts.length; ) {
            if (k < axes.length && axes[k] == NEW_AXIS) {
                items.add("None");
                k++;
            } else if (k < axes.length && axes[k] == axis) {
                long stop = starts[axis] + (shape.extent(k) - 1) * steps[k] + Long.signum(steps[k]);
                items.add(new Slice(Slice.Role.RANGE, starts[axis++], stop < 0 ? Slice.OPEN : stop, steps[k++])
                        .toString());
            } else {
                items.add(Long.toString(starts[axis++]));
            }
        }
        return items.toString();
    }
}
