package dev.weft.memory.kernel.resize;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.weft.memory.DType;
import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.machine.BoundedCache;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/**
 * For each position of a resized axis, the elements that it weighs. An entry of the table holds the first of those and their
 * count as two ints, and then the weights. None at either end is 0, so a NaN spreads no further than it counts. A
 * spare entry of zeros lets a kernel look one ahead.
 */
public final class Taps {
    /** Where in an entry the weights start. */
    public static final int WEIGHTS_AT = 2 * Integer.BYTES;

    private static final long LARGEST_REMEMBERED = 256 << 10;
    private static final BoundedCache<Weighting, Taps> RECENT = new BoundedCache<>(32);

    private final int firstPosition;
    private final long entryBytes;
    private final MemorySegment table;
    private final boolean isExact;
    private final int longest;
    private final int[] starts;
    private final int[] ends;

    private Taps(Weighting weighting, int firstPosition, int count, SegmentAllocator memory) {
        this.firstPosition = firstPosition;
        this.entryBytes = entryBytes(weighting);
        this.table = memory.allocate(entryBytes * (count + 1), Long.BYTES);
        this.isExact = weighting.isExact();
        this.starts = new int[count];
        this.ends = new int[count];
        double[] weights = new double[weighting.mostTaps()];
        int most = 0;
        for (int entry = 0; entry < count; entry++) {
            most = Math.max(
                    most, write(entry, weighting.weigh(firstPosition + entry, weights), weights, weighting.lanes()));
        }
        this.longest = most;
        for (int entry = count - 2; entry >= 0; entry--) {
            starts[entry] = Math.min(starts[entry], starts[entry + 1]);
        }
    }

    /** Returns the count of its taps. */
    private int write(int entry, int start, double[] weights, DType lanes) {
        int first = 0;
        int end = weights.length;
        while (weights[first] == 0) {
            first++;
        }
        while (weights[end - 1] == 0) {
            end--;
        }
        starts[entry] = start + first;
        ends[entry] = Math.max(start + end, ends[Math.max(entry - 1, 0)]);
        long at = entry * entryBytes;
        table.set(JAVA_INT, at, start + first);
        table.set(JAVA_INT, at + Integer.BYTES, end - first);
        for (int k = first; k < end; k++) {
            long place = at + WEIGHTS_AT + (long) (k - first) * lanes.byteSize();
            Bits.store(table, place, lanes.byteSize(), Conversions.bitsOf(weights[k], lanes));
        }
        return end - first;
    }

    private static long entryBytes(Weighting weighting) {
        return WEIGHTS_AT + (long) weighting.mostTaps() * weighting.lanes().byteSize();
    }

    /** For a whole short axis. They are remembered. */
    public static Taps of(Weighting weighting) {
        Taps known = RECENT.get(weighting);
        return known != null ? known : RECENT.keep(weighting, new Taps(weighting, 0, weighting.to(), Arena.ofAuto()));
    }

    /** For so many positions from the first on, or more. The memory is native and zeroed, and is used for a long axis. */
    public static Taps of(Weighting weighting, int first, int count, SegmentAllocator memory) {
        boolean isShort = entryBytes(weighting) * weighting.to() <= LARGEST_REMEMBERED;
        return isShort ? of(weighting) : new Taps(weighting, first, count, memory);
    }

    /** The position that entry 0 stands for. */
    public int firstPosition() {
        return firstPosition;
    }

    /** Whether no sum of bytes by these weights rounds. */
    public boolean isExact() {
        return isExact;
    }

    /** The most elements that a position weighs. */
    public int longest() {
        return longest;
    }

    public MemorySegment table() {
        return table;
    }

    public long entryBytes() {
        return entryBytes;
    }

    /** No entry from this one on weighs an earlier element. */
    public int start(int entry) {
        return starts[entry];
    }

    /** No entry up to this one weighs this element or a later one. */
    public int end(int entry) {
        return ends[entry];
    }
}
