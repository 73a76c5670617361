package dev.weft.views.index;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An axis given as a list of indices. Each is a range of its own. */
public final class IndexTable implements AxisMap {
    /** So many indices fit one line of a message. */
    private static final int MOST_SHOWN = 16;

    private final long[] indices;

    /** Takes over the array. */
    public IndexTable(long[] indices) {
        this.indices = indices;
    }

    @Override
    public long extent() {
        return indices.length;
    }

    @Override
    public long entries() {
        return extent();
    }

    @Override
    public long apply(long index) {
        return indices[(int) index];
    }

    @Override
    public long rangeStart(long index) {
        return index;
    }

    @Override
    public long rangeEnd(long index) {
        return index + 1;
    }

    public boolean isEvenlySpaced() {
        for (int k = 2; k < indices.length; k++) {
            if (indices[k] - indices[k - 1] != indices[1] - indices[0]) {
                return false;
            }
        }
        return true;
    }

    public boolean isDistinct() {
        long[] sorted = indices.clone();
        Arrays.sort(sorted);
        for (int k = 1; k < sorted.length; k++) {
            if (sorted[k] == sorted[k - 1]) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof IndexTable table && Arrays.equals(indices, table.indices);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(indices);
    }

    @Override
    public String toString() {
        return Arrays.stream(indices)
                .limit(MOST_SHOWN)
                .mapToObj(Long::toString)
                .collect(Collectors.joining(", ", "[", indices.length > MOST_SHOWN ? ", ...]" : "]"));
    }
}
