package dev.weft.views.mesh;

import dev.weft.views.Shape;
import dev.weft.views.algebra.NestedLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A nested layout read as a pattern of ranks. Each top-level mode is an axis, and each offset is an index into a
 * <em>rank map</em>, the list of all ranks. Mesh layouts are immutable, and equal if they are written alike.
 *
 * <p>The <em>canonical form</em> of an axis is its coalesced layout: flat, with no extent of 1 and no neighbours that
 * could merge. An operation whose result would break the limits of {@link #of} throws as that does.
 */
public final class MeshLayout {
    private final NestedLayout nested;

    private MeshLayout(NestedLayout nested) {
        this.nested = nested;
    }

    /**
     * Returns the mesh layout with an axis for each top-level mode.
     *
     * @throws IllegalArgumentException if the layout is empty, or its size or its cosize is past 2^20
     */
    public static MeshLayout of(NestedLayout nested) {
        try {
            RankMap.checkSize(nested.size());
            RankMap.checkSize(nested.cosize());
        } catch (IllegalArgumentException e) {
            throw Text.refusal("mesh layout " + Text.abridge(nested), e);
        }
        return new MeshLayout(nested);
    }

    /**
     * Reads a text such as {@code (2,(2,2)):(8,(1,4))}, as {@link NestedLayout#parse} does.
     *
     * @throws IllegalArgumentException if the text is no layout, or breaks the limits
     */
    public static MeshLayout parse(String text) {
        return of(NestedLayout.parse(text));
    }

    /** Returns the layout that has the axes of all these, in order. */
    public static MeshLayout concatenate(List<MeshLayout> layouts) {
        return join(layouts.stream()
                .flatMap(layout -> layout.nested.modes().stream())
                .toList());
    }

    /** Returns the extents and the strides as an ordinary layout. */
    public NestedLayout asLayout() {
        return nested;
    }

    /** Returns the number of ranks along each axis. */
    public Shape shape() {
        return nested.shape();
    }

    /** Returns the number of ranks, with any repeats. */
    public int size() {
        return (int) nested.size();
    }

    /**
     * Returns a layout of one of the axes alone, in canonical form. A negative index counts from the last.
     *
     * @throws IndexOutOfBoundsException if there is no such axis
     */
    public MeshLayout axis(int index) {
        return of(nested.mode(index)).collapse();
    }

    /** Returns this with each axis in canonical form. Layouts with the same axes and ranks then are equal. */
    public MeshLayout canonical() {
        return join(nested.modes().stream().map(NestedLayout::coalesce).toList());
    }

    /** Returns the same ranks in the same order, on the fewest axes that each have a single stride. */
    public MeshLayout coalesce() {
        return join(digits());
    }

    /** Returns a layout of one axis, in which the axes of this are nested as they are. */
    public MeshLayout nest() {
        return join(List.of(nested));
    }

    /** Returns a layout of one axis in canonical form, with the same ranks in the same order. */
    public MeshLayout collapse() {
        return join(List.of(nested.coalesce()));
    }

    /**
     * Returns the layout that has the axes of {@code outer}, whose offsets pick from {@link #ranksFromZero}.
     *
     * @throws IllegalArgumentException where {@link NestedLayout#compose} does
     */
    public MeshLayout compose(MeshLayout outer) {
        return of(nested.compose(NestedLayout.concatenate(outer.nested.modes())));
    }

    /**
     * Replaces the axes from {@code start} until {@code end} by those of another layout.
     *
     * @throws IndexOutOfBoundsException unless {@code 0 <= start <= end <= shape().rank()}
     */
    public MeshLayout splice(int start, int end, MeshLayout replacement) {
        if (start < 0 || start > end || end > nested.rank()) {
            throw new IndexOutOfBoundsException("splice " + start + ", " + end + " of " + Text.abridge(this)
                    + ": that is no range of its " + nested.rank() + " axes");
        }
        List<NestedLayout> modes = new ArrayList<>(nested.modes());
        modes.subList(start, end).clear();
        modes.addAll(start, replacement.nested.modes());
        return join(modes);
    }

    /** Returns whether the strides of the {@linkplain #collapse collapsed} layout never rise from left to right. */
    public boolean isSorted() {
        List<NestedLayout> digits = digits();
        return IntStream.range(1, digits.size()).allMatch(k -> stride(digits.get(k - 1)) >= stride(digits.get(k)));
    }

    /**
     * Returns whether each stride is positive, and a multiple of the extent times the stride of the mode with the next
     * smaller one. Those of extents of 1 do not count. Only such a layout forms {@link #groups}.
     */
    public boolean isOrthogonal() {
        List<NestedLayout> digits = new ArrayList<>(digits());
        digits.sort(Comparator.comparingLong(MeshLayout::stride));
        long span = 1;
        for (NestedLayout digit : digits) {
            if (digit.size() > 1 && (stride(digit) == 0 || stride(digit) % span != 0)) {
                return false;
            }
            span = digit.size() * stride(digit);
        }
        return true;
    }

    /** Returns whether two positions have the same rank. Modes that only interleave, as {@code (2,3):(3,2)}, do not. */
    public boolean isOverlapping() {
        return !isOrthogonal() && Arrays.stream(ranksFromZero()).distinct().count() < size();
    }

    /** Returns the offsets in row-major order, which are the ranks of the first group over the rank map 0, 1, 2, … */
    public int[] ranksFromZero() {
        return IntStream.range(0, size()).map(this::offsetAt).toArray();
    }

    /**
     * Covers a rank map with shifted copies of this layout, and returns the ranks of each copy in row-major order. The
     * groups come in the order of their first index into the map.
     *
     * @throws IllegalArgumentException if such groups cannot hold each rank exactly once, or the map has a negative
     *     rank, a rank twice, or more than 2^20
     */
    public int[][] groups(int... rankMap) {
        try {
            RankMap ranks = RankMap.of(rankMap);
            int[] offsets = ranksFromZero();
            return Arrays.stream(groupStarts(ranks.size()).ranksFromZero())
                    .mapToObj(start -> ranks.pick(start, offsets))
                    .toArray(int[][]::new);
        } catch (IllegalArgumentException e) {
            throw Text.refusal("groups of " + Text.abridge(this) + " over " + rankMap.length + " ranks", e);
        }
    }

    /** Where the groups start that partition so many ranks. */
    private MeshLayout groupStarts(int ranks) {
        if (!isOrthogonal()) {
            throw new IllegalArgumentException(
                    isOverlapping()
                            ? "the layout overlaps, so a group would have a rank twice"
                            : "the layout is not orthogonal, so no other group can fill its gaps");
        }
        NestedLayout starts = nested.complement(ranks);
        if (starts.size() * size() != ranks) {
            throw new IllegalArgumentException(
                    "they partition only a multiple of " + nested.complement().size() * size() + " ranks");
        }
        return of(starts);
    }

    int offsetAt(int index) {
        return (int) nested.offsetAt(index);
    }

    /** The modes of the canonical form of all the axes together. Only that of a single rank has extent 1. */
    private List<NestedLayout> digits() {
        return nested.coalesce().modes();
    }

    private static long stride(NestedLayout digit) {
        return digit.strides().value();
    }

    private static MeshLayout join(List<NestedLayout> axes) {
        return of(NestedLayout.concatenate(axes));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MeshLayout that && nested.equals(that.nested);
    }

    @Override
    public int hashCode() {
        return nested.hashCode();
    }

    /** Returns the text that {@link #parse} reads. */
    @Override
    public String toString() {
        return nested.toString();
    }
}
