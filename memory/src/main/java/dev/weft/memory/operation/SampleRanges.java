package dev.weft.memory.operation;

import java.util.Arrays;

/** An offset and a length along one axis for each sample of a {@link Batch}. None is negative. */
public final class SampleRanges {
    private final int axis;
    private final long[] offsets;
    private final long[] lengths;
    private final long longest;

    /** The index after the last that any sample holds. */
    private final long end;

    /** Takes over both arrays. */
    public SampleRanges(int axis, long[] offsets, long[] lengths) {
        if (offsets.length != lengths.length) {
            throw new IllegalArgumentException("batch copy along axis " + axis + ": there are " + offsets.length
                    + " offsets and " + lengths.length + " lengths");
        }
        this.axis = axis;
        this.offsets = offsets;
        this.lengths = lengths;
        long mostLength = 0;
        long mostEnd = 0;
        for (int sample = 0; sample < offsets.length; sample++) {
            long after = offsets[sample] + lengths[sample];
            if ((offsets[sample] | lengths[sample] | after) < 0) {
                throw new IndexOutOfBoundsException("batch copy along axis " + axis + ": " + describe(sample)
                        + ((offsets[sample] | lengths[sample]) < 0
                                ? ", and neither may be negative"
                                : ", which ends past the limit of 2^63 - 1"));
            }
            mostLength = Math.max(mostLength, lengths[sample]);
            mostEnd = Math.max(mostEnd, after);
        }
        this.longest = mostLength;
        this.end = mostEnd;
    }

    /** Takes over the array. */
    public static SampleRanges endToEnd(int axis, long[] lengths) {
        long[] offsets = new long[lengths.length];
        for (int sample = 1; sample < offsets.length; sample++) {
            offsets[sample] = offsets[sample - 1] + lengths[sample - 1];
        }
        return new SampleRanges(axis, offsets, lengths);
    }

    /** As it was given, so it may be negative. */
    public int axis() {
        return axis;
    }

    public int count() {
        return offsets.length;
    }

    long offset(int sample) {
        return offsets[sample];
    }

    long length(int sample) {
        return lengths[sample];
    }

    long longest() {
        return longest;
    }

    /** Why the samples do not fit an axis of this extent and a batch with this room, or nothing if they do. */
    String misfit(long extent, long room) {
        for (int sample = 0; (end > extent || longest > room) && sample < count(); sample++) {
            if (offsets[sample] + lengths[sample] > extent) {
                return describe(sample) + ", which is outside axis " + axis + " of extent " + extent;
            }
            if (lengths[sample] > room) {
                return describe(sample) + ", and the batch has room for " + room + " on axis " + axis;
            }
        }
        return "";
    }

    private String describe(int sample) {
        return "sample " + sample + " has a length of " + lengths[sample] + " from index " + offsets[sample];
    }

    /** Whether no two samples share an index. They do not if, in sorted order, each ends before the next starts. */
    boolean areApart() {
        long[] starts = offsets.clone();
        long[] ends = new long[starts.length];
        Arrays.setAll(ends, sample -> offsets[sample] + lengths[sample]);
        Arrays.sort(starts);
        Arrays.sort(ends);
        for (int k = 1; k < starts.length; k++) {
            if (ends[k - 1] > starts[k]) {
                return false;
            }
        }
        return true;
    }
}
