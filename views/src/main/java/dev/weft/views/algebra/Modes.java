package dev.weft.views.algebra;

import dev.weft.views.Shape;
import dev.weft.views.index.Aliasing;
import dev.weft.views.index.FlatStep;
import dev.weft.views.index.Limits;
import dev.weft.views.index.RowMajor;
import dev.weft.views.index.Simplifier;
import dev.weft.views.index.Strided;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The one implementation of {@link NestedLayout}. The tuples say how its modes are grouped, and the map itself is the
 * simplifier's {@link Strided}. It is checked once, here, that its size and its offsets fit a {@code long}.
 */
final class Modes implements NestedLayout, FlatStep {
    static final String USE_FLIP = "; flip a view to reverse it";

    /** A layout of more integers than this is not worth remembering. */
    private static final int MOST_LIGHT = 64;

    private final IntTuple extents;
    private final IntTuple strides;
    private final Shape shape;
    private final Shape sourceShape;
    private final Strided flat;
    private final boolean light;
    /** Kept for loops over tiles. Racy but safe: the list is immutable, and any two results are equal. */
    private @Nullable List<NestedLayout> modes;

    Modes(IntTuple extents, IntTuple strides) {
        Tuples.checkCongruent(extents, strides);
        checkRanks(extents);
        long[] flatExtents = extents.toArray();
        long[] flatStrides = strides.toArray();
        long end = checkedEnd(flatExtents, flatStrides);
        this.extents = extents;
        this.strides = strides;
        this.shape =
                Shape.of(extents.entries().stream().mapToLong(Tuples::product).toArray());
        boolean empty = shape.size() == 0;
        this.sourceShape = Shape.of(empty ? 0 : end);
        this.flat = empty ? Strided.of(0, new long[0], new long[0]) : Strided.of(0, flatExtents, flatStrides);
        this.light = flatExtents.length <= MOST_LIGHT;
    }

    /** Each tuple is the shape of some mode. */
    private static void checkRanks(IntTuple extents) {
        if (extents.rank() > Limits.MAX_RANK) {
            throw new IllegalArgumentException("rank " + extents.rank() + " is past the limit of " + Limits.MAX_RANK);
        }
        if (extents.depth() > 1) {
            extents.entries().forEach(Modes::checkRanks);
        }
    }

    /** Extents of 0 are left out, so that every mode of an empty layout fits a long too. */
    private static long checkedEnd(long[] extents, long[] strides) {
        long size = 1;
        long end = 1;
        for (int k = 0; k < extents.length; k++) {
            if (extents[k] < 0) {
                throw new IllegalArgumentException("extent " + extents[k] + " is negative");
            }
            if (strides[k] < 0) {
                throw new IllegalArgumentException("stride " + strides[k] + " is negative" + USE_FLIP);
            }
            long extent = Math.max(extents[k], 1);
            size = Math.multiplyExact(size, extent);
            end = Math.addExact(end, Math.multiplyExact(extent - 1, strides[k]));
        }
        return end;
    }

    static Modes of(NestedLayout layout) {
        return (Modes) layout;
    }

    static Modes of(long extent, long stride) {
        return new Modes(IntTuple.of(extent), IntTuple.of(stride));
    }

    /** A mode for each digit. One digit or none gives bare integers. */
    static Modes of(Strided flat) {
        List<Modes> digits = IntStream.range(0, flat.digits())
                .mapToObj(digit -> of(flat.extent(digit), flat.stride(digit)))
                .toList();
        return digits.isEmpty() ? of(1, 0) : digits.size() == 1 ? digits.getFirst() : join(digits);
    }

    static Modes dense(IntTuple extents) {
        return new Modes(extents, Tuples.suffixProduct(extents, 1));
    }

    static Modes join(NestedLayout... modes) {
        return join(List.of(modes));
    }

    static Modes join(List<? extends NestedLayout> modes) {
        return new Modes(
                IntTuple.tuple(modes.stream().map(NestedLayout::extents).toList()),
                IntTuple.tuple(modes.stream().map(NestedLayout::strides).toList()));
    }

    /** The layout whose mode {@code k} is {@code function.apply(k)}, for each mode of this. */
    Modes mapModes(IntFunction<Modes> function) {
        return join(IntStream.range(0, rank()).mapToObj(function).toList());
    }

    /** Refuses a profile or a tiler that has more modes than this. */
    void checkHasModes(int count, Object holder) {
        if (count > rank()) {
            throw new IllegalArgumentException(Failures.text(holder) + " has " + count + " modes, but "
                    + Failures.text(this) + " has only " + rank());
        }
    }

    Modes scaled(long factor) {
        return new Modes(extents, Tuples.map(strides, stride -> Math.multiplyExact(stride, factor)));
    }

    /** The coalesced map. It means nothing if the size is 0. */
    Strided flat() {
        return flat;
    }

    /** A digit of the coalesced map. Its weight is how far the row-major index moves when the digit moves by one. */
    record WeightedDigit(long extent, long stride, long weight) {
        @Override
        public String toString() {
            return extent + ":" + stride;
        }
    }

    /** The digits, the slowest first. */
    List<WeightedDigit> digits() {
        WeightedDigit[] digits = new WeightedDigit[flat.digits()];
        long weight = 1;
        for (int k = digits.length - 1; k >= 0; k--) {
            digits[k] = new WeightedDigit(flat.extent(k), flat.stride(k), weight);
            weight *= flat.extent(k);
        }
        return List.of(digits);
    }

    List<WeightedDigit> digitsByStride() {
        return digits().stream()
                .sorted(Comparator.comparingLong(WeightedDigit::stride))
                .toList();
    }

    @Override
    public IntTuple extents() {
        return extents;
    }

    @Override
    public IntTuple strides() {
        return strides;
    }

    @Override
    public Modes mode(int index) {
        return of(modes().get(extents.checkEntry(index)));
    }

    @Override
    public List<NestedLayout> modes() {
        List<NestedLayout> known = modes;
        if (known == null) {
            known = IntStream.range(0, rank())
                    .<NestedLayout>mapToObj(k -> new Modes(extents.get(k), strides.get(k)))
                    .toList();
            modes = known;
        }
        return known;
    }

    @Override
    public Section tileAt(long index) {
        return Failures.guard("tileAt", index, this, () -> {
            long count = 1;
            for (int axis = 1; axis < rank(); axis++) {
                count *= shape.extent(axis);
            }
            // The first mode runs slowest, so the first indices of the whole are the starts of the tiles.
            return new Section(mode(0), flat.apply(Coordinates.checkIndex(index, count)));
        });
    }

    @Override
    public long offsetAt(long index) {
        return index >= 0 && index < size()
                ? flat.apply(index)
                : Failures.guard("offsetAt", index, this, () -> Coordinates.checkIndex(index, size()));
    }

    @Override
    public Shape shape() {
        return shape;
    }

    @Override
    public Shape sourceShape() {
        return sourceShape;
    }

    @Override
    public void toSource(long[] position, long[] source) {
        source[0] = flat.apply(RowMajor.index(shape, position));
    }

    @Override
    public void addTo(Simplifier simplifier) {
        simplifier.add(flat);
    }

    @Override
    public Aliasing aliasing() {
        return flat.isOneToOne() ? Aliasing.NONE : Aliasing.POSSIBLE;
    }

    @Override
    public boolean isLight() {
        return light;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Modes that && extents.equals(that.extents) && strides.equals(that.strides));
    }

    @Override
    public int hashCode() {
        return 31 * shape.hashCode() + flat.hashCode();
    }

    @Override
    public String toString() {
        return extents + ":" + strides;
    }
}
