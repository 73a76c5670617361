package dev.weft.views;

import dev.weft.views.index.Patch;
import dev.weft.views.index.PatchStep;
import dev.weft.views.index.RowMajor;
import dev.weft.views.index.Simplifier;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The positions of the source, in row-major order, under another shape of the same size. */
record Reshaped(Shape sourceShape, Shape shape) implements PatchStep {
    static Reshaped of(Shape source, long[] requested) {
        long[] extents = requested.clone();
        int unknown = -1;
        for (int axis = 0; axis < extents.length; axis++) {
            if (extents[axis] == -1) {
                if (unknown >= 0) {
                    throw new IllegalArgumentException("only one extent may be -1");
                }
                unknown = axis;
                extents[axis] = 1;
            }
        }
        Shape known = new Shape(extents);
        if (unknown < 0) {
            if (known.size() != source.size()) {
                throw new IllegalArgumentException(
                        "the size would change from " + source.size() + " to " + known.size());
            }
            return new Reshaped(source, known);
        }
        if (known.size() == 0) {
            throw new IllegalArgumentException("-1 is ambiguous beside an extent of 0");
        }
        if (source.size() % known.size() != 0) {
            throw new IllegalArgumentException("size " + source.size() + " is no multiple of " + known.size());
        }
        return new Reshaped(source, known.with(unknown, source.size() / known.size()));
    }

    static Reshaped squeezed(Shape source, int[] axes) {
        long removed = source.axisSet(axes);
        for (int axis : axes) {
            if (source.extent(axis) != 1) {
                throw new IllegalArgumentException("axis " + axis + " has extent " + source.extent(axis) + ", not 1");
            }
        }
        long[] kept = IntStream.range(0, source.rank())
                .filter(axis -> (removed >>> axis & 1) == 0)
                .mapToLong(source::extent)
                .toArray();
        return new Reshaped(source, new Shape(kept));
    }

    static Reshaped unsqueezed(Shape source, int axis) {
        long[] extents = Arrays.copyOf(source.toArray(), source.rank() + 1);
        int added = new Shape(extents).axis(axis);
        System.arraycopy(extents, added, extents, added + 1, source.rank() - added);
        extents[added] = 1;
        return new Reshaped(source, new Shape(extents));
    }

    @Override
    public void toSource(long[] position, long[] source) {
        RowMajor.position(sourceShape, RowMajor.index(shape, position), source);
    }

    @Override
    public void addTo(Simplifier simplifier) {
        // Stages work on row-major indices, which a reshape keeps.
    }

    @Override
    public @Nullable Patch over(Patch inner) {
        return inner.isDense() ? Patch.of(shape, inner.origin(), shape.strides()) : null;
    }

    @Override
    public Patch alone() {
        return Patch.of(shape, 0, shape.strides());
    }

    @Override
    public String toString() {
        return "reshape(" + shape + ")";
    }
}
