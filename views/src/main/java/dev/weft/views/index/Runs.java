package dev.weft.views.index;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A reusable list of runs: evenly spaced indices, or masked ones with one fill. A run that continues the last joins it. */
public final class Runs {
    /** A block of a strided view has few runs, and the arrays double where it has more. */
    private static final int FIRST_CAPACITY = 16;

    private long[] starts = new long[FIRST_CAPACITY];
    private long[] strides = new long[FIRST_CAPACITY];
    private int[] counts = new int[FIRST_CAPACITY];
    private @Nullable Number[] fills = new Number[FIRST_CAPACITY];
    private int size;

    public int size() {
        return size;
    }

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

    void clear() {
        size = 0;
    }

    void add(long start, long stride, int count) {
        int last = size - 1;
        if (last >= 0 && fills[last] == null) {
            long gap = start - (starts[last] + (counts[last] - 1) * strides[last]);
            if ((counts[last] == 1 || gap == strides[last]) && (count == 1 || gap == stride)) {
                strides[last] = gap;
                counts[last] += count;
                return;
            }
        }
        append(start, stride, count, null);
    }

    void addMasked(Number fill, int count) {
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
