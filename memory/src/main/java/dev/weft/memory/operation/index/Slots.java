package dev.weft.memory.operation.index;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.memory.DType;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.operation.Temporaries;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;

/** Numbers the distinct keys of a job from 0, as they turn up. Its memory grows with their count, and not with their range. */
final class Slots {
    private static final int FIRST_CAPACITY = 256;

    /** Spreads evenly spaced keys over the cells: 2^64 divided by the golden ratio. */
    private static final long SCATTERING = 0x9E3779B97F4A7C15L;

    private static final Format LONGS = Format.nativeOrder(DType.INT64);

    private final Temporaries temporaries;
    private final long range;
    /** The key of each slot. */
    private MemorySegment keys;
    /** A hash table of twice the capacity. A cell holds 0, or a slot plus 1. */
    private MemorySegment cells;

    private long capacity = FIRST_CAPACITY;
    private long count;

    /** For keys from 0 up to, but not including, {@code range}. */
    Slots(Temporaries temporaries, long range) {
        this.temporaries = temporaries;
        this.range = range;
        this.keys = longs(capacity);
        this.cells = longs(2 * capacity);
    }

    private MemorySegment longs(long length) {
        return temporaries.allocate(LONGS, Shape.of(length)).segment();
    }

    /** The key's slot. A new key gets the next one. */
    long of(long key) {
        long cell = cellOf(key);
        long slot = cells.getAtIndex(JAVA_LONG, cell) - 1;
        if (slot >= 0) {
            return slot;
        }
        keys.setAtIndex(JAVA_LONG, count, key);
        cells.setAtIndex(JAVA_LONG, cell, ++count);
        if (count == capacity) {
            grow();
        }
        return count - 1;
    }

    /** The cell that holds the key's slot, or the empty one where it belongs. */
    private long cellOf(long key) {
        long mask = 2 * capacity - 1;
        if (range <= mask + 1) {
            return key;
        }
        long cell = (key * SCATTERING) >>> Long.numberOfLeadingZeros(mask);
        for (long held;
                (held = cells.getAtIndex(JAVA_LONG, cell)) != 0 && keys.getAtIndex(JAVA_LONG, held - 1) != key; ) {
            cell = (cell + 1) & mask;
        }
        return cell;
    }

    private void grow() {
        capacity *= 2;
        keys = longs(capacity).copyFrom(keys);
        cells = longs(2 * capacity);
        for (long slot = 0; slot < count; slot++) {
            cells.setAtIndex(JAVA_LONG, cellOf(keys.getAtIndex(JAVA_LONG, slot)), slot + 1);
        }
    }

    long count() {
        return count;
    }

    /** The keys, in the order of their slots. */
    Operand keys() {
        return Operand.dense(keys, LONGS, Shape.of(count));
    }
}
