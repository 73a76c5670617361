package dev.weft.memory.file;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** A position in a GGUF header. It checks every length and count against the bytes that are left. */
final class GgufCursor {
    /** So every length and every count fits an int. */
    static final int MOST_HEADER_BYTES = 1 << 30;

    private static final int LONGEST_NAME = 65_535;

    private final MemorySegment bytes;
    private final ByteOrder order;
    private final boolean swapped;
    private long position;

    GgufCursor(MemorySegment bytes, ByteOrder order) {
        this.bytes = bytes;
        this.order = order;
        this.swapped = order != ByteOrder.nativeOrder();
    }

    ByteOrder order() {
        return order;
    }

    long position() {
        return position;
    }

    /** The bytes that were passed since an earlier position. */
    MemorySegment since(long start) {
        return bytes.asSlice(start, position - start);
    }

    int readInt() throws IOException {
        int value = bytes.get(ValueLayout.JAVA_INT_UNALIGNED, skip(Integer.BYTES));
        return swapped ? Integer.reverseBytes(value) : value;
    }

    long readLong() throws IOException {
        long value = bytes.get(ValueLayout.JAVA_LONG_UNALIGNED, skip(Long.BYTES));
        return swapped ? Long.reverseBytes(value) : value;
    }

    /** Reads how many things follow, of which each takes at least so many bytes. */
    int readCount(String things, int leastBytes) throws IOException {
        long count = readLong();
        if (count < 0 || count > (bytes.byteSize() - position) / leastBytes) {
            throw truncated("cannot hold " + Long.toUnsignedString(count) + " " + things + " after byte " + position);
        }
        requireWithinLimit(count * leastBytes);
        return (int) count;
    }

    /** Reads a key or the name of a tensor. */
    String readName() throws IOException {
        int length = readCount("bytes of a name", 1);
        if (length > LONGEST_NAME) {
            throw new IOException("a name of " + length + " bytes is past the limit of " + LONGEST_NAME);
        }
        return text(since(skip(length)));
    }

    /** Returns the position before the step. */
    long skip(long length) throws IOException {
        if (length > bytes.byteSize() - position) {
            throw truncated("end inside the header");
        }
        requireWithinLimit(length);
        position += length;
        return position - length;
    }

    static String text(MemorySegment utf8) {
        return new String(utf8.toArray(ValueLayout.JAVA_BYTE), StandardCharsets.UTF_8);
    }

    private void requireWithinLimit(long length) throws IOException {
        if (length > MOST_HEADER_BYTES - position) {
            throw new IOException("the header is past the limit of 1 GiB");
        }
    }

    private IOException truncated(String fault) {
        return new IOException("the file is truncated or damaged: its " + bytes.byteSize() + " bytes " + fault);
    }
}
