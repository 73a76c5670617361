package dev.weft.views.index;

import dev.weft.views.Shape;

/**
 * One axis sent through a map. An index has three digits: the axes before it, the axis, and the axes after it. A stage
 * for each axis keeps the ranges apart, whose product is exponential in the rank.
 */
public record Remapped(long outer, AxisMap map, long sourceExtent, long inner) implements Radix {
    static final int MAPPED_DIGIT = 1;

    public static Remapped of(Shape source, int axis, AxisMap map) {
        long outer = 1;
        long inner = 1;
        for (int other = 0; other < source.rank(); other++) {
            outer *= other < axis ? source.extent(other) : 1;
            inner *= other > axis ? source.extent(other) : 1;
        }
        return new Remapped(outer, map, source.extent(axis), inner);
    }

    long sourceSize() {
        return outer * sourceExtent * inner;
    }

    @Override
    public int digits() {
        return 3;
    }

    @Override
    public long extent(int digit) {
        return digit == MAPPED_DIGIT ? map.extent() : digit == 0 ? outer : inner;
    }

    @Override
    public long rangeStart(int digit, long value) {
        return digit == MAPPED_DIGIT ? map.rangeStart(value) : 0;
    }

    @Override
    public long rangeEnd(int digit, long value) {
        return digit == MAPPED_DIGIT ? map.rangeEnd(value) : extent(digit);
    }

    @Override
    public long apply(long index) {
        long line = index / inner;
        long mapped = map.apply(line % map.extent());
        return mapped == AxisMap.MASKED
                ? mapped
                : (line / map.extent() * sourceExtent + mapped) * inner + index % inner;
    }

    @Override
    public Number fillAt(long index) {
        return map.fillAt(index / inner % map.extent());
    }
}
