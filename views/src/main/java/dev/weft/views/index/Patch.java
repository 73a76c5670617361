package dev.weft.views.index;

import dev.weft.views.Shape;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A view as one strided box, which may lie in a margin of one fill. Slices and constant pads keep this form, and work it
 * out in a few additions, so a view that is used once needs no {@link IndexMap}. Patches share arrays, and change none.
 */
public final class Patch {
    private final Shape shape;
    private final Shape inside;
    private final long origin;
    /** The last of these belong to the axes, so a patch without its first axis shares them. */
    private final long[] strides;

    private final long @Nullable [] before;
    private final @Nullable Number fill;

    private Patch(
            Shape shape, Shape inside, long origin, long[] strides, long @Nullable [] before, @Nullable Number fill) {
        this.shape = shape;
        this.inside = inside;
        this.origin = origin;
        this.strides = strides;
        this.before = before;
        this.fill = fill;
    }

    /** A patch with no margin. */
    public static Patch of(Shape shape, long origin, long[] strides) {
        return new Patch(shape, shape, origin, strides, null, null);
    }

    /** The strides of the last axes under other extents, from another element on. This has no margin. */
    public Patch moved(Shape changed, long first) {
        return of(changed, first, strides);
    }

    /** This patch inside a margin, from {@code start} of the larger shape on. Null if it has a margin of another fill. */
    public @Nullable Patch padded(Shape larger, long[] start, Number value) {
        if (fill == null) {
            return new Patch(larger, shape, origin, strides, start, value);
        }
        long[] sum = new long[shape.rank()];
        for (int axis = 0; axis < sum.length; axis++) {
            sum[axis] = start[axis] + before(axis);
        }
        return fill.equals(value) ? new Patch(larger, inside, origin, strides, sum, fill) : null;
    }

    /** The part with these extents from {@code start} on. It has a margin only if it reaches into this one. */
    public Patch window(long[] start, Shape extents) {
        long[] counts = new long[shape.rank()];
        long[] widths = new long[shape.rank()];
        long first = origin;
        for (int axis = 0; axis < counts.length; axis++) {
            long low = Math.max(start[axis], before(axis));
            long high = Math.min(start[axis] + extents.extent(axis), before(axis) + inside.extent(axis));
            if (low < high) {
                counts[axis] = high - low;
                widths[axis] = low - start[axis];
                first += (low - before(axis)) * stride(axis);
            }
        }
        Shape box = Shape.of(counts);
        return box.equals(extents) ? moved(extents, first) : new Patch(extents, box, first, strides, widths, fill);
    }

    /** The patch at an index of the first axis, or null if that lies in the margin. */
    public @Nullable Patch at(long index, Shape rest) {
        long within = index - before(0);
        if (within < 0 || within >= inside.extent(0)) {
            return null;
        }
        int rank = shape.rank();
        Shape box = Shape.of(Arrays.copyOfRange(inside.toArray(), 1, rank));
        long[] widths = before == null ? null : Arrays.copyOfRange(before, 1, rank);
        return new Patch(rest, box, origin + within * stride(0), strides, widths, fill);
    }

    public Shape shape() {
        return shape;
    }

    /** The extents of the box. */
    public Shape inside() {
        return inside;
    }

    /** The element at the box's first position. It means nothing if the box is empty. */
    public long origin() {
        return origin;
    }

    /** The elements between neighbours along an axis. It means nothing where the box has fewer than two. */
    public long stride(int axis) {
        return strides[strides.length - shape.rank() + axis];
    }

    /** The width of the margin before the box. */
    public long before(int axis) {
        return before == null ? 0 : before[axis];
    }

    /** What the margin reads as, or null if there is none. */
    public @Nullable Number fill() {
        return fill;
    }

    /** Whether there is no margin, and the elements follow each other in row-major order. */
    public boolean isDense() {
        return fill == null && isOneRun();
    }

    /** Whether the box is dense, and any margin lies on the first axis alone. */
    public boolean isOneRun() {
        long dense = 1;
        for (int axis = shape.rank() - 1; axis >= 0; axis--) {
            long extent = inside.extent(axis);
            if ((extent > 1 && stride(axis) != dense) || (axis > 0 && extent != shape.extent(axis))) {
                return false;
            }
            dense *= extent;
        }
        return true;
    }

    /** The row-major index of the box's first position. */
    public long runStart() {
        long index = 0;
        for (int axis = 0; before != null && axis < shape.rank(); axis++) {
            index = index * shape.extent(axis) + before[axis];
        }
        return index;
    }

    /** The lowest element of the box, or 0 if it is empty. */
    public long lowest() {
        long lowest = origin;
        for (int axis = 0; axis < shape.rank(); axis++) {
            lowest += (inside.extent(axis) - 1) * Math.min(stride(axis), 0);
        }
        return inside.size() == 0 ? 0 : lowest;
    }

    /** The highest element of the box, or -1 if it is empty. */
    public long highest() {
        long highest = origin;
        for (int axis = 0; axis < shape.rank(); axis++) {
            highest += (inside.extent(axis) - 1) * Math.max(stride(axis), 0);
        }
        return inside.size() == 0 ? -1 : highest;
    }

    /** Whether the two differ in their origins at most. */
    public boolean isArrangedLike(Patch other) {
        if (!shape.equals(other.shape) || !Objects.equals(fill, other.fill)) {
            return false;
        }
        return fill == null
                ? Arrays.equals(strides, other.strides) || hasAxesOf(other)
                : inside.equals(other.inside) && hasAxesOf(other);
    }

    private boolean hasAxesOf(Patch other) {
        for (int axis = 0; axis < shape.rank(); axis++) {
            if (stride(axis) != other.stride(axis) || before(axis) != other.before(axis)) {
                return false;
            }
        }
        return true;
    }

    /** The same for patches that are {@linkplain #isArrangedLike arranged alike}. */
    public int arrangementHash() {
        // The outer axes tell nearly all apart, and a loop over the rest would show in a small copy.
        int last = shape.rank() - 1;
        long hash = shape.size() * 1021 + inside.size();
        if (last >= 0) {
            hash = ((hash * 1021 + inside.extent(0)) * 1021 + stride(0)) * 31 + stride(last);
            hash = before == null ? hash : hash * 1021 + Arrays.hashCode(before);
        }
        return Long.hashCode(hash);
    }
}
