package dev.weft.views.algebra;

import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * An integer, or a tuple of such: {@code 4}, {@code (4)} and {@code (4,(2,2))} are three. They are the extents, the
 * strides and the coordinates of a {@link NestedLayout}. Order is row-major, so the last entry runs fastest.
 *
 * <p>Tuples are immutable values, nested at most 64 deep, with at most 2^20 entries at all depths together. An index or
 * a coordinate outside its extents throws {@link IndexOutOfBoundsException}. Any other misfit, and a result past {@code
 * long}, throws {@link IllegalArgumentException}.
 */
public final class IntTuple {
    /** Stands in a coordinate for a whole mode that a {@linkplain #slice slice} keeps. It prints as {@code _}. */
    public static final IntTuple FREE = new IntTuple(0, null, Bulk.NONE);

    private final long value;
    private final @Nullable List<IntTuple> entries;
    private final Bulk bulk;

    private IntTuple(long value, @Nullable List<IntTuple> entries, Bulk bulk) {
        this.value = value;
        this.entries = entries;
        this.bulk = bulk;
    }

    /** Returns the bare integer, which is not the tuple of one entry. */
    public static IntTuple of(long value) {
        return new IntTuple(value, null, Bulk.NONE);
    }

    /** Returns the tuple of these integers. */
    public static IntTuple tuple(long... values) {
        return tuple(Arrays.stream(values).mapToObj(IntTuple::of).toList());
    }

    /** Returns the tuple of these entries. */
    public static IntTuple tuple(IntTuple first, IntTuple... others) {
        IntTuple[] entries = new IntTuple[others.length + 1];
        entries[0] = first;
        System.arraycopy(others, 0, entries, 1, others.length);
        return tuple(Arrays.asList(entries));
    }

    /** Returns the tuple of these entries. */
    public static IntTuple tuple(List<IntTuple> entries) {
        List<IntTuple> kept = List.copyOf(entries);
        return new IntTuple(0, kept, Bulk.around(kept, IntTuple::bulk));
    }

    /**
     * Reads a text such as {@code (4,(2,2))}. It may hold white space, a comma after the last entry, CUTLASS's {@code
     * _4} for 4, and {@code _} or {@code None} for {@link #FREE}.
     *
     * @throws IllegalArgumentException with the place, if the text is anything else
     */
    public static IntTuple parse(String text) {
        return Parser.tuple(text);
    }

    /** Returns whether this is a tuple, and not an integer or {@link #FREE}. */
    public boolean isTuple() {
        return entries != null;
    }

    @SuppressWarnings("ReferenceEquality") // There is only one.
    boolean isFree() {
        return this == FREE;
    }

    /**
     * Returns the integer that this is.
     *
     * @throws IllegalArgumentException if this is a tuple or {@link #FREE}
     */
    public long value() {
        if (isTuple() || isFree()) {
            throw new IllegalArgumentException(Failures.text(this) + " is not an integer");
        }
        return value;
    }

    /** Returns the top-level entries. An integer is its own only entry. */
    public List<IntTuple> entries() {
        return entries == null ? List.of(this) : entries;
    }

    /** Returns the number of {@linkplain #entries entries}. */
    public int rank() {
        return entries == null ? 1 : entries.size();
    }

    /**
     * Returns one of the {@linkplain #entries entries}. A negative index counts from the last.
     *
     * @throws IndexOutOfBoundsException unless {@code -rank() <= index < rank()}
     */
    public IntTuple get(int index) {
        return entries().get(checkEntry(index));
    }

    /** The index counted from the first entry. */
    int checkEntry(int index) {
        if (index < -rank() || index >= rank()) {
            throw new IndexOutOfBoundsException(
                    "entry " + index + " is outside " + Failures.text(this) + " of rank " + rank());
        }
        return index < 0 ? index + rank() : index;
    }

    /** Returns how deep tuples nest: 0 for an integer, and 1 for a tuple of integers. */
    public int depth() {
        return bulk.depth();
    }

    Bulk bulk() {
        return bulk;
    }

    /**
     * Returns all the integers, from left to right, in a new array.
     *
     * @throws IllegalArgumentException if any entry is {@link #FREE}
     */
    public long[] toArray() {
        LongStream.Builder values = LongStream.builder();
        forEach(values);
        return values.build().toArray();
    }

