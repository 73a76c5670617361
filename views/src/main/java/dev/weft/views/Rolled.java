package dev.weft.views;

import dev.weft.views.index.Remapped;
import dev.weft.views.index.Simplifier;
import dev.weft.views.index.Step;

/** The source, rotated along one axis. */
record Rolled(Shape shape, int axis, long shift) implements Step {
    static Rolled of(Shape source, int axis, long shift) {
        return new Rolled(source, source.axis(axis), Math.floorMod(shift, Math.max(source.extent(axis), 1)));
    }

    @Override
    public Shape sourceShape() {
        return shape;
    }

    @Override
    public void toSource(long[] position, long[] source) {
        System.arraycopy(position, 0, source, 0, shape.rank());
        source[axis] = Math.floorMod(position[axis] - shift, shape.extent(axis));
    }

    @Override
    public void addTo(Simplifier simplifier) {
        if (shift != 0) {
            // A roll is a wrapping pad that stops at the old extent.
            long extent = shape.extent(axis);
            simplifier.add(Remapped.of(shape, axis, new PaddedAxis(PadMode.WRAP, shift, extent, extent, 0L)));
        }
    }

    @Override
    public String toString() {
        return "roll(" + axis + ", " + shift + ")";
    }
}
