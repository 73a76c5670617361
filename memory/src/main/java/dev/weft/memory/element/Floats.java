package dev.weft.memory.element;

/** The narrow floats that the JDK lacks, to and from float32, and the roundings that lead up to them. */
final class Floats {
    private static final int MAGNITUDE = 0x7FFF_FFFF;
    private static final int INFINITY = 0x7F80_0000;
    private static final int QUIET_NAN = 0x7FC0_0000;
    private static final int FRACTION_BITS = 23;
    private static final int BIAS = 127;

    private Floats() {}

    static float fromBfloat16(int bits) {
        return Float.intBitsToFloat(bits << 16);
    }

    static int toBfloat16(float value) {
        int bits = Float.floatToRawIntBits(value);
        // The quiet bit keeps a NaN whose payload is all in the low half from becoming an infinity.
        return Float.isNaN(value) ? (bits >>> 16) | 0x40 : shiftToNearestEven(bits, 16);
    }

    /** A NaN keeps its fraction as the payload, as it does in the vector casts. So does that of the other float8. */
    static float fromE4m3(int bits) {
        int magnitude = bits & 0x7F;
        return signed(bits, magnitude == 0x7F ? QUIET_NAN | magnitude << (FRACTION_BITS - 3) : widen(magnitude, 3, 7));
    }

    /** The type has no infinity, so all that rounds past 448 becomes NaN. */
    static int toE4m3(float value) {
        return sign(value) | Math.min(narrow(value, 3, 7), 0x7F);
    }

    static float fromE5m2(int bits) {
        int magnitude = bits & 0x7F;
        int beyond = magnitude == 0x7C ? INFINITY : QUIET_NAN | magnitude << (FRACTION_BITS - 2);
        return signed(bits, magnitude < 0x7C ? widen(magnitude, 2, 15) : beyond);
    }

    static int toE5m2(float value) {
        return sign(value) | (Float.isNaN(value) ? 0x7E : Math.min(narrow(value, 2, 15), 0x7C));
    }

    /**
     * Of the two floats around an inexact value, the one whose last bit is set. That bit stands for all that was cut
     * off, so a further rounding to a narrower type gives what one rounding of the value would.
     */
    static float roundToOdd(double value) {
        float nearest = (float) value;
        if (nearest == value || Double.isNaN(value)) {
            return nearest;
        }
        int bits = Float.floatToRawIntBits(nearest);
        return Float.intBitsToFloat((Math.abs(nearest) > Math.abs(value) ? bits - 1 : bits) | 1);
    }

    /** An integer as a double that rounds to every narrower float as the integer itself does. */
    static double roundToOdd(long value, boolean unsigned) {
        if (value == (unsigned ? value << 11 >>> 11 : value << 11 >> 11)) {
            return (double) value;
        }
        long kept = unsigned ? value >>> 11 : value >> 11;
        return (double) ((value & 0x7FF) == 0 ? kept : kept | 1) * 0x1p11;
    }

    /** The float32 bits of a finite float8 without its sign. */
    private static int widen(int magnitude, int fractionBits, int bias) {
        return magnitude >> fractionBits == 0
                ? Float.floatToRawIntBits(magnitude * powerOfTwo(1 - bias - fractionBits))
                : (magnitude << (FRACTION_BITS - fractionBits)) + ((BIAS - bias) << FRACTION_BITS);
    }

    /** The bits of the nearest magnitude in a float8 whose exponent has no upper limit. */
    private static int narrow(float value, int fractionBits, int bias) {
        int magnitude = Float.floatToRawIntBits(value) & MAGNITUDE;
        if (Math.abs(value) < powerOfTwo(1 - bias)) {
            // The last place of this sum is the smallest subnormal, so the addition does the rounding.
            float anchor = powerOfTwo(1 - bias - fractionBits + FRACTION_BITS);
            return Float.floatToRawIntBits(Math.abs(value) + anchor) - Float.floatToRawIntBits(anchor);
        }
        return shiftToNearestEven(magnitude - ((BIAS - bias) << FRACTION_BITS), FRACTION_BITS - fractionBits);
    }

    private static int shiftToNearestEven(int bits, int shift) {
        return (bits + (1 << (shift - 1)) - 1 + ((bits >>> shift) & 1)) >>> shift;
    }

    private static float powerOfTwo(int exponent) {
        return Float.intBitsToFloat((exponent + BIAS) << FRACTION_BITS);
    }

    private static int sign(float value) {
        return (Float.floatToRawIntBits(value) >>> 24) & 0x80;
    }

    private static float signed(int float8, int magnitude) {
        return Float.intBitsToFloat((float8 & 0x80) << 24 | magnitude);
    }
}
