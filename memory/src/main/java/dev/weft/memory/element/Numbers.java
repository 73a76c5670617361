package dev.weft.memory.element;

import static dev.weft.memory.DType.BOOL;
import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.INT64;
import static dev.weft.memory.DType.UINT64;

import dev.weft.memory.DType;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * A Java number as an element. It is rounded as a cast would round it, but one that a cast would wrap, saturate or turn
 * into an infinity is refused.
 */
public final class Numbers {
    private Numbers() {}

    /**
     * Whether a {@code long}, a {@code float} or a {@code double} fits a real type of this width. Java has no unsigned
     * integers, so a {@code long} may fit the width as signed or as unsigned.
     */
    public static boolean fits(long bits, DType from, DType to, int width) {
        if (from == to || to == BOOL || to == FLOAT64 || (from == INT64 && to == FLOAT32)) {
            return true;
        }
        int size = Byte.SIZE * width;
        if (from == INT64 && !Conversions.isFloat(to)) {
            return size == Long.SIZE || bits >> size == 0 || bits >> (size - 1) == -1;
        }
        double value = doubleValue(bits, from);
        if (Conversions.isFloat(to)) {
            double stored = doubleValue(Conversions.convert(bits, from, to), to);
            return Double.isFinite(stored) || stored == value || Double.isNaN(value);
        }
        double half = (double) (1L << (size - 2)) * 2;
        double lowest = Conversions.isUnsigned(to) ? 0 : -half;
        // The fraction is cut off. No double lies between the least int64 and one less.
        return (value > lowest - 1 || value == lowest) && value < lowest + 2 * half;
    }

    private static double doubleValue(long bits, DType from) {
        return Double.longBitsToDouble(Conversions.convert(bits, from, FLOAT64));
    }

    /** Why a value that does not {@linkplain #fits fit} is refused. */
    public static String misfit(long bits, DType from, DType to) {
        if (from == INT64) {
            return misfit(Long.toString(bits), to);
        }
        double value = doubleValue(bits, from);
        return misfit(from == FLOAT32 ? Float.toString((float) value) : Double.toString(value), to);
    }

    public static String misfit(String value, DType to) {
        return "the value " + value + " does not fit " + to;
    }

    /**
     * The bits of a number in a type, or of the real part that it makes of a complex one.
     *
     * @throws IllegalArgumentException if it does not fit
     */
    public static long bitsOf(Number value, DType dtype) {
        DType to = Conversions.partOf(dtype);
        return switch (value) {
            case Long _, Integer _, Short _, Byte _ -> checked(value.longValue(), INT64, to);
            case Double _, Float _ -> checked(Double.doubleToRawLongBits(value.doubleValue()), FLOAT64, to);
            case BigInteger big -> ofExact(big, big.bitLength() <= Long.SIZE ? big : null, to);
            case BigDecimal big -> ofExact(big, wholePart(big, to), to);
            default ->
                (double) value.longValue() == value.doubleValue()
                        ? checked(value.longValue(), INT64, to)
                        : bitsOf(value.doubleValue(), to);
        };
    }

    /** Null where the fraction counts, or the number is past 64 bits. */
    private static @Nullable BigInteger wholePart(BigDecimal value, DType to) {
        double size = Math.abs(value.doubleValue());
        if (Conversions.isFloat(to) || to == BOOL || size < 1 || size > 0x1p64) {
            return null;
        }
        return value.toBigInteger();
    }

    /** For a number that may have more digits than a {@code double}, and is finite however large it is. */
    private static long ofExact(Number value, @Nullable BigInteger whole, DType to) {
        if (whole != null && whole.bitLength() < Long.SIZE) {
            return checked(whole.longValue(), INT64, to);
        }
        if (whole != null && whole.signum() > 0 && whole.bitLength() == Long.SIZE && (to == INT64 || to == UINT64)) {
            return whole.longValue();
        }
        long bits = Double.doubleToRawLongBits(value.doubleValue());
        boolean overflows = Conversions.isFloat(to) ? Double.isInfinite(value.doubleValue()) : whole != null;
        if (to != BOOL && (overflows || !fits(bits, FLOAT64, to, to.byteSize()))) {
            throw new IllegalArgumentException(misfit(value.toString(), to));
        }
        return Conversions.convert(bits, FLOAT64, to);
    }

    private static long checked(long bits, DType from, DType to) {
        if (!fits(bits, from, to, to.byteSize())) {
            throw new IllegalArgumentException(misfit(bits, from, to));
        }
        return Conversions.convert(bits, from, to);
    }

    /** Writes a number as an element, if it fits. A complex element gets it as its real part. */
    public static void store(Number value, Format format, MemorySegment segment, long offset) {
        format.store(segment, offset, 0, bitsOf(value, format.dtype()));
        if (format.dtype().isComplex()) {
            format.store(segment, offset, 1, 0);
        }
    }
}
