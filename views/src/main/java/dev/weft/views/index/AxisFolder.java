package dev.weft.views.index;

import dev.weft.views.index.Piecewise.Stretch;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Folds stages that treat each axis by itself into strides and one map for each axis. So any number of rolls, pads,
 * index lists, slices, flips and permutations become a few stages, at a cost that the view's size has no part in.
 */
final class AxisFolder {
    /** Each later step along an axis visits all its ranges, so more would cost more than the stages that they save. */
    private static final int MOST_RANGES = 256;

    /** A plan has a box for each range but one for a whole table, which wins once the ranges are this many and short. */
    private static final int MANY_RANGES = 16;

    /** An index goes through the map, if there is one, and then moves the source by the stride. */
    private record MappedAxis(@Nullable AxisMap map, long sourceExtent, long stride) {
        long extent() {
            return map == null ? sourceExtent : map.extent();
        }
    }

    private final long offset;
    /** The fastest first. None has extent 1. */
    private final List<MappedAxis> axes;

    private final long mostRanges;

    private AxisFolder(long offset, List<MappedAxis> axes, long mostRanges) {
        this.mostRanges = mostRanges;
        this.offset = offset;
        this.axes = axes;
    }

    /** Stages that equal these, and are no more. Both lists have the innermost first. */
    static List<Stage> fold(List<Stage> stages) {
        long mostRanges = affordableRanges(stages);
        List<Stage> result = new ArrayList<>();
        for (int first = 0, end; first < stages.size(); first = end) {
            AxisFolder folded = startingWith(stages.get(first), mostRanges);
            for (end = first + 1; folded != null && end < stages.size(); end++) {
                AxisFolder longer = folded.then(stages.get(end));
                if (longer == null) {
                    break;
                }
                folded = longer;
            }
            List<Stage> original = stages.subList(first, end);
            List<Stage> fewer = folded == null || original.size() == 1 ? original : folded.stages();
            result.addAll(fewer.size() < original.size() ? fewer : original);
        }
        return result;
    }

    /** An index list takes as long to make as to compose, so a recent one pays for as many ranges as it has entries. */
    private static long affordableRanges(List<Stage> stages) {
        long most = MOST_RANGES;
        for (Stage stage : stages.subList(stages.size() / 2, stages.size())) {
            if (stage instanceof Remapped remapped && remapped.map() instanceof IndexTable table) {
                most = Math.max(most, table.extent() + MOST_RANGES);
            }
        }
        return most;
    }

    private static @Nullable AxisFolder startingWith(Stage stage, long mostRanges) {
        List<MappedAxis> axes = new ArrayList<>();
        if (stage instanceof Strided strided) {
            for (int digit = strided.digits() - 1; digit >= 0; digit--) {
                axes.add(new MappedAxis(null, strided.extent(digit), strided.stride(digit)));
            }
            return of(strided.offset(), axes, mostRanges);
        }
        if (stage instanceof Remapped remapped && remapped.sourceSize() > 0) {
            axes.add(new MappedAxis(null, remapped.inner(), 1));
            axes.add(new MappedAxis(remapped.map(), remapped.sourceExtent(), remapped.inner()));
            axes.add(new MappedAxis(null, remapped.outer(), remapped.sourceExtent() * remapped.inner()));
            return of(0, axes, mostRanges);
        }
        return null;
    }

    /** Turns each map that is a mere stride into one, and merges neighbours. Null if every position is masked. */
    private static @Nullable AxisFolder of(long offset, List<MappedAxis> axes, long mostRanges) {
        long start = offset;
        List<MappedAxis> kept = new ArrayList<>();
        for (MappedAxis given : axes) {
            MappedAxis axis = given;
            AxisMap map = axis.map;
            if (map != null && map.rangeEnd(0) == map.extent()) {
                long first = map.apply(0);
                if (first == AxisMap.MASKED) {
                    return null;
                }
                start += first * axis.stride;
                axis = new MappedAxis(null, map.extent(), map.extent() == 1 ? 0 : (map.apply(1) - first) * axis.stride);
            }
            MappedAxis faster = kept.isEmpty() ? null : kept.getLast();
            boolean plain = faster != null && faster.map == null && axis.map == null;
            if (faster != null && plain && axis.stride == faster.stride * faster.extent()) {
                kept.set(kept.size() - 1, new MappedAxis(null, faster.extent() * axis.extent(), faster.stride));
            } else if (axis.extent() > 1) {
                kept.add(axis);
            }
        }
        return new AxisFolder(start, kept, mostRanges);
    }

    /** This with a stage outside it, or null if that mixes the axes. */
    private @Nullable AxisFolder then(Stage stage) {
        if (stage instanceof Strided strided) {
            return thenStrided(strided);
        }
        if (!(stage instanceof Remapped remapped) || remapped.sourceSize() == 0) {
            return null;
        }
        // A slice that keeps the first indices has left no stage of its own.
        AxisFolder fitted = remapped.sourceSize() == size()
                ? this
                : thenStrided(Strided.of(0, new long[] {remapped.sourceSize()}, new long[] {1}));
        return fitted == null ? null : fitted.thenRemapped(remapped);
    }

    private @Nullable AxisFolder thenRemapped(Remapped stage) {
        List<MappedAxis> changed = new ArrayList<>(axes);
        int at = split(changed, stage.inner());
        int end = split(changed, stage.inner() * stage.sourceExtent());
        if (at < 0 || end < 0 || end > at + 1) {
            return null;
        }
        MappedAxis axis = end == at ? new MappedAxis(null, 1, 0) : changed.remove(at);
        MappedAxis mapped = through(axis, stage.map());
        if (mapped == null) {
            return null;
        }
        changed.add(at, mapped);
        return hasClearFills(changed) ? of(offset, changed, mostRanges) : null;
    }

