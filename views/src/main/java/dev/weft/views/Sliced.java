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
            ranges += item.kind == Slice.Kind.RANGE ? 1 : 0;
            indices += item.kind == Slice.Kind.INDEX ? 1 : 0;
            ellipses += item.kind == Slice.Kind.ELLIPSIS ? 1 : 0;
        }
        int whole = source.rank() - ranges - indices;
        if (ellipses > 1) {
            throw new IllegalArgumentException("there is more than one ellipsis");
        }
        if (whole < 0) {
            throw new IllegalArgumentException(ranges + indices + " indices are too many for rank " + source.rank());
        }
        Resolver resolver = new Resolver(source, items.length - indices - ellipses + whole);
        for (Slice item : items) {
            switch (item.kind) {
                case RANGE -> resolver.range(item);
                case INDEX -> resolver.index(item.start);
                case NEW_AXIS -> resolver.add(NEW_AXIS, 1, 0);
                case ELLIPSIS -> resolver.whole(whole);
            }
        }
        resolver.whole(ellipses == 0 ? whole : 0);
        return new Sliced(source, new Shape(resolver.extents), resolver.starts, resolver.axes, resolver.steps);
    }

    static Sliced along(Shape source, int axis, Slice item) {
        Slice[] items = new Slice[source.axis(axis) + 1];
        Arrays.fill(items, Slice.all());
        items[items.length - 1] = item;
        return of(source, items);
    }

    /** The indices that cut an axis into equal sections. */
    static long[] evenCuts(Shape source, int axis, int sections) {
        long extent = source.extent(axis);
        if (sections < 1 || extent % sections != 0) {
            throw new IllegalArgumentException("extent " + extent + " does not divide into " + sections + " sections");
        }
        long[] cuts = new long[sections - 1];
        Arrays.setAll(cuts, k -> (k + 1) * (extent / sections));
        return cuts;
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
                items.add(new Slice(Slice.Kind.RANGE, starts[axis++], stop < 0 ? Slice.OPEN : stop, steps[k++])
                        .toString());
            } else {
                items.add(Long.toString(starts[axis++]));
            }
        }
        return items.toString();
    }

    /** Walks the axes of the source and of the result together, an item at a time. */
    private static final class Resolver {
        private final Shape source;
        final long[] starts;
        final long[] extents;
        final int[] axes;
        final long[] steps;
        private int axis;
        private int rank;

        Resolver(Shape source, int resultRank) {
            this.source = source;
            starts = new long[source.rank()];
            extents = new long[resultRank];
            axes = new int[resultRank];
            steps = new long[resultRank];
        }

        void index(long index) {
            starts[axis] = source.index(axis, index);
            axis++;
        }

        void range(Slice item) {
            long extent = source.extent(axis);
            long first = item.step > 0 ? 0 : extent - 1;
            long end = item.step > 0 ? extent : -1;
            long lowest = item.step > 0 ? 0 : -1;
            long start = item.start == Slice.OPEN ? first : clamp(item.start, extent, lowest);
            long stop = item.stop == Slice.OPEN ? end : clamp(item.stop, extent, lowest);
            long distance = item.step > 0 ? stop - start : start - stop;
            long pace = Math.abs(item.step);
            long count = distance <= 0 ? 0 : pace == 1 ? distance : (distance - 1) / pace + 1;
            starts[axis] = count == 0 ? 0 : start;
            add(axis++, count, count > 1 ? item.step : 1);
        }

        void whole(int count) {
            for (int end = axis + count; axis < end; axis++) {
                add(axis, source.extent(axis), 1);
            }
        }

        void add(int along, long extent, long step) {
            axes[rank] = along;
            extents[rank] = extent;
            steps[rank++] = step;
        }

        /** A bound lies from 0 to the extent or, for a range that runs backward, one lower. */
        private static long clamp(long bound, long extent, long lowest) {
            long index = bound < 0 ? bound + extent : bound;
            return index < lowest ? lowest : index > lowest + extent ? lowest + extent : index;
        }
    }
}
