package dev.weft.stubs.internal;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** The bytes that a C function touches, from {@code first} up to {@code end}, around the offset that it is given. */
record ByteRange(long first, long end) {
    /** The reach of {@code count} turns of this one, {@code step} bytes apart. Arithmetic that overflows throws. */
    ByteRange repeated(long count, long step) {
        long distance = Math.multiplyExact(count - 1, step);
        return new ByteRange(Math.addExact(first, Math.min(distance, 0)), Math.addExact(end, Math.max(distance, 0)));
    }

    /** Throws {@link IndexOutOfBoundsException} unless all of it lies in the segment. */
    void prove(MemorySegment segment, long offset) {
        Objects.checkFromToIndex(Math.addExact(offset, first), Math.addExact(offset, end), segment.byteSize());
    }

    /** The same for bytes that are written. */
    void proveWritable(MemorySegment segment, long offset) {
        if (segment.isReadOnly()) {
            throw new IllegalArgumentException("the segment is read-only");
        }
        prove(segment, offset);
    }
}
