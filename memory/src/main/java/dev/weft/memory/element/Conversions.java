package dev.weft.memory.element;

import static dev.weft.memory.DType.BFLOAT16;
import static dev.weft.memory.DType.BOOL;
import static dev.weft.memory.DType.COMPLEX128;
import static dev.weft.memory.DType.COMPLEX64;
import static dev.weft.memory.DType.FLOAT16;
import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.FLOAT8_E4M3FN;
import static dev.weft.memory.DType.FLOAT8_E5M2;
import static dev.weft.memory.DType.INT16;
import static dev.weft.memory.DType.INT32;
import static dev.weft.memory.DType.INT64;
import static dev.weft.memory.DType.INT8;
import static dev.weft.memory.DType.UINT16;
import static dev.weft.memory.DType.UINT32;
import static dev.weft.memory.DType.UINT64;
import static dev.weft.memory.DType.UINT8;

import dev.weft.memory.DType;
import java.lang.foreign.MemorySegment;

/**
 * The cast of one element: the rule that every cast kernel must agree with.
 *
 * <p>Types are told apart by {@code ==} alone. Where they are constants C2 folds that away, which it cannot do for a
 * switch on an enum or for an enum's fields.
 */
public final class Conversions {
    public static final String DROPS_IMAGINARY =
            "a real type would lose the imaginary parts; take real() or imaginary() first";

    private Conversions() {}

    /** Casts between real types, with one rounding. Only the low bytes of the argument and of the result count. */
    public static long convert(long bits, DType from, DType to) {
        if (from == to) {
            return bits;
        }
        if (from == FLOAT64) {
            return fromDouble(Double.longBitsToDouble(bits), to);
        }
        if (from == FLOAT32 || isNarrowFloat(from)) {
            return fromFloat(floatValue((int) bits, from), to);
        }
        return fromInteger(integerValue(bits, from), from, to);
    }

    /** Casts one element, unless that {@linkplain #dropsImaginary drops an imaginary part}. */
    public static void convert(
            Format from, MemorySegment source, long read, Format to, MemorySegment target, long written) {
        DType in = partOf(from.dtype());
        DType out = partOf(to.dtype());
        to.store(target, written, 0, convert(from.load(source, read, 0), in, out));
        if (to.dtype().isComplex()) {
            to.store(target, written, 1, from.dtype().isComplex() ? convert(from.load(source, read, 1), in, out) : 0);
        }
    }

    /** Whether a cast goes from complex to real. NumPy warns of that, and Weft refuses it with {@link #DROPS_IMAGINARY}. */
    public static boolean dropsImaginary(DType from, DType to) {
        return from.isComplex() && !to.isComplex();
    }

    /** A {@code double} cast to a real type. */
    public static long bitsOf(double value, DType to) {
        return convert(Double.doubleToRawLongBits(value), FLOAT64, to);
    }

    /** The type of each half of a complex type, or a real type itself. */
    public static DType partOf(DType dtype) {
        return dtype == COMPLEX64 ? FLOAT32 : dtype == COMPLEX128 ? FLOAT64 : dtype;
    }

    /** Whether this is a real floating-point type. */
    public static boolean isFloat(DType dtype) {
        return dtype == FLOAT32 || dtype == FLOAT64 || isNarrowFloat(dtype);
    }

    public static boolean isUnsigned(DType dtype) {
        return dtype == UINT8 || dtype == UINT16 || dtype == UINT32 || dtype == UINT64;
    }

    /** Whether this is a float of 8 or 16 bits. */
    public static boolean isNarrowFloat(DType dtype) {
        return dtype == FLOAT16 || dtype == BFLOAT16 || dtype == FLOAT8_E4M3FN || dtype == FLOAT8_E5M2;
    }

