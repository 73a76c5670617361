package dev.weft.views.algebra;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.Viewable;

/**
 * A part of a {@link NestedLayout}, such as one tile.
 *
 * @param layout the modes that were kept
 * @param offset what is added to each of their offsets
 */
public record Section(NestedLayout layout, long offset) {
    /**
     * Makes a section.
     *
     * @throws IllegalArgumentException if the offset is negative, or its sum with the cosize is past {@code long}
     */
    public Section {
        if (offset < 0 || offset + layout.cosize() < 0) {
            throw new IllegalArgumentException(
                    "offset " + offset + " puts " + Failures.text(layout) + " outside the range from 0 to 2^63 - 1");
        }
    }

    /** Returns this as one layout. Its source has rank 1, and it fits any longer view of rank 1 too. */
    public Layout asLayout() {
        return offset == 0
                ? layout
                : Layout.strided(Shape.of(layout.cosize()), new long[] {1}, offset)
                        .view(layout);
    }

    /**
     * Returns a tensor or a layout of any rank as seen through this. Offsets count its elements in row-major order.
     *
     * @throws IllegalArgumentException if it has too few elements
     */
    public <V extends Viewable<V>> V applyTo(V source) {
        long size = source.shape().size();
        long end = offset + layout.cosize();
        if (layout.size() > 0 && end > size) {
            throw new IllegalArgumentException("layout " + Failures.text(offset == 0 ? layout : this) + " needs " + end
                    + " elements, but " + source.describe() + " has " + size);
        }
        return (source.shape().rank() == 1 ? source : source.reshape(size)).view(asLayout());
    }

    /** Returns the offset and the layout, as in {@code 8 + (2,4):(8,1)}. */
    @Override
    public String toString() {
        return offset + " + " + layout;
    }
}
