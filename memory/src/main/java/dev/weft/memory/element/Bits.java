package dev.weft.memory.element;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** Values of 1, 2, 4 or 8 bytes as the low bits of a {@code long}. Where the width is a constant, the switches fold. */
public final class Bits {
    private Bits() {}

    /** The bits at a byte offset, in native order and sign-extended. */
    public static long load(MemorySegment segment, long offset, int width) {
        return switch (width) {
            case 1 -> segment.get(JAVA_BYTE, offset);
            case 2 -> segment.get(JAVA_SHORT_UNALIGNED, offset);
            case 4 ->
                segment.isMapped()
                        ? fromFile(segment.get(JAVA_INT_UNALIGNED, offset), segment)
                        : segment.get(JAVA_INT_UNALIGNED, offset);
            default -> segment.get(JAVA_LONG_UNALIGNED, offset);
        };
    }

    /**
     * Widens an int that was loaded from a mapped file. C2 would make one {@code movslq} of the load and the widening, and
     * the JVM dies if that instruction meets a truncated file. A zero that it cannot foresee keeps the two apart.
     */
    public static long fromFile(int bits, MemorySegment segment) {
        return bits ^ (int) (segment.address() >>> (Long.SIZE - 1));
    }

    public static void store(MemorySegment segment, long offset, int width, long bits) {
        switch (width) {
            case 1 -> segment.set(JAVA_BYTE, offset, (byte) bits);
            case 2 -> segment.set(JAVA_SHORT_UNALIGNED, offset, (short) bits);
            case 4 -> segment.set(JAVA_INT_UNALIGNED, offset, (int) bits);
            default -> segment.set(JAVA_LONG_UNALIGNED, offset, bits);
        }
    }

    /** The low {@code width} bytes in the other order, sign-extended. */
    public static long swap(long bits, int width) {
        return Long.reverseBytes(bits) >> (Long.SIZE - Byte.SIZE * width);
    }
}
