package dev.weft.views;

import dev.weft.views.index.Patch;
import dev.weft.views.index.PatchStep;
import dev.weft.views.index.Simplifier;
import dev.weft.views.index.Strided;
import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** NumPy's basic indexing, resolved against a shape. */
final class Sliced implements PatchStep {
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
    public @Nullable Patch over(Patch inner) {
        if (inner.fill() != null) {
            return isCrop() ? inner.window(starts, shape) : null;
        }
        long origin = inner.origin();
        for (int axis = 0; axis < starts.length; axis++) {
            origin += starts[axis] * inner.stride(axis);
        }
        if (isCrop()) {
            return inner.moved(shape, origin);
        }
        long[] strides = new long[axes.length];
        for (int k = 0; k < axes.length; k++) {
            strides[k] = axes[k] == NEW_AXIS ? 0 : steps[k] * inner.stride(axes[k]);
        }
        return Patch.of(shape, origin, strides);
    }

    /** Whether each axis is a range of the same axis, with a step of 1. */
    private boolean isCrop() {
        for (int k = 0; k < axes.length; k++) {
            if (axes[k] != k || steps[k] != 1) {
                return false;
            }
        }
        return axes.length == starts.length;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (other instanceof Narrowed narrowed) {
            return equals(narrowed.asSlice());
        }
        return other instanceof Sliced sliced
                && sourceShape.equals(sliced.sourceShape)
                && shape.equals(sliced.shape)
                && Arrays.equals(starts, sliced.starts)
                && Arrays.equals(axes, sliced.axes)
                && Arrays.equals(steps, sliced.steps);
    }

    @Override
    public int hashCode() {
        // An axis that starts at 0 and has a step of 1 adds nothing, as in the hash of an equal Narrowed.
        long moves = 0;
        for (long start : starts) {
            moves = start == 0 ? moves : moves * 1021 + start;
        }
        for (int k = 0; k < steps.length; k++) {
            moves += (steps[k] - 1) * 61 * (k + 1);
        }
        return hash(shape, moves);
    }

    static int hash(Shape shape, long moves) {
        return 1021 * shape.hashCode() + Long.hashCode(moves);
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
