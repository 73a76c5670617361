package dev.weft.views.index;

import java.util.List;

/** A map along one axis, made of ranges that are each strided, constant or masked. */
public interface AxisMap {
    /** Stands for the source of a masked index. */
    long MASKED = -1;

    long extent();

    /** The index on the source's axis, or {@link #MASKED}. */
    long apply(long index);

    /** The first index of the range that holds this one. */
    long rangeStart(long index);

    /** The index after the last of that range. */
    long rangeEnd(long index);

    /** Indices that lie this far apart have the same source. A map that does not repeat gives its extent. */
    default long period() {
        return extent();
    }

    /** The entries of the tables that it holds. */
    default long entries() {
        return 0;
    }

    /** What a masked index reads as. */
    default Number fillAt(long index) {
        throw new IllegalArgumentException("index " + index + " is not masked");
    }

    /** What the masked ranges read as. It is empty if there are none. */
    default List<Number> fills() {
        return List.of();
    }
}
