package dev.weft.memory.kernel.formula;

import static dev.weft.memory.DType.BFLOAT16;
import static dev.weft.memory.DType.BOOL;
import static dev.weft.memory.DType.FLOAT16;
import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.FLOAT8_E4M3FN;
import static dev.weft.memory.DType.FLOAT8_E5M2;
import static dev.weft.memory.DType.INT32;
import static dev.weft.memory.DType.INT64;
import static dev.weft.memory.DType.UINT32;
import static dev.weft.memory.DType.UINT64;
import static dev.weft.memory.element.Conversions.isFloat;
import static dev.weft.memory.element.Conversions.isNarrowFloat;
import static dev.weft.memory.element.Conversions.isUnsigned;
import static dev.weft.memory.kernel.formula.Primitive.LESS;
import static dev.weft.memory.kernel.formula.Primitive.MAXIMUM;
import static dev.weft.memory.kernel.formula.Primitive.MINIMUM;
import static dev.weft.memory.kernel.formula.Primitive.NOT_EQUAL;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;

/** The casts of {@link Conversions} as primitives. A narrow float travels as its bits, and a bool as a truth value. */
final class Casts {
    private static final int FRACTION_BITS = 23;
    private static final int BIAS = 127;

    /** The bits that an int64 has and a float64 lacks. */
    private static final int SPARE_BITS = 11;

    private Casts() {}

    /** The lanes in which a real type travels. */
    static DType lanesOf(DType dtype) {
        return dtype == FLOAT32 || dtype == FLOAT64 ? dtype : dtype.byteSize() == Long.BYTES ? INT64 : INT32;
    }

    static Term cast(Term value, DType from, DType to) {
        if (from == to) {
            return value;
        }
        if (from == BOOL) {
            return value.to(to.byteSize() == Long.BYTES ? INT64 : INT32)
                    .and(Conversions.convert(1, BOOL, to))
                    .as(lanesOf(to));
        }
        if (isNarrowFloat(from)) {
            return cast(widened(value, from), FLOAT32, to);
        }
        if (to == BOOL) {
            return value.apply(NOT_EQUAL, 0).to(INT32);
        }
        if (!isFloat(from)) {
            return isFloat(to) ? integerToFloat(value, from, to) : betweenIntegers(value, from, to);
        }
        if (isNarrowFloat(to)) {
            return narrowed(from == FLOAT64 ? roundedToOdd(value) : value, to);
        }
        return isFloat(to) ? value.to(to) : saturated(value, to);
    }

    /** The same bits as another type of their size. */
    static Term reinterpreted(Term value, DType to) {
        Term bits = value.as(lanesOf(to));
        return isNarrowFloat(to) ? wrapped(bits, to.byteSize() == 1 ? DType.UINT8 : DType.UINT16) : wrapped(bits, to);
    }

    /** Brings an integer that may have overflowed its type back into range. */
    static Term wrapped(Term value, DType type) {
        int spare = value.size() - Byte.SIZE * type.byteSize();
        if (spare == 0) {
            return value;
        }
        return isUnsigned(type)
                ? value.and(-1 >>> spare)
                : value.shiftLeft(spare).shiftRightSigned(spare);
    }

    private static Term betweenIntegers(Term value, DType from, DType to) {
        Term moved = value.to(lanesOf(to));
        if (from == UINT32 && to.byteSize() == Long.BYTES) {
            return moved.and(0xFFFF_FFFFL);
        }
        boolean holds = from.byteSize() < to.byteSize() && (isUnsigned(from) || !isUnsigned(to));
        return holds ? moved : wrapped(moved, to);
    }

