package dev.weft.memory.file;

import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A segment as a stream, from which a header is parsed. */
final class SegmentStream extends InputStream {
    private MemorySegment rest;

    SegmentStream(MemorySegment segment) {
        this.rest = segment;
    }

    /** The bytes that have not been read. */
    MemorySegment rest() {
        return rest;
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) {
        int count = (int) Math.min(length, rest.byteSize());
        MemorySegment.copy(rest, ValueLayout.JAVA_BYTE, 0, buffer, offset, count);
        rest = rest.asSlice(count);
        return count == 0 && length > 0 ? -1 : count;
    }
}
