package dev.weft.memory.element;

import dev.weft.memory.DType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Map;

/** The rules of a cast in exact arithmetic. It shares no code with {@link Conversions}. */
final class ExactCasts {
    /** Stands for every NaN. */
    static final long NAN = -1;

    private static final Map<DType, Integer> FRACTION_BITS = Map.of(
            DType.FLOAT8_E4M3FN, 3,
            DType.FLOAT8_E5M2, 2,
            DType.FLOAT16, 10,
            DType.BFLOAT16, 7,
            DType.FLOAT32, 23,
            DType.FLOAT64, 52);

    private ExactCasts() {}

    static boolean isFloat(DType type) {
        return FRACTION_BITS.containsKey(type);
    }

    /** The bits of a type with zeros above them, or {@link #NAN}. */
    static long canonical(long bits, DType type) {
        return isNaN(bits, type) ? NAN : bits & mask(type);
    }

    /** The canonical bits of a cast. */
    static long cast(long bits, DType from, DType to) {
        if (isNaN(bits, from)) {
            return isFloat(to) ? NAN : to == DType.BOOL ? 1 : 0;
        }
        BigDecimal value = value(bits, from);
        if (to == DType.BOOL) {
            return Math.abs(value.signum());
        }
        if (isFloat(to)) {
            boolean negative = isFloat(from) ? (bits & signBit(from)) != 0 : value.signum() < 0;
            return canonical(nearest(value.abs(), to) | (negative ? signBit(to) : 0), to);
        }
        BigInteger whole = value.toBigInteger();
        BigInteger clamped = whole.max(lowest(to)).min(highest(to));
        return (isFloat(from) ? clamped : whole).longValue() & mask(to);
    }

    /** An infinity counts as a number past every finite float. */
    static BigDecimal value(long bits, DType type) {
        if (type == DType.BOOL) {
            return (bits & 0xFF) == 0 ? BigDecimal.ZERO : BigDecimal.ONE;
        }
        long magnitude = bits & (signBit(type) - 1);
        boolean high = (bits & signBit(type)) != 0;
        if (!isFloat(type)) {
            BigInteger top = lowest(type).signum() < 0 ? lowest(type) : unsigned(signBit(type));
            return new BigDecimal(BigInteger.valueOf(magnitude).add(high ? top : BigInteger.ZERO));
        }
        int fractionBits = FRACTION_BITS.get(type);
        long binade = Math.max((magnitude >> fractionBits) - 1, 0);
        BigDecimal size = magnitude >= overflow(type)
                ? BigDecimal.TEN.pow(310)
                : BigDecimal.valueOf(magnitude - (binade << fractionBits))
                        .multiply(powerOfTwo((int) binade + lowestPlace(type)));
        return high ? size.negate() : size;
    }

    /** The first magnitude past the finite ones: infinity, or the NaN of a type that has none. */
    static long overflow(DType type) {
        return type == DType.FLOAT8_E4M3FN ? 0x7F : signBit(type) - (1L << FRACTION_BITS.get(type));
    }

    private static long nearest(BigDecimal size, DType type) {
        int fractionBits = FRACTION_BITS.get(type);
        BigDecimal units = size.multiply(powerOfTwo(-lowestPlace(type)));
        int binade = Math.max(units.toBigInteger().bitLength() - 1 - fractionBits, 0);
        if (binade > overflow(type) >> fractionBits) {
            return overflow(type);
        }
        BigDecimal significand = units.divide(powerOfTwo(binade), 0, RoundingMode.HALF_EVEN);
        long bits = ((long) binade << fractionBits) + significand.longValueExact();
        return Long.compareUnsigned(bits, overflow(type)) < 0 ? bits : overflow(type);
    }

    private static boolean isNaN(long bits, DType type) {
        long magnitude = bits & (signBit(type) - 1);
        return isFloat(type) && (type == DType.FLOAT8_E4M3FN ? magnitude == 0x7F : magnitude > overflow(type));
    }

    /** The exponent of the smallest subnormal. */
    private static int lowestPlace(DType type) {
        int fractionBits = FRACTION_BITS.get(type);
        int bias = (1 << (8 * type.byteSize() - 2 - fractionBits)) - 1;
        return 1 - bias - fractionBits;
    }

    private static BigDecimal powerOfTwo(int exponent) {
        return exponent >= 0
                ? new BigDecimal(BigInteger.ONE.shiftLeft(exponent))
                : new BigDecimal("0.5").pow(-exponent);
    }

    private static BigInteger lowest(DType type) {
        return type.name().startsWith("U")
                ? BigInteger.ZERO
                : unsigned(signBit(type)).negate();
    }

    private static BigInteger highest(DType type) {
        return lowest(type).add(unsigned(mask(type)));
    }

    private static BigInteger unsigned(long bits) {
        return BigInteger.valueOf(bits >>> 1).shiftLeft(1).add(BigInteger.valueOf(bits & 1));
    }

    private static long signBit(DType type) {
        return 1L << (8 * type.byteSize() - 1);
    }

    private static long mask(DType type) {
        return 2 * signBit(type) - 1;
    }
}
