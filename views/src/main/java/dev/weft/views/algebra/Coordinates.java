package dev.weft.views.algebra;

import java.util.ArrayList;
import java.util.List;

/** Between row-major indices and coordinates of any depth. */
final class Coordinates {
    private Coordinates() {}

    static IntTuple of(long index, IntTuple extents) {
        checkIndex(index, size(extents));
        if (!extents.isTuple()) {
            return IntTuple.of(index);
        }
        IntTuple[] entries = new IntTuple[extents.rank()];
        long rest = index;
        for (int k = entries.length - 1; k >= 0; k--) {
            long size = size(extents.get(k));
            entries[k] = of(rest % size, extents.get(k));
            rest /= size;
        }
        return IntTuple.tuple(List.of(entries));
    }

    static long index(IntTuple coordinate, IntTuple extents) {
        if (!coordinate.isTuple()) {
            return checkIndex(coordinate.value(), size(extents));
        }
        Tuples.checkSameRank(coordinate, extents);
        long index = 0;
        for (int k = 0; k < extents.rank(); k++) {
            long within = index(coordinate.get(k), extents.get(k));
            index = Math.addExact(Math.multiplyExact(index, size(extents.get(k))), within);
        }
        return index;
    }

    static IntTuple convert(IntTuple coordinate, IntTuple extents, IntTuple target) {
        if (size(target) != size(extents)) {
            throw new IllegalArgumentException(
                    "the target " + Failures.text(target) + " has size " + size(target) + ", not " + size(extents));
        }
        return of(index(coordinate, extents), target);
    }

    /** The parts of a tuple in whose place the coordinate is free. */
    static IntTuple freeParts(IntTuple coordinate, IntTuple tuple) {
        List<IntTuple> parts = new ArrayList<>();
        addFreeParts(coordinate, tuple, parts);
        return IntTuple.tuple(parts);
    }

    private static void addFreeParts(IntTuple coordinate, IntTuple tuple, List<IntTuple> parts) {
        if (coordinate.isFree()) {
            parts.add(tuple);
        } else if (coordinate.isTuple()) {
            Tuples.checkSameRank(coordinate, tuple);
            for (int k = 0; k < tuple.rank(); k++) {
                addFreeParts(coordinate.get(k), tuple.get(k), parts);
            }
        }
    }

    /** The offset of a coordinate, to which its free places add nothing. */
    static long fixedOffset(IntTuple coordinate, Modes layout) {
        if (!coordinate.isTuple()) {
            return coordinate.isFree() ? 0 : layout.flat().apply(checkIndex(coordinate.value(), layout.size()));
        }
        Tuples.checkSameRank(coordinate, layout.extents());
        long offset = 0;
        for (int k = 0; k < layout.rank(); k++) {
            offset += fixedOffset(coordinate.get(k), layout.mode(k));
        }
        return offset;
    }

    static long checkIndex(long index, long size) {
        if (index < 0 || index >= size) {
            throw new IndexOutOfBoundsException("index " + index + " is outside size " + size);
        }
        return index;
    }

    private static long size(IntTuple extents) {
        for (long extent : extents.toArray()) {
            if (extent < 0) {
                throw new IllegalArgumentException("extent " + extent + " is negative");
            }
        }
        return Tuples.product(extents);
    }
}
