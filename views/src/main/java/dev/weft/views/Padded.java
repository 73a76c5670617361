package dev.weft.views;

import dev.weft.views.index.Aliasing;
import dev.weft.views.index.AxisMap;
import dev.weft.views.index.Remapped;
import dev.weft.views.index.Simplifier;
import dev.weft.views.index.Step;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The source, extended at both ends of each axis. */
record Padded(Shape sourceShape, Shape shape, List<PaddedAxis> axes, PadMode mode, Number fill) implements Step {
    static Padded of(Shape source, long[][] widths, PadMode mode, Number fill) {
        if (widths.length != source.rank()) {
            throw new IllegalArgumentException(
                    "rank " + source.rank() + " needs as many pairs of widths, not " + widths.length);
        }
        Number value = normalized(fill);
        PaddedAxis[] axes = new PaddedAxis[widths.length];
        long[] extents = new long[widths.length];
        for (int axis = 0; axis < axes.length; axis++) {
            long[] pair = widths[axis];
            long extent = source.extent(axis);
            if (pair.length != 2 || pair[0] < 0 || pair[1] < 0) {
                throw new IllegalArgumentException(
                        "axis " + axis + " needs two widths of 0 or more, not " + Refusal.text(pair));
            }
            if (pair[0] > Long.MAX_VALUE - extent - pair[1]) {
                throw new IllegalArgumentException("the extent of axis " + axis + " would pass the limit of 2^63 - 1");
            }
            extents[axis] = pair[0] + extent + pair[1];
            if (extent == 0 && extents[axis] > 0 && mode != PadMode.CONSTANT) {
                throw new IllegalArgumentException("axis " + axis + " is empty, so only a constant can extend it");
            }
            axes[axis] = new PaddedAxis(mode, pair[0], extent, extents[axis], value);
        }
        return new Padded(source, new Shape(extents), List.of(axes), mode, value);
    }

    /** The widths that extend one axis alone. */
    static long[][] widths(Shape source, int axis, long before, long after) {
        long[][] widths = new long[source.rank()][2];
        widths[source.axis(axis)] = new long[] {before, after};
        return widths;
    }

    /** A fill as a {@code Long} or a {@code Double} where that loses nothing, so that equal fills make equal layouts. */
    private static Number normalized(Number fill) {
        return switch (fill) {
            case Byte _, Short _, Integer _, Long _, AtomicInteger _, AtomicLong _ -> fill.longValue();
            case BigInteger big -> big.bitLength() < Long.SIZE ? (Number) big.longValue() : big;
            case BigDecimal big -> big;
            default -> fill.doubleValue();
        };
    }

    @Override
    public void toSource(long[] position, long[] source) {
        for (int axis = 0; axis < axes.size(); axis++) {
            source[axis] = axes.get(axis).apply(position[axis]);
        }
    }

    @Override
    public boolean isInBounds(long[] position) {
        boolean inside = shape.contains(position);
        for (int axis = 0; inside && axis < axes.size(); axis++) {
            inside = axes.get(axis).apply(position[axis]) != AxisMap.MASKED;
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
        for (int axis = axes.size() - 1; axis >= 0; axis--) {
            if (shape.extent(axis) != sourceShape.extent(axis)) {
                simplifier.add(Remapped.of(padded, axis, axes.get(axis)));
                padded = padded.with(axis, shape.extent(axis));
            }
        }
    }

    @Override
    public Aliasing aliasing() {
        return mode != PadMode.CONSTANT && shape.size() > sourceShape.size() ? Aliasing.CERTAIN : Aliasing.NONE;
    }

    @Override
    public String toString() {
        List<List<Long>> widths =
                axes.stream().map(axis -> List.of(axis.before(), axis.after())).toList();
        return "pad(" + widths + ", "
                + (mode == PadMode.CONSTANT ? fill : mode.name().toLowerCase(Locale.ROOT)) + ")";
    }
}
