package dev.weft.views.index;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index map as a sum with one term for each axis. Pads, rolls and index lists have this form, under and over any
 * slices and permutations. Terms are looked up, so a position takes no division.
 *
 * @param fill what every masked position reads as, or null if there are none
 */
public record SeparateAxes(List<Term> terms, @Nullable Number fill) {
    /** Stands for the term of a masked index. Any sum that holds one is negative, and none overflows. */
    private static final long MASKED = -(1L << 56);

    /** The most entries of a table. */
    private static final int MOST_ENTRIES = 1 << 16;

    /** A shorter axis is all in its table, since a branch for each position costs more. */
    private static final int SHORTEST_STRIDED = 1 << 13;

    /**
     * The terms of one axis. For the {@code length} indices from {@code start} on, they are {@code origin + index * stride}.
     *
     * @param table the terms of the indices before those, and then of the indices after them
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Term(long start, long length, long origin, long stride, long[] table) {}

    /** An axis on its way through the stages: it goes through the map, to below {@code extent}, times the weight. */
    private record Axis(AxisMap map, long extent, long weight) {}

    /**
     * The form of a map, base included, or null if it has none, has several fills, or needs too many entries.
     *
     * @param width what an element counts for
     */
    public static @Nullable SeparateAxes of(IndexMap map, int width) {
        long[] extents = map.shape().toArray();
        if (map.shape().size() == 0 || extents.length == 0 || map.base() + map.span() > -MASKED / 2 / width) {
            return null;
        }
        Axis[] axes = new Axis[extents.length];
        long weight = 1;
        for (int k = axes.length - 1; k >= 0; weight *= extents[k--]) {
            axes[k] = new Axis(Piecewise.strided(extents[k], 0, 1), extents[k], weight);
        }
        long offset = 0;
        for (Stage stage : map.stages()) {
            offset = stage instanceof Strided || stage instanceof Remapped ? through((Radix) stage, offset, axes) : -1;
            if (offset < 0) {
                return null;
            }
        }
        List<Term> terms = new ArrayList<>();
        List<Number> fills = new ArrayList<>();
        for (Axis axis : axes) {
            Term term = termOf(axis.map, terms.isEmpty() ? (map.base() + offset) * width : 0, axis.weight * width);
            if (term == null) {
                return null;
            }
            terms.add(term);
            fills.addAll(axis.map.fills());
        }
        Number fill = fills.isEmpty() ? null : fills.getFirst();
        return fills.stream().allMatch(other -> other.equals(fill)) ? new SeparateAxes(terms, fill) : null;
    }

    /** Changes the axes, and returns the new offset. That is negative unless each axis stays within one digit. */
    private static long through(Radix stage, long offset, Axis[] axes) {
        Axis[] before = axes.clone();
        long next = stage instanceof Strided strided ? strided.offset() : 0;
        long unit = 1;
        int placed = 0;
        for (int digit = stage.digits() - 1; digit >= 0; unit *= stage.extent(digit--)) {
            long radix = stage.extent(digit);
            if (radix == 0) {
                return -1;
            }
            long value = offset / unit % radix;
            long stride = strideOf(stage, digit);
            AxisMap through = stage instanceof Remapped one && digit == Remapped.MAPPED_DIGIT ? one.map() : null;
            long low = value;
            long high = value;
            int movers = 0;
            for (int k = 0; k < axes.length; k++) {
                Axis axis = before[k];
                long step = axis.weight / unit;
                if (!moves(axis) || axis.weight % unit != 0 || Math.abs(step) >= radix) {
                    continue;
                }
                low += Math.min(0, step * (axis.extent - 1));
                high += Math.max(0, step * (axis.extent - 1));
                if (low < 0 || high >= radix || (through != null && movers > 0)) {
                    return -1;
                }
                movers++;
                if (through == null) {
                    axes[k] = new Axis(axis.map, axis.extent, step * stride);
                    continue;
                }
                AxisMap composed = composed(through, Piecewise.strided(axis.extent, value, step), axis.map);
                if (composed == null) {
                    return -1;
                }
                axes[k] = new Axis(composed, ((Remapped) stage).sourceExtent(), stride);
            }
            placed += movers;
            long stays = through == null ? value : movers > 0 ? 0 : through.apply(value);
            if (stays == AxisMap.MASKED) {
                return -1;
            }
            next += stays * stride;
        }
        for (Axis axis : before) {
            placed -= moves(axis) ? 1 : 0;
        }
        return placed == 0 ? next : -1;
    }

    private static boolean moves(Axis axis) {
        return axis.extent > 1 && axis.weight != 0;
    }

    /** How far the source moves for each step of a digit, or of the mapped one's result. */
    private static long strideOf(Radix stage, int digit) {
        if (stage instanceof Remapped remapped) {
            long line = remapped.inner();
            return digit == Remapped.MAPPED_DIGIT ? line : digit == 0 ? line * remapped.sourceExtent() : 1;
        }
        return ((Strided) stage).stride(digit);
    }

    private static @Nullable AxisMap composed(AxisMap inner, AxisMap middle, AxisMap outer) {
        AxisMap both = Piecewise.compose(middle, outer, MOST_ENTRIES);
        return both == null ? null : Piecewise.compose(inner, both, MOST_ENTRIES);
    }

    private static @Nullable Term termOf(AxisMap map, long offset, long weight) {
        long start = 0;
        long length = 0;
        for (long at = 0, end; map.extent() >= SHORTEST_STRIDED && at < map.extent(); at = end) {
            end = map.rangeEnd(at);
            if (end - at > length && map.apply(at) != AxisMap.MASKED) {
                start = at;
                length = end - at;
            }
        }
        if (map.extent() - length > MOST_ENTRIES) {
            return null;
        }
        long[] table = new long[(int) (map.extent() - length)];
        for (int k = 0; k < table.length; k++) {
            long source = map.apply(k < start ? k : k + length);
            table[k] = source == AxisMap.MASKED ? MASKED : offset + source * weight;
        }
        long first = length == 0 ? 0 : map.apply(start);
        long stride = length > 1 ? (map.apply(start + 1) - first) * weight : 0;
        return new Term(start, length, offset + first * weight - start * stride, stride, table);
    }
}