    private void forEach(LongConsumer action) {
        if (entries == null) {
            action.accept(value());
        } else {
            entries.forEach(entry -> entry.forEach(action));
        }
    }

    /**
     * Returns the tuple of all the integers, with no nesting.
     *
     * @throws IllegalArgumentException if any entry is {@link #FREE}
     */
    public IntTuple flatten() {
        return tuple(toArray());
    }

    /** Returns whether the two are nested alike, whatever their integers. */
    public boolean isCongruent(IntTuple other) {
        if (entries == null || other.entries == null) {
            return isTuple() == other.isTuple();
        }
        boolean alike = entries.size() == other.entries.size();
        for (int k = 0; alike && k < entries.size(); k++) {
            alike = entries.get(k).isCongruent(other.entries.get(k));
        }
        return alike;
    }

    /** Returns the product of all the integers, which is 1 if there are none. */
    public long product() {
        return Failures.guard("product", this, () -> Tuples.product(this));
    }

    /** Returns the sum of the products of this tuple's integers with those of a congruent one. */
    public long innerProduct(IntTuple other) {
        return Failures.guard("innerProduct", other, this, () -> Tuples.innerProduct(this, other));
    }

    /**
     * Multiplies each integer by its counterpart, or by the product of a tuple in that place: {@code (2,3)} scaled by
     * {@code (4,(2,5))} is {@code (8,30)}. The factors must have a tuple of the same rank wherever this has one.
     */
    public IntTuple scale(IntTuple factors) {
        return Failures.guard("scale", factors, this, () -> Tuples.scale(this, factors));
    }

    /**
     * Divides extents. An integer divides a tuple from its last entry on, so {@code (4,6)} by 12 is {@code (2,1)}. A
     * tuple divides a tuple of its rank entry by entry, and an integer by its product. Of two integers that meet, one
     * must divide the other, and the quotient is rounded up.
     */
    public IntTuple shapeDivide(IntTuple divisor) {
        return Failures.guard("shapeDivide", divisor, this, () -> Tuples.shapeDivide(this, divisor));
    }

    /** Replaces each integer by the product of those after it, which gives the row-major strides of these extents. */
    public IntTuple suffixProduct() {
        return Failures.guard("suffixProduct", this, () -> Tuples.suffixProduct(this, 1));
    }

    /**
     * Returns the coordinate, congruent with these extents, that has this row-major index.
     *
     * @throws IndexOutOfBoundsException unless {@code 0 <= index < product()}
     */
    public IntTuple coordinateOf(long index) {
        return Failures.guard("coordinateOf", index, this, () -> Coordinates.of(index, this));
    }

    /**
     * Returns the row-major index of a coordinate in these extents. The coordinate may have any depth: an integer in
     * the place of a tuple is an index into that tuple.
     */
    public long indexOf(IntTuple coordinate) {
        return Failures.guard("indexOf", coordinate, this, () -> Coordinates.index(coordinate, this));
    }

    /**
     * Returns the coordinate in {@code target} that has the same index as a coordinate has in these extents. The two
     * must have the same product.
     */
    public IntTuple convertCoordinate(IntTuple coordinate, IntTuple target) {
        return Failures.guard(
                "convertCoordinate", coordinate, this, () -> Coordinates.convert(coordinate, this, target));
    }

    /**
     * Returns the tuple of the parts in whose place the coordinate is {@link #FREE}: {@code (4,(2,3))} sliced by {@code
     * (_,(0,_))} is {@code (4,3)}.
     */
    public IntTuple slice(IntTuple coordinate) {
        return Failures.guard("slice", coordinate, this, () -> Coordinates.freeParts(coordinate, this));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof IntTuple that)) {
            return false;
        }
        return entries == null
                ? that.entries == null && value == that.value && isFree() == that.isFree()
                : entries.equals(that.entries);
    }

    @Override
    public int hashCode() {
        return entries == null ? Long.hashCode(value) : entries.hashCode();
    }

    /** Returns the text that {@link #parse} reads, with no spaces. */
    @Override
    public String toString() {
        return appendTo(new StringBuilder()).toString();
    }

    private StringBuilder appendTo(StringBuilder text) {
        if (entries == null) {
            return isFree() ? text.append('_') : text.append(value);
        }
        text.append('(');
        for (int k = 0; k < entries.size(); k++) {
            entries.get(k).appendTo(k == 0 ? text : text.append(','));
        }
        return text.append(')');
    }
}
