package dev.weft.views;

import dev.weft.views.index.AxisMap;
import java.util.List;

/**
 * One axis of a pad: {@code extent} positions, of which the source's own start at {@code before}. Its ranges are
 * worked out on demand, since a wide pad around a short axis has very many.
 */
record PaddedAxis(PadMode mode, long before, long sourceExtent, long extent, Number fill) implements AxisMap {
    PaddedAxis {
        mode = simplest(mode, sourceExtent);
    }

    /** One element has nothing to reflect. */
    private static PadMode simplest(PadMode mode, long sourceExtent) {
        return sourceExtent == 1 && mode != PadMode.CONSTANT ? PadMode.EDGE : mode;
    }

    @Override
    public long apply(long index) {
        return sourceIndex(mode, index - before, sourceExtent);
    }

    /** What a pad reads so many places from the start of its source, or {@link #MASKED}. */
    static long sourceIndex(PadMode mode, long at, long sourceExtent) {
        if (at >= 0 && at < sourceExtent) {
            return at;
        }
        return switch (simplest(mode, sourceExtent)) {
            case CONSTANT -> MASKED;
            case EDGE -> at < 0 ? 0 : sourceExtent - 1;
            case WRAP -> Math.floorMod(at, sourceExtent);
            case REFLECT, SYMMETRIC -> {
                long lap = lap(mode, sourceExtent);
                long along = Math.floorMod(at, lap);
                yield (Math.floorDiv(at, lap) & 1) == 0 ? along : sourceExtent - 1 - along;
            }
        };
    }

    @Override
    public long rangeStart(long index) {
        long at = index - before;
        if (at >= 0 && at < sourceExtent) {
            return before;
        }
        long side = at < 0 ? 0 : before + sourceExtent;
        return isPeriodic() ? Math.max(side, index - Math.floorMod(at, lap())) : side;
    }

    @Override
    public long rangeEnd(long index) {
        long at = index - before;
        if (at >= 0 && at < sourceExtent) {
            return before + Math.min(sourceExtent, extent - before);
        }
        long side = at < 0 ? before : extent;
        return isPeriodic() ? index + Math.min(side - index, lap() - Math.floorMod(at, lap())) : side;
    }

    @Override
    public long period() {
        int laps = mode == PadMode.WRAP ? 1 : 2;
        return isPeriodic() && lap() <= extent / laps ? laps * lap() : extent;
    }

    @Override
    public Number fillAt(long index) {
        return fill;
    }

    @Override
    public List<Number> fills() {
        return mode == PadMode.CONSTANT ? List.of(fill) : List.of();
    }

    private boolean isPeriodic() {
        return mode != PadMode.CONSTANT && mode != PadMode.EDGE;
    }

    /** How far a periodic pad runs before it turns or wraps. */
    private long lap() {
        return lap(mode, sourceExtent);
    }

    private static long lap(PadMode mode, long sourceExtent) {
        return mode == PadMode.REFLECT ? sourceExtent - 1 : sourceExtent;
    }

    long after() {
        return extent - before - sourceExtent;
    }
}
