package dev.weft.stubs.internal;

import dev.weft.memory.kernel.index.Scan;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** The scans of {@code check.c} and {@code mask.c}, over elements of this width. */
record NativeScan(MemorySegment finder, MemorySegment counter, int width) implements Scan {
    @Override
    public int firstOutside(MemorySegment indices, int start, int end, long extent) {
        return call(finder, indices, start, end, extent);
    }

    @Override
    public int countSet(MemorySegment mask, int start, int end) {
        return call(counter, mask, start, end, 0);
    }

    private int call(MemorySegment function, MemorySegment elements, int start, int end, long extent) {
        Objects.checkFromToIndex(start, end, elements.byteSize() / width);
        MemorySegment none = MemorySegment.NULL;
        return (int) Downcalls.call(function, elements, start, none, end, none, extent, width, 0, 0, 0, 0, 0);
    }
}
