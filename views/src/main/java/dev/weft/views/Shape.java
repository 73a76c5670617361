package dev.weft.views;

import dev.weft.views.index.Limits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The extents of a view, one for each axis. Rank 0 and extents of 0 are ordinary. Shapes are immutable values. */
public final class Shape {
    private final long[] extents;
    private final long size;

    /** Kept since a loop over the samples of a batch asks for it on each turn. Racy but safe: it is immutable. */
    private @Nullable Shape withoutFirst;

    private Shape(long[] extents, long size) {
        this.extents = extents;
        this.size = size;
    }

    /** Keeps the array. */
    Shape(long[] extents) {
        if (extents.length > Limits.MAX_RANK) {
            throw new IllegalArgumentException("rank " + extents.length + " is past the limit of " + Limits.MAX_RANK);
        }
        this.extents = extents;
        long product = 1;
        boolean empty = false;
        for (long extent : extents) {
            if (extent < 0) {
                throw new IllegalArgumentException("shape " + this + " has the negative extent " + extent);
            }
            // Zeros are left out of the product, so that the strides of an empty shape fit a long too.
            long factor = Math.max(extent, 1);
            if (Math.multiplyHigh(product, factor) != 0 || product * factor < 0) {
                throw new IllegalArgumentException("the size of shape " + this + " is past the limit of 2^63 - 1");
            }
            product *= factor;
            empty |= extent == 0;
        }
        this.size = empty ? 0 : product;
    }

    /**
     * Returns the shape with these extents.
     *
     * @throws IllegalArgumentException if an extent is negative, there are more than 64, or their product is past
     *     {@code long}
     */
    public static Shape of(long... extents) {
        return new Shape(extents.clone());
    }

    /** Returns the number of axes. */
    public int rank() {
        return extents.length;
    }

    /**
     * Returns the extent of an axis. A negative axis counts from the last.
     *
     * @throws IllegalArgumentException if there is no such axis
     */
    public long extent(int axis) {
        return extents[axis(axis)];
    }

    /** Returns the number of positions: the product of the extents. */
    public long size() {
        return size;
    }

    /** Returns whether the position has this rank and lies inside every extent. */
    public boolean contains(long... position) {
        if (position.length != extents.length) {
            return false;
        }
        for (int axis = 0; axis < extents.length; axis++) {
            if (position[axis] < 0 || position[axis] >= extents[axis]) {
                return false;
            }
        }
        return true;
    }

    /** Returns the extents in a new array. */
    public long[] toArray() {
        return extents.clone();
    }

    /** The axis counted from the first. */
    int axis(int axis) {
        if (axis < -extents.length || axis >= extents.length) {
            throw new IllegalArgumentException("axis " + axis + " is outside rank " + extents.length);
        }
        return axis < 0 ? axis + extents.length : axis;
    }

    /** The axes as the bits of a set. */
    long axisSet(int[] axes) {
        long set = 0;
        for (int axis : axes) {
            long bit = 1L << axis(axis);
            if ((set & bit) != 0) {
                throw new IllegalArgumentException("axis " + axis(axis) + " is named twice");
            }
            set |= bit;
        }
        return set;
    }

    /** The index counted from the start of its axis. */
    long index(int axis, long index) {
        long extent = extents[axis];
        if (index < -extent || index >= extent) {
            throw new IndexOutOfBoundsException("index " + index + " is outside axis " + axis + " of extent " + extent);
        }
        return index < 0 ? index + extent : index;
    }

    /** The distance in row-major order between neighbours along an axis. */
    long stride(int axis) {
        long stride = 1;
        for (int later = axis + 1; later < extents.length; later++) {
            stride *= extents[later];
        }
        return stride;
    }

    long[] strides() {
        long[] strides = new long[extents.length];
        long stride = 1;
        for (int axis = extents.length - 1; axis >= 0; axis--) {
            strides[axis] = stride;
            stride *= extents[axis];
        }
        return strides;
    }

    Shape without(int axis) {
        Shape known = axis == 0 ? withoutFirst : null;
        if (known == null) {
            long[] kept = new long[extents.length - 1];
            for (int k = 0; k < kept.length; k++) {
                kept[k] = extents[k < axis ? k : k + 1];
            }
            known = new Shape(kept);
            if (axis == 0) {
                withoutFirst = known;
            }
        }
        return known;
    }

    Shape with(int axis, long extent) {
        if (extents.length == 1 && extent >= 0) {
            return new Shape(new long[] {extent}, extent);
        }
        // For so few extents, a loop is over before a clone has started.
        long[] changed = new long[extents.length];
        for (int k = 0; k < changed.length; k++) {
            changed[k] = k == axis ? extent : extents[k];
        }
        return new Shape(changed);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (this == other) {
            return true;
        }
        if (!(other instanceof Shape shape) || shape.extents.length != extents.length) {
            return false;
        }
        // Shapes are short and compared on every copy, and this loop starts sooner than Arrays.equals.
        for (int axis = 0; axis < extents.length; axis++) {
            if (extents[axis] != shape.extents[axis]) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(extents);
    }

    /** Returns the extents as in {@code [4, 5]}. */
    @Override
    public String toString() {
        return Arrays.toString(extents);
    }
}
