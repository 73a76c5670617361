package dev.weft.views.index;

/** A map from the row-major indices of a view to those of its source. */
public sealed interface Stage permits Radix, Opaque {
    /** The source index, or {@link AxisMap#MASKED}. */
    long apply(long index);

    /** What a masked index reads as. */
    Number fillAt(long index);

    /** Maps {@code count} indices that lie {@code stride} apart, and appends the result to {@code out}. */
    void follow(long start, long stride, int count, Runs out);
}
