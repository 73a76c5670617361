package dev.weft.memory.checkpoint;

import dev.weft.memory.DType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Counts the zeros among little-endian floats, and notices any that is not finite. It takes eight bytes at a time. */
final class FloatCensus {
    private static final ValueLayout.OfLong WORD = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private final int width;
    private final long signs;
    /** Added to a magnitude, this carries into the sign exactly if the magnitude is not finite. */
    private final long headroom;

    private long count;
    private long nonZero;
    private long carries;

    FloatCensus(DType dtype) {
        long leastNotFinite = switch (dtype) {
            case FLOAT8_E4M3FN -> 0x7F;
            case FLOAT8_E5M2 -> 0x7C;
            case FLOAT16 -> 0x7C00;
            case BFLOAT16 -> 0x7F80;
            case FLOAT32 -> 0x7F80_0000;
            case FLOAT64 -> 0x7FF0_0000_0000_0000L;
            default -> throw new IllegalArgumentException(dtype + " is no floating-point type");
        };
        this.width = dtype.byteSize();
        long lowestBits = Long.divideUnsigned(-1, -1L >>> (Long.SIZE - Byte.SIZE * width));
        this.signs = lowestBits << (Byte.SIZE * width - 1);
        this.headroom = signs - lowestBits * leastNotFinite;
    }

    void add(MemorySegment floats) {
        int words = (int) (floats.byteSize() / Long.BYTES);
        for (int k = 0; k < words; k++) {
            add(floats.getAtIndex(WORD, k));
        }
        long rest = 0;
        for (long at = floats.byteSize() - 1; at >= (long) words * Long.BYTES; at--) {
            rest = rest << Byte.SIZE | Byte.toUnsignedLong(floats.get(ValueLayout.JAVA_BYTE, at));
        }
        add(rest);
        count += floats.byteSize() / width;
    }

    private void add(long word) {
        long magnitudes = word & ~signs;
        nonZero += Long.bitCount((magnitudes + ~signs) & signs);
        carries |= magnitudes + headroom;
    }

    boolean areAllFinite() {
        return (carries & signs) == 0;
    }

    double shareOfZeros() {
        return count == 0 ? 0 : (double) (count - nonZero) / count;
    }
}