    /** Makes an axis start at this distance in row-major order, and returns its place, or -1 if none can. */
    private static int split(List<MappedAxis> axes, long weight) {
        long rest = weight;
        int at = 0;
        for (; rest > 1; at++) {
            MappedAxis axis = axes.get(at);
            if (axis.map == null && axis.extent() > rest && axis.extent() % rest == 0) {
                axes.set(at, new MappedAxis(null, rest, axis.stride));
                axes.add(at + 1, new MappedAxis(null, axis.extent() / rest, axis.stride * rest));
            } else if (rest % axis.extent() != 0) {
                return -1;
            }
            rest /= axes.get(at).extent();
        }
        return at;
    }

    private @Nullable MappedAxis through(MappedAxis axis, AxisMap outer) {
        AxisMap map = axis.map == null ? outer : Piecewise.compose(axis.map, outer, mostRanges);
        return map == null ? null : new MappedAxis(map, axis.sourceExtent, axis.stride);
    }

    /** Where two axes mask a position, the later step has the say. That order is lost here, so it must not matter. */
    private static boolean hasClearFills(List<MappedAxis> axes) {
        Set<Number> fills = new HashSet<>();
        int masking = 0;
        for (MappedAxis axis : axes) {
            List<Number> own = axis.map == null ? List.of() : axis.map.fills();
            masking += own.isEmpty() ? 0 : 1;
            fills.addAll(own);
        }
        return masking <= 1 || fills.size() == 1;
    }

    /** Each digit of the stage, or each part of one, must move one axis alone, and never past its ends. */
    private @Nullable AxisFolder thenStrided(Strided stage) {
        if (stage.highest() >= size()) {
            return null;
        }
        long[] origin = position(stage.offset());
        long[] lowest = origin.clone();
        long[] highest = origin.clone();
        List<MappedAxis> moved = new ArrayList<>();
        for (int digit = stage.digits() - 1; digit >= 0; digit--) {
            long stride = stage.stride(digit);
            long left = stage.extent(digit);
            while (left > 1 && stride != 0) {
                long[] next = position(stage.offset() + stride);
                int at = onlyDifference(origin, next);
                if (at < 0) {
                    return null;
                }
                MappedAxis axis = axes.get(at);
                long step = next[at] - origin[at];
                long room = step > 0 ? axis.extent() - 1 - highest[at] : lowest[at];
                long turns = Math.min(left, room / Math.abs(step) + 1);
                if (turns == 1 || left % turns != 0 || (axis.map != null && lowest[at] != highest[at])) {
                    return null;
                }
                (step > 0 ? highest : lowest)[at] += (turns - 1) * step;
                MappedAxis part = axis.map == null
                        ? new MappedAxis(null, turns, step * axis.stride)
                        : through(axis, Piecewise.strided(turns, origin[at], step));
                if (part == null) {
                    return null;
                }
                moved.add(part);
                left /= turns;
                stride *= turns;
            }
            moved.add(new MappedAxis(null, left, 0));
        }
        long start = offset;
        for (int at = 0; at < origin.length; at++) {
            MappedAxis axis = axes.get(at);
            if (axis.map == null || lowest[at] == highest[at]) {
                long index = axis.map == null ? origin[at] : axis.map.apply(origin[at]);
                if (index == AxisMap.MASKED) {
                    return null;
                }
                start += index * axis.stride;
            }
        }
        return of(start, moved, mostRanges);
    }

    private static int onlyDifference(long[] position, long[] other) {
        int found = -1;
        for (int at = 0; at < position.length; at++) {
            if (position[at] != other[at]) {
                if (found >= 0) {
                    return -1;
                }
                found = at;
            }
        }
        return found;
    }

    private long size() {
        long size = 1;
        for (MappedAxis axis : axes) {
            size *= axis.extent();
        }
        return size;
    }

    private long[] position(long index) {
        long[] position = new long[axes.size()];
        long rest = index;
        for (int at = 0; at < position.length; at++) {
            position[at] = rest % axes.get(at).extent();
            rest /= axes.get(at).extent();
        }
        return position;
    }

    /**
     * Innermost first.
     *
     * @throws ArithmeticException if a shape between two of them is past the limit of a long
     */
    private List<Stage> stages() {
        long[] extents = new long[axes.size()];
        long[] strides = new long[axes.size()];
        long outer = 1;
        for (int at = 0; at < extents.length; at++) {
            extents[extents.length - 1 - at] = axes.get(at).sourceExtent;
            strides[extents.length - 1 - at] = axes.get(at).stride;
            outer = Math.multiplyExact(outer, axes.get(at).sourceExtent);
        }
        List<Stage> stages = new ArrayList<>(List.of(Strided.of(offset, extents, strides)));
        long inner = 1;
        for (MappedAxis axis : axes) {
            long extent = axis.sourceExtent;
            outer /= extent;
            for (AxisMap map : cheapestMaps(axis)) {
                long _ = Math.multiplyExact(outer, Math.multiplyExact(inner, map.extent()));
                stages.add(new Remapped(outer, map, extent, inner));
                extent = map.extent();
            }
            inner *= extent;
        }
        return stages;
    }

    private static List<AxisMap> cheapestMaps(MappedAxis axis) {
        if (axis.map instanceof Piecewise(List<Stretch> stretches)
                && stretches.size() > MANY_RANGES
                && axis.extent() / stretches.size() < MANY_RANGES) {
            Stage alone = new Remapped(1, axis.map, axis.sourceExtent, 1);
            return Tabulation.of(List.of(alone), Math.toIntExact(axis.extent()), axis.sourceExtent);
        }
        return axis.map == null ? List.of() : List.of(axis.map);
    }
}
