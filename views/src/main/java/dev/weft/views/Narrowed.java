package dev.weft.views;

import dev.weft.views.index.Patch;
import dev.weft.views.index.PatchStep;
import dev.weft.views.index.Simplifier;
import dev.weft.views.index.Strided;
import org.jspecify.annotations.Nullable;

/**
 * A range of one axis or, if the shape lacks that axis, one index of it. It equals the {@link Sliced} that says the same.
 * Loops make one for each sample, so it holds no array.
 */
record Narrowed(Shape sourceShape, Shape shape, int axis, long start) implements PatchStep {
    static Narrowed of(Shape source, int axis, long start, long length) {
        int along = source.axis(axis);
        long extent = source.extent(along);
        if (start < 0 || length < 0 || length > extent - start) {
            throw new IndexOutOfBoundsException("a length of " + length + " from index " + start + " is outside axis "
                    + along + " of extent " + extent);
        }
        return new Narrowed(source, source.with(along, length), along, length == 0 ? 0 : start);
    }

    static Narrowed selected(Shape source, int axis, long index) {
        int along = source.axis(axis);
        return new Narrowed(source, source.without(along), along, source.index(along, index));
    }

    /** One of the equal sections of an axis. */
    static Narrowed evenSection(Shape source, int axis, int sections, int section) {
        long extent = source.extent(axis);
        if (sections < 1 || extent % sections != 0) {
            throw new IllegalArgumentException("extent " + extent + " does not divide into " + sections + " sections");
        }
        return of(source, axis, section * (extent / sections), extent / sections);
    }

    private boolean selects() {
        return shape.rank() < sourceShape.rank();
    }

    Sliced asSlice() {
        return Sliced.along(
                sourceShape, axis, selects() ? Slice.at(start) : Slice.range(start, start + shape.extent(axis)));
    }

    @Override
    public void toSource(long[] position, long[] source) {
        for (int k = 0; k < shape.rank(); k++) {
            source[k >= axis && selects() ? k + 1 : k] = position[k];
        }
        source[axis] = selects() ? start : start + position[axis];
    }

    @Override
    public void addTo(Simplifier simplifier) {
        if (axis == 0) {
            // Whole rows follow each other.
            long row = sourceShape.size() / sourceShape.extent(0);
            simplifier.add(Strided.of(start * row, new long[] {shape.size()}, new long[] {1}));
        } else {
            asSlice().addTo(simplifier);
        }
    }

    @Override
    public @Nullable Patch over(Patch inner) {
        if (inner.fill() == null && (axis == 0 || !selects())) {
            return inner.moved(shape, inner.origin() + start * inner.stride(axis));
        }
        return axis == 0 && selects() ? inner.at(start, shape) : asSlice().over(inner);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Narrowed that)) {
            return other instanceof Sliced && asSlice().equals(other);
        }
        // The shapes tell the axis of a range, unless that is whole and so changes nothing.
        return start == that.start
                && shape.equals(that.shape)
                && sourceShape.equals(that.sourceShape)
                && (axis == that.axis || !selects());
    }

    @Override
    public int hashCode() {
        return Sliced.hash(shape, start);
    }

    @Override
    public String toString() {
        return asSlice().toString();
    }
}
