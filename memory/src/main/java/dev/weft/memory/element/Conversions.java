package dev.weft.memory.element;

import dev.weft.memory.DType;
import java.lang.foreign.MemorySegment;

/** The cast of one element: the rule that every cast kernel must agree with. */
public final class Conversions {
    private Conversions() {}

    /** Casts between real types. Only the low bytes of the argument and of the result count. */
    public static long convert(long bits, DType from, DType to) {
        if (from == to) {
            return bits;
        }
        throw new UnsupportedOperationException("cast " + from + " to " + to);
    }

    /** Writes a {@code Long} or a {@code Double} as a cast would. A complex element gets it as its real part. */
    public static void store(Number value, Format format, MemorySegment segment, long offset) {
        convert(
                Format.nativeOrder(format.dtype()),
                MemorySegment.ofArray(new long[] {value.longValue(), 0}),
                0,
                format,
                segment,
                offset);
    }

    /** Moves one element. A complex one can only change its byte order. */
    public static void convert(
            Format from, MemorySegment source, long read, Format to, MemorySegment target, long written) {
        int parts = from.dtype().isComplex() ? 2 : 1;
        int in = from.width() / parts;
        int out = to.width() / parts;
        for (long part = 0; part < parts; part++) {
            long bits = Bits.load(source, read + part * in, in);
            bits = convert(from.swapped() ? Bits.swap(bits, in) : bits, from.dtype(), to.dtype());
            Bits.store(target, written + part * out, out, to.swapped() ? Bits.swap(bits, out) : bits);
        }
    }
}
