package dev.weft.memory.element;

/** The bytes of a mask, of which any but 0 is set. No branch depends on them, since it would often mispredict. */
public final class Flags {
    private static final long LOW_SEVEN = 0x7F7F7F7F7F7F7F7FL;

    /** Multiplying by this brings the lowest bit of each byte into the top byte. */
    private static final long GATHERING = 0x0102040810204080L;

    private Flags() {}

    /** 1 if the low byte is set, and 0 otherwise. */
    public static int bit(long flag) {
        return (((int) flag & 0xFF) + 0xFF) >>> Byte.SIZE;
    }

    /** The top bit of each of eight bytes, if that byte is set. Any low bit carries into it. */
    public static long topBits(long flags) {
        return (((flags & LOW_SEVEN) + LOW_SEVEN) | flags) & ~LOW_SEVEN;
    }

    /** Bit k for byte k of eight, counted from the lowest. */
    public static long lowBits(long flags) {
        return ((topBits(flags) >>> (Byte.SIZE - 1)) * GATHERING) >>> (Long.SIZE - Byte.SIZE);
    }
}
