package dev.weft.views;

import dev.weft.views.index.FlatStep;
import dev.weft.views.index.RowMajor;
import dev.weft.views.index.Simplifier;
import dev.weft.views.index.Xored;

/** Row-major indices with one field of bits xored into another, over a source of rank 1. */
record Swizzled(Shape shape, int bits, int base, int shift, Shape sourceShape) implements FlatStep {
    /** The size, rounded up to a whole block, must still fit a long. */
    private static final int MOST_BITS = 62;

    static Swizzled of(Shape shape, int bits, int base, int shift) {
        long distance = Math.abs((long) shift);
        if (bits < 0 || base < 0) {
            throw new IllegalArgumentException("neither bits nor base may be negative");
        }
        if (distance < bits) {
            throw new IllegalArgumentException("two fields of " + bits + " bits overlap at a shift of " + shift);
        }
        if (distance + base + bits > MOST_BITS || shape.size() > 1L << MOST_BITS) {
            throw new IllegalArgumentException("it is past the limit of " + MOST_BITS + " bits");
        }
        Swizzled tight = new Swizzled(shape, bits, base, shift, shape);
        long block = tight.used() == 0 ? 1 : 1L << (tight.changed() + tight.used());
        return new Swizzled(shape, bits, base, shift, Shape.of(Math.ceilDiv(shape.size(), block) * block));
    }

    /** The lowest bit of the field that is read. */
    private int control() {
        return base + Math.max(shift, 0);
    }

    /** The lowest bit of the field that changes. */
    private int changed() {
        return base - Math.min(shift, 0);
    }

    /** How many bits of the field that is read are set in any index. */
    private int used() {
        int indexBits = Long.SIZE - Long.numberOfLeadingZeros(Math.max(shape.size() - 1, 0));
        return Math.clamp(indexBits - control(), 0, bits);
    }

    @Override
    public void toSource(long[] position, long[] source) {
        long index = RowMajor.index(shape, position);
        long field = (index >> control()) & ((1L << bits) - 1);
        source[0] = index ^ (field << changed());
    }

    @Override
    public void addTo(Simplifier simplifier) {
        for (int bit = 0; bit < used(); bit++) {
            simplifier.add(new Xored(sourceShape.size(), control() + bit, changed() + bit));
        }
    }

    @Override
    public String toString() {
        return "swizzled(" + shape + ", " + bits + ", " + base + ", " + shift + ")";
    }
}
