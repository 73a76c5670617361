package dev.weft.views;

import dev.weft.views.index.Aliasing;
import dev.weft.views.index.IndexTable;
import dev.weft.views.index.Remapped;
import dev.weft.views.index.Simplifier;
import dev.weft.views.index.Step;
import dev.weft.views.index.Strided;

/** The source at a list of indices along one axis. */
record Taken(Shape sourceShape, Shape shape, int axis, IndexTable indices) implements Step {
    static Taken of(Shape source, int axis, long[] indices) {
        int along = source.axis(axis);
        long[] resolved = new long[indices.length];
        for (int k = 0; k < resolved.length; k++) {
            resolved[k] = source.index(along, indices[k]);
        }
        return new Taken(source, source.with(along, resolved.length), along, new IndexTable(resolved));
    }

    @Override
    public void toSource(long[] position, long[] source) {
        System.arraycopy(position, 0, source, 0, shape.rank());
        source[axis] = indices.apply(position[axis]);
    }

    @Override
    public void addTo(Simplifier simplifier) {
        if (!indices.isEvenlySpaced()) {
            simplifier.add(Remapped.of(sourceShape, axis, indices));
            return;
        }
        long[] strides = sourceShape.strides();
        long offset = indices.apply(0) * strides[axis];
        strides[axis] *= indices.extent() > 1 ? indices.apply(1) - indices.apply(0) : 0;
        simplifier.add(Strided.of(offset, shape.toArray(), strides));
    }

    @Override
    public boolean isLight() {
        return false;
    }

    @Override
    public Aliasing aliasing() {
        return indices.isDistinct() ? Aliasing.NONE : Aliasing.POSSIBLE;
    }

    @Override
    public String toString() {
        return "take(" + axis + ", " + indices + ")";
    }
}
