package dev.weft.views.index;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A reusable list of runs: evenly spaced indices, listed ones, or masked ones with one fill. A run that continues the
 * last joins it.
 */
public final class Runs {
    /** A block of a strided view has few runs, and the arrays double where it has more. */
    private static final int FIRST_CAPACITY = 16;

    /** The stride of a listed run. No two indices lie so far apart. */
    private static final long LISTED = Long.MIN_VALUE;

    private long[] starts = new long[FIRST_CAPACITY];
    private long[] strides = new long[FIRST_CAPACITY];
    private int[] counts = new int[FIRST_CAPACITY];
    private @Nullable Number[] fills = new Number[FIRST_CAPACITY];
    private int size;
    private long[] list = {};
    private int listed;

    public int size() {
        return size;
    }

    /** The first index or, of a listed run, its place in the {@link #list}. */
    public long start(int run) {
        return starts[run];
    }

    public long stride(int run) {
        return strides[run];
    }

    public int count(int run) {
        return counts[run];
    }

    /** The fill of a masked run, and null for any other. */
    public @Nullable Number fill(int run) {
        return fills[run];
    }

    public boolean isListed(int run) {
        return strides[run] == LISTED;
    }

    /** The indices of all listed runs. */
    public long[] list() {
        return list;
    }

    /** One of the indices of a run that is not masked. */
    public long index(int run, int k) {
        return isListed(run) ? list[(int) starts[run] + k] : starts[run] + k * strides[run];
    }

    public void clear() {
        size = 0;
        listed = 0;
    }

    /** Makes room in the {@link #list} for so many more indices, and returns the place of the first. */
    public int reserve(int count) {
        if (list.length < listed + count) {
            list = Arrays.copyOf(list, Math.max(listed + count, 2 * list.length));
        }
        return listed;
    }

    /** Adds indices that were written to the {@linkplain #reserve reserved} room, in the order of their places. */
    public void addListed(int place, int count) {
        int last = size - 1;
        if (last >= 0 && isListed(last) && starts[last] + counts[last] == place) {
            counts[last] += count;
        } else if (count > 0) {
            append(place, LISTED, count, null);
        }
        listed = place + count;
    }

    public void add(long start, long stride, int count) {
        int last = size - 1;
        if (last >= 0 && fills[last] == null && !isListed(last)) {
            long gap = start - (starts[last] + (counts[last] - 1) * strides[last]);
            if ((counts[last] == 1 || gap == strides[last]) && (count == 1 || gap == stride)) {
                strides[last] = gap;
                counts[last] += count;
                return;
            }
        }
        append(start, stride, count, null);
    }

    public void addMasked(Number fill, int count) {
        if (size > 0 && fill.equals(fills[size - 1])) {
            counts[size - 1] += count;
        } else {
            append(0, 0, count, fill);
        }
    }

    private void append(long start, long stride, int count, @Nullable Number fill) {
        if (size == starts.length) {
            starts = Arrays.copyOf(starts, 2 * size);
            strides = Arrays.copyOf(strides, 2 * size);
            counts = Arrays.copyOf(counts, 2 * size);
            fills = Arrays.copyOf(fills, 2 * size);
        }
        starts[size] = start;
        strides[size] = stride;
        counts[size] = count;
        fills[size++] = fill;
    }
}