    private static long integerValue(long bits, DType from) {
        if (from == BOOL) {
            return (byte) bits == 0 ? 0 : 1;
        }
        if (from == INT8 || from == UINT8) {
            return from == INT8 ? (byte) bits : (int) bits & 0xFF;
        }
        if (from == INT16 || from == UINT16) {
            return from == INT16 ? (short) bits : (int) bits & 0xFFFF;
        }
        return from == INT32 ? (int) bits : from == UINT32 ? bits & 0xFFFF_FFFFL : bits;
    }

    /** A float32 holds every value of the narrower floats exactly. */
    private static float floatValue(int bits, DType from) {
        if (from == FLOAT32) {
            return Float.intBitsToFloat(bits);
        }
        if (from == FLOAT16) {
            return Float.float16ToFloat((short) bits);
        }
        if (from == BFLOAT16) {
            return Floats.fromBfloat16(bits);
        }
        return from == FLOAT8_E4M3FN ? Floats.fromE4m3(bits) : Floats.fromE5m2(bits);
    }

    private static long fromInteger(long value, DType from, DType to) {
        if (!isFloat(to)) {
            return to != BOOL ? value : value == 0 ? 0 : 1;
        }
        if (from == INT64 || from == UINT64 || from == UINT32) {
            return fromWideInteger(value, from == UINT64, to);
        }
        // A double holds every int exactly, and a float every narrower integer.
        return to == FLOAT64 || (from == INT32 && to != FLOAT32)
                ? fromDouble((int) value, to)
                : fromFloat((float) (int) value, to);
    }

    private static long fromWideInteger(long value, boolean unsigned, DType to) {
        if (isNarrowFloat(to)) {
            return fromDouble(Floats.roundToOdd(value, unsigned), to);
        }
        // Half of a large uint64 fits a long. It keeps the last bit, which can break a tie.
        boolean halved = unsigned && value < 0;
        long signed = halved ? value >>> 1 | (value & 1) : value;
        return to == FLOAT32
                ? Float.floatToRawIntBits((float) signed * (halved ? 2 : 1))
                : Double.doubleToRawLongBits((double) signed * (halved ? 2 : 1));
    }

    private static long fromFloat(float value, DType to) {
        if (to == FLOAT32) {
            return Float.floatToRawIntBits(value);
        }
        if (isNarrowFloat(to)) {
            return narrow(value, to);
        }
        return isWithinInt(to) ? saturate((int) value, to) : toWideOrBool(value, to);
    }

    private static long fromDouble(double value, DType to) {
        if (to == FLOAT32) {
            return Float.floatToRawIntBits((float) value);
        }
        if (isNarrowFloat(to)) {
            return narrow(Floats.roundToOdd(value), to);
        }
        return isWithinInt(to) ? saturate((int) value, to) : toWideOrBool(value, to);
    }

    private static int narrow(float value, DType to) {
        if (to == FLOAT16) {
            return Float.floatToFloat16(value);
        }
        if (to == BFLOAT16) {
            return Floats.toBfloat16(value);
        }
        return to == FLOAT8_E4M3FN ? Floats.toE4m3(value) : Floats.toE5m2(value);
    }

    private static boolean isWithinInt(DType dtype) {
        return dtype == INT32 || dtype == UINT8 || dtype == INT8 || dtype == INT16 || dtype == UINT16;
    }

    private static int saturate(int value, DType to) {
        if (to == INT32) {
            return value;
        }
        int min = to == INT8 ? Byte.MIN_VALUE : to == INT16 ? Short.MIN_VALUE : 0;
        int range = to == INT8 || to == UINT8 ? 0xFF : 0xFFFF;
        return Math.min(Math.max(value, min), min + range);
    }

    private static long toWideOrBool(double value, DType to) {
        if (to == FLOAT64) {
            return Double.doubleToRawLongBits(value);
        }
        if (to == BOOL) {
            return value == 0 ? 0 : 1;
        }
        if (to == UINT64) {
            return value >= 0x1p63 ? (long) (value - 0x1p63) | Long.MIN_VALUE : Math.max((long) value, 0);
        }
        return to == UINT32 ? Math.min(Math.max((long) value, 0), 0xFFFF_FFFFL) : (long) value;
    }
}