    private static Term integerToFloat(Term value, DType from, DType to) {
        if (from == UINT32) {
            return cast(value.xor(value.signBit()).to(FLOAT64).plus(0x1p31), FLOAT64, to);
        }
        if (!isNarrowFloat(to)) {
            // Half of a large uint64 fits an int64. It keeps the last bit, which can break a tie.
            return from == UINT64
                    ? value.isBelow(0)
                            .select(value.shiftRight(1).or(value.and(1)).to(to).times(2), value.to(to))
                    : value.to(to);
        }
        if (from.byteSize() < Long.BYTES) {
            DType exact = from == INT32 ? FLOAT64 : FLOAT32;
            return cast(value.to(exact), exact, to);
        }
        // The last bit of a long integer stands for all that a float64 has to cut off.
        Primitive shift = from == UINT64 ? Primitive.SHIFT_RIGHT : Primitive.SHIFT_RIGHT_SIGNED;
        Term isLong = value.shiftLeft(SPARE_BITS).apply(shift, SPARE_BITS).apply(NOT_EQUAL, value);
        Term sticky = value.and((1 << SPARE_BITS) - 1).apply(MINIMUM, 1);
        Term odd = value.apply(shift, SPARE_BITS).or(sticky).to(FLOAT64).times(1 << SPARE_BITS);
        return cast(isLong.select(odd, value.to(FLOAT64)), FLOAT64, to);
    }

    private static Term saturated(Term value, DType to) {
        if (to == INT32) {
            return value.to(INT32);
        }
        if (to.byteSize() < Integer.BYTES) {
            int count = 1 << (Byte.SIZE * to.byteSize());
            int lowest = isUnsigned(to) ? 0 : -count / 2;
            return value.to(INT32).apply(MAXIMUM, lowest).apply(MINIMUM, lowest + count - 1);
        }
        Term wide = value.to(FLOAT64);
        Term whole = to == INT64 ? wide.to(INT64) : wide.to(INT64).apply(MAXIMUM, 0);
        if (to == UINT64) {
            return wide.isAbove(Math.nextDown(0x1p63))
                    .select(wide.minus(0x1p63).to(INT64).or(Long.MIN_VALUE), whole);
        }
        return to == INT64 ? whole : whole.apply(MINIMUM, 0xFFFF_FFFFL).to(INT32);
    }

    /** Of the two float32s around an inexact value, the odd one, from which a second rounding gives what one would. */
    private static Term roundedToOdd(Term value) {
        Term nearest = value.to(FLOAT32);
        Term back = nearest.to(FLOAT64);
        Term inward = nearest.bits()
                .plus(value.magnitude().apply(LESS, back.magnitude()).to(INT32));
        return inward.or(back.apply(NOT_EQUAL, value).to(INT32).and(1)).asFloat();
    }

    private static Term widened(Term bits, DType from) {
        if (from == BFLOAT16) {
            return bits.shiftLeft(16).asFloat();
        }
        if (from != FLOAT8_E4M3FN) {
            return (from == FLOAT8_E5M2 ? bits.shiftLeft(8) : bits).apply(Primitive.FROM_FLOAT16, FLOAT32);
        }
        // One place down in a float16, it is 256 times too small. Only the largest magnitude, a NaN, carries into the
        // gap.
        Term low = bits.shiftLeft(24).shiftRightSigned(17).and(0xBF80);
        return low.or(low.plus(0x80).and(0x4000))
                .apply(Primitive.FROM_FLOAT16, FLOAT32)
                .times(256);
    }

    private static Term narrowed(Term value, DType to) {
        if (to == FLOAT16 || to == BFLOAT16) {
            return value.apply(to == FLOAT16 ? Primitive.TO_FLOAT16 : Primitive.TO_BFLOAT16, INT32);
        }
        int fractionBits = to == FLOAT8_E4M3FN ? 3 : 2;
        int bias = to == FLOAT8_E4M3FN ? 7 : 15;
        int dropped = FRACTION_BITS - fractionBits;
        Term size = value.magnitude();
        // The last place of this sum is the smallest subnormal, so the addition does the rounding.
        Term anchor = size.constant(Math.scalb(1.0, 1 - bias + dropped));
        Term subnormal = size.plus(anchor).bits().minus(anchor.bits());
        Term normal = size.bits()
                .plus(size.bits().shiftRight(dropped).and(1))
                .plus((1 << (dropped - 1)) - 1 - ((BIAS - bias) << FRACTION_BITS))
                .shiftRight(dropped);
        Term code = size.isBelow(Math.scalb(1.0, 1 - bias)).select(subnormal, normal);
        Term limited = to == FLOAT8_E4M3FN
                ? code.apply(MINIMUM, 0x7F)
                : value.apply(NOT_EQUAL, value).select(code.constant(0x7E), code.apply(MINIMUM, 0x7C));
        return limited.or(value.bits().shiftRight(24).and(0x80));
    }
}
