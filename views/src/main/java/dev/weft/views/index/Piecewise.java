package dev.weft.views.index;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An axis given as a list of ranges. Several maps along one axis compose into one of these. */
record Piecewise(List<Stretch> stretches) implements AxisMap {
    /** The indices from {@code start} up to {@code end}. With a fill they are masked. */
    record Stretch(
            long start,
            long end,
            long source,
            long step,
            @Nullable Number fill) {
        long length() {
            return end - start;
        }
    }

    static Piecewise strided(long extent, long first, long step) {
        return new Piecewise(List.of(new Stretch(0, extent, first, step, null)));
    }

    /** The map through {@code outer} and then {@code inner}, or null if it takes more than {@code most} ranges. */
    static @Nullable Piecewise compose(AxisMap inner, AxisMap outer, long most) {
        List<Stretch> stretches = new ArrayList<>();
        for (long index = 0, count = 0; index < outer.extent(); count++) {
            if (count == most) {
                return null;
            }
            Stretch next = stretchAt(inner, outer, index);
            append(stretches, next);
            index = next.end;
        }
        return new Piecewise(List.copyOf(stretches));
    }

    /** From an index on, as far as both maps stay within one range. */
    private static Stretch stretchAt(AxisMap inner, AxisMap outer, long index) {
        long length = outer.rangeEnd(index) - index;
        long at = outer.apply(index);
        if (at == MASKED) {
            return new Stretch(index, index + length, 0, 0, outer.fillAt(index));
        }
        long step = length == 1 ? 0 : outer.apply(index + 1) - at;
        if (step != 0) {
            long room = step > 0 ? inner.rangeEnd(at) - 1 - at : at - inner.rangeStart(at);
            length = Math.min(length, room / Math.abs(step) + 1);
        }
        long source = inner.apply(at);
        return source == MASKED
                ? new Stretch(index, index + length, 0, 0, inner.fillAt(at))
                : new Stretch(index, index + length, source, length == 1 ? 0 : inner.apply(at + step) - source, null);
    }

    /** A stretch that continues the last joins it. */
    private static void append(List<Stretch> stretches, Stretch next) {
        if (!stretches.isEmpty()) {
            Stretch last = stretches.getLast();
            long gap = next.source - (last.source + (last.length() - 1) * last.step);
            boolean even = (last.length() == 1 || gap == last.step) && (next.length() == 1 || gap == next.step);
            if (last.fill == null ? next.fill == null && even : last.fill.equals(next.fill)) {
                stretches.set(stretches.size() - 1, new Stretch(last.start, next.end, last.source, gap, last.fill));
                return;
            }
        }
        stretches.add(next);
    }

    private Stretch holding(long index) {
        int low = 0;
        for (int high = stretches.size() - 1; low < high; ) {
            int middle = (low + high) >>> 1;
            if (stretches.get(middle).end <= index) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return stretches.get(low);
    }

    @Override
    public long extent() {
        return stretches.getLast().end;
    }

    @Override
    public long entries() {
        return stretches.size();
    }

    @Override
    public long apply(long index) {
        Stretch stretch = holding(index);
        return stretch.fill != null ? MASKED : stretch.source + (index - stretch.start) * stretch.step;
    }

    @Override
    public long rangeStart(long index) {
        return holding(index).start;
    }

    @Override
    public long rangeEnd(long index) {
        return holding(index).end;
    }

    @Override
    public Number fillAt(long index) {
        Number fill = holding(index).fill;
        return fill == null ? AxisMap.super.fillAt(index) : fill;
    }

    @Override
    public List<Number> fills() {
        List<Number> fills = new ArrayList<>();
        for (Stretch stretch : stretches) {
            if (stretch.fill != null) {
                fills.add(stretch.fill);
            }
        }
        return fills;
    }
}
