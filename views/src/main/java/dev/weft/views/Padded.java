package dev.weft.views;

import dev.weft.views.index.Aliasing;
import dev.weft.views.index.AxisMap;
import dev.weft.views.index.Patch;
import dev.weft.views.index.PatchStep;
import dev.weft.views.index.Remapped;
import dev.weft.views.index.Simplifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The source, extended at both ends of each axis. */
final class Padded implements PatchStep {
    /** Shared by the pads at the end of a sequence, of which a loop makes one for each sample. */
    private static final long[] NO_WIDTH = {0};

    private final Shape sourceShape;
    private final Shape shape;
    private final long[] before;
    private final PadMode mode;
    private final Number fill;

    private Padded(Shape sourceShape, Shape shape, long[] before, PadMode mode, Number fill) {
        this.sourceShape = sourceShape;
        this.shape = shape;
        this.before = before;
        this.mode = mode;
        this.fill = normalized(fill);
    }

    static Padded of(Shape source, long[][] widths, PadMode mode, Number fill) {
        if (widths.length != source.rank()) {
            throw new IllegalArgumentException(
                    "rank " + source.rank() + " needs as many pairs of widths, not " + widths.length);
        }
        long[] before = new long[widths.length];
        long[] extents = new long[widths.length];
        for (int axis = 0; axis < widths.length; axis++) {
            long[] pair = widths[axis];
            if (pair.length != 2) {
                throw badWidths(axis, pair);
            }
            before[axis] = pair[0];
            extents[axis] = extended(source, axis, before[axis], pair[1], mode);
        }
        return new Padded(source, new Shape(extents), before, mode, fill);
    }

    /** Extends one axis alone. */
    static Padded along(Shape source, int axis, long before, long after, PadMode mode, Number fill) {
        int padded = source.axis(axis);
        long[] widths = NO_WIDTH;
        if (before != 0 || source.rank() > 1) {
            widths = new long[source.rank()];
            widths[padded] = before;
        }
        return new Padded(
                source, source.with(padded, extended(source, padded, before, after, mode)), widths, mode, fill);
    }

    private static long extended(Shape source, int axis, long before, long after, PadMode mode) {
        long extent = source.extent(axis);
        if (before < 0 || after < 0) {
            throw badWidths(axis, new long[] {before, after});
        }
        if (before > Long.MAX_VALUE - extent - after) {
            throw new IllegalArgumentException("the extent of axis " + axis + " would pass the limit of 2^63 - 1");
        }
        if (extent == 0 && before + after > 0 && mode != PadMode.CONSTANT) {
            throw new IllegalArgumentException("axis " + axis + " is empty, so only a constant can extend it");
        }
        return before + extent + after;
    }

    private static IllegalArgumentException badWidths(int axis, long[] widths) {
        return new IllegalArgumentException(
                "axis " + axis + " needs two widths of 0 or more, not " + Refusal.text(widths));
    }

    /** A fill as a {@code Long} or a {@code Double} where that loses nothing, so that equal fills make equal layouts. */
    private static Number normalized(Number fill) {
        if (fill instanceof Integer || fill instanceof Long) {
            // The usual fills do not wait for the switch, which is slow to link and to run.
            return fill.longValue();
        }
        return switch (fill) {
            case Byte _, Short _, AtomicInteger _, AtomicLong _ -> fill.longValue();
            case BigInteger big -> big.bitLength() < Long.SIZE ? (Number) big.longValue() : big;
            case BigDecimal big -> big;
            default -> fill.doubleValue();
        };
    }

    Number fill() {
        return fill;
    }

    private long sourceIndex(int axis, long[] position) {
        return PaddedAxis.sourceIndex(mode, position[axis] - before[axis], sourceShape.extent(axis));
    }

    private PaddedAxis axis(int axis) {
        return new PaddedAxis(mode, before[axis], sourceShape.extent(axis), shape.extent(axis), fill);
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
        for (int axis = 0; axis < before.length; axis++) {
            source[axis] = sourceIndex(axis, position);
        }
    }

    @Override
    public boolean isInBounds(long[] position) {
        boolean inside = shape.contains(position);
        for (int axis = 0; inside && axis < before.length; axis++) {
            inside = sourceIndex(axis, position) != AxisMap.MASKED;
        }
        return inside;
    }

    @Override
    public Number fillAt(long[] position) {
        return fill;
    }

    @Override
    public void addTo(Simplifier simplifier) {
        // The first axis is padded last, so a plan cuts it first, and its pads stay whole slabs.
        Shape padded = sourceShape;
        for (int axis = before.length - 1; axis >= 0; axis--) {
            if (shape.extent(axis) != sourceShape.extent(axis)) {
                simplifier.add(Remapped.of(padded, axis, axis(axis)));
                padded = padded.with(axis, shape.extent(axis));
            }
        }
    }

    @Override
    public Aliasing aliasing() {
        return mode != PadMode.CONSTANT && shape.size() > sourceShape.size() ? Aliasing.CERTAIN : Aliasing.NONE;
    }

    @Override
    public boolean masks() {
        return mode == PadMode.CONSTANT && shape.size() > sourceShape.size();
    }

    @Override
    public @Nullable Patch over(Patch inner) {
        return mode == PadMode.CONSTANT ? inner.padded(shape, before, fill) : null;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Padded padded
                && sourceShape.equals(padded.sourceShape)
                && shape.equals(padded.shape)
                && Arrays.equals(before, padded.before)
                && mode == padded.mode
                && fill.equals(padded.fill);
    }

    @Override
    public int hashCode() {
        return 31 * (31 * (31 * sourceShape.hashCode() + shape.hashCode()) + Arrays.hashCode(before)) + fill.hashCode();
    }

    @Override
    public String toString() {
        List<List<Long>> widths = IntStream.range(0, before.length)
                .mapToObj(axis -> List.of(before[axis], axis(axis).after()))
                .toList();
        return "pad(" + widths + ", "
                + (mode == PadMode.CONSTANT ? fill : mode.name().toLowerCase(Locale.ROOT)) + ")";
    }
}
