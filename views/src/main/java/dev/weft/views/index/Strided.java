package dev.weft.views.index;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An offset and nested strides: each digit of the index times its stride. The form is canonical, with no extent of 1
 * and no neighbours that could merge, so equal maps are equal objects.
 */
public final class Strided implements Radix {
    private final long offset;
    private final long[] extents;
    private final long[] strides;

    private Strided(long offset, long[] extents, long[] strides) {
        this.offset = offset;
        this.extents = extents;
        this.strides = strides;
    }

    /** Takes over both arrays. No extent may be 0. The caller has checked that the size and the span fit a long. */
    public static Strided of(long offset, long[] extents, long[] strides) {
        int count = 0;
        for (int k = 0; k < extents.length; k++) {
            if (extents[k] == 1) {
                continue;
            }
            boolean merges = count > 0 && strides[count - 1] == strides[k] * extents[k];
            count += merges ? 0 : 1;
            extents[count - 1] = merges ? extents[count - 1] * extents[k] : extents[k];
            strides[count - 1] = strides[k];
        }
        return count == extents.length
                ? new Strided(offset, extents, strides)
                : new Strided(offset, Arrays.copyOf(extents, count), Arrays.copyOf(strides, count));
    }

    public long offset() {
        return offset;
    }

    Strided withOffset(long changed) {
        return changed == offset ? this : new Strided(changed, extents, strides);
    }

    /** These strides on top of a stage of one digit, which cannot carry. */
    Strided over(Strided line) {
        long step = line.strides[0];
        if (step == 1) {
            return withOffset(line.offset + offset);
        }
        long[] scaled = new long[strides.length];
        for (int digit = 0; digit < scaled.length; digit++) {
            scaled[digit] = strides[digit] * step;
        }
        return of(line.offset + offset * step, extents.clone(), scaled);
    }

    /** The indices for each value of the first digit. */
    long period() {
        long period = 1;
        for (int digit = 1; digit < extents.length; digit++) {
            period *= extents[digit];
        }
        return period;
    }

    /** So many values of the first digit. */
    Strided narrowed(long first, long count) {
        long[] fewer = extents.clone();
        fewer[0] = count;
        return of(offset + first * strides[0], fewer, strides.clone());
    }

    @Override
    public int digits() {
        return extents.length;
    }

    @Override
    public long extent(int digit) {
        return extents[digit];
    }

    public long stride(int digit) {
        return strides[digit];
    }

    boolean isIdentity() {
        return offset == 0 && (extents.length == 0 || (extents.length == 1 && strides[0] == 1));
    }

    /** True if each stride steps over all that the smaller ones reach. Some one-to-one maps fail this test. */
    public boolean isOneToOne() {
        for (int digit = 0; digit < extents.length; digit++) {
            long reach = 0;
            for (int other = 0; other < extents.length; other++) {
                if (other != digit && Math.abs(strides[other]) <= Math.abs(strides[digit])) {
                    reach += (extents[other] - 1) * Math.abs(strides[other]);
                }
            }
            if (reach >= Math.abs(strides[digit])) {
                return false;
            }
        }
        return true;
    }

    /** The lowest index reached. */
    long lowest() {
        long lowest = offset;
        for (int digit = 0; digit < extents.length; digit++) {
            lowest += (extents[digit] - 1) * Math.min(strides[digit], 0);
        }
        return lowest;
    }

    /** The highest index reached. */
    long highest() {
        long highest = offset;
        for (int digit = 0; digit < extents.length; digit++) {
            highest += (extents[digit] - 1) * Math.max(strides[digit], 0);
        }
        return highest;
    }

    @Override
    public long apply(long index) {
        long source = offset;
        long rest = index;
        for (int digit = extents.length - 1; digit > 0; digit--) {
            source += rest % extents[digit] * strides[digit];
            rest /= extents[digit];
        }
        return extents.length == 0 ? source : source + rest * strides[0];
    }

    @Override
    public Number fillAt(long index) {
        throw new IllegalStateException("strides mask nothing");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Strided that
                && offset == that.offset
                && Arrays.equals(extents, that.extents)
                && Arrays.equals(strides, that.strides);
    }

    @Override
    public int hashCode() {
        long hash = offset;
        for (int digit = 0; digit < extents.length; digit++) {
            hash = (hash * 31 + extents[digit]) * 1021 + strides[digit];
        }
        return Long.hashCode(hash);
    }

    @Override
    public String toString() {
        return offset + " + " + Arrays.toString(extents) + ":" + Arrays.toString(strides);
    }
}
