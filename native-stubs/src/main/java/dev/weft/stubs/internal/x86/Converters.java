package dev.weft.stubs.internal.x86;

import static dev.weft.stubs.internal.x86.Opcode.*;
import static dev.weft.stubs.internal.x86.Operators.EQUAL;
import static dev.weft.stubs.internal.x86.Operators.LESS_EQUAL;

import dev.weft.memory.DType;

/**
 * Java's casts, which saturate and make 0 of a NaN where the instructions give the lowest integer. In lanes of 64 bits, a value of
 * 32 bits lies in the low half, and the high half holds anything.
 */
record Converters(Listing list, Accesses accesses) {
    Value convert(Value x, DType from, DType to) {
        if (from == DType.INT64) {
            return to == DType.INT32
                    ? x
                    : to == DType.FLOAT64 ? doubleOfLong(x) : floatOfDouble(doubleOfLong(sticky(x)));
        }
        if (from == DType.FLOAT64) {
            return to == DType.FLOAT32 ? floatOfDouble(x) : to == DType.INT32 ? intOfDouble(x) : longOfDouble(x);
        }
        if (to.byteSize() == Integer.BYTES) {
            return to == DType.FLOAT32 ? list.apply(VCVTDQ2PS, x) : intOfFloat(x);
        }
        Value halves = accesses.packed(x, Long.BYTES, Integer.BYTES);
        if (from == DType.INT32) {
            return list.apply(to == DType.INT64 ? VPMOVSXDQ : VCVTDQ2PD, halves);
        }
        return to == DType.FLOAT64 ? list.apply(VCVTPS2PD, halves) : longOfDouble(list.apply(VCVTPS2PD, halves));
    }

    private Value intOfFloat(Value x) {
        Value isHigh = list.apply(VCMPPS, LESS_EQUAL, list.floats(0x1p31f), x);
        return list.apply(VPAND, list.apply(VPXOR, list.apply(VCVTTPS2DQ, x), isHigh), list.apply(VCMPPS, EQUAL, x, x));
    }

    /** The same, brought between 0 and a limit. A NaN loses the maximum, and the lowest integer loses an unsigned minimum. */
    Value saturated(Value x, Value limit) {
        return list.apply(VPMINUD, list.apply(VCVTTPS2DQ, list.apply(VMAXPS, x, list.floats(0))), limit);
    }

    private Value floatOfDouble(Value x) {
        return list.apply(VPMOVZXDQ, list.apply(VCVTPD2PS, x));
    }

    private Value intOfDouble(Value x) {
        Value number = list.apply(VMINPD, withoutNaN(x), list.doubles(Integer.MAX_VALUE));
        return list.apply(VPMOVZXDQ, list.apply(VCVTTPD2DQ, number));
    }

    private Value withoutNaN(Value x) {
        return list.apply(VPAND, x, list.apply(VCMPPD, EQUAL, x, x));
    }

    /** Each half of the result shows in the low bits of its sum with 1.5 * 2^52. */
    private Value longOfDouble(Value x) {
        Value least = list.apply(VMAXPD, withoutNaN(x), list.doubles(-0x1p63));
        Value whole =
                list.apply(VROUNDPD, Operators.TO_ZERO, list.apply(VMINPD, least, list.doubles(Math.nextDown(0x1p63))));
        Value high = list.apply(VROUNDPD, Operators.DOWN, list.apply(VMULPD, whole, list.doubles(0x1p-32)));
        Value low = list.apply(VSUBPD, whole, list.apply(VMULPD, high, list.doubles(0x1p32)));
        Value anchor = list.doubles(0x1.8p52);
        Value both = list.apply(
                VPOR,
                list.apply(VPSLLVQ, list.apply(VADDPD, high, anchor), list.longs(Integer.SIZE)),
                list.apply(VPAND, list.apply(VADDPD, low, anchor), list.longs(0xFFFF_FFFFL)));
        return list.select(list.apply(VCMPPD, LESS_EQUAL, list.doubles(0x1p63), x), list.longs(Long.MAX_VALUE), both);
    }

    /** The halves become the fractions of 2^84 and 2^52, so only their sum rounds. */
    private Value doubleOfLong(Value x) {
        Value high = list.apply(VPXOR, list.apply(VPSRLVQ, x, list.longs(Integer.SIZE)), list.doubles(0x1p84 + 0x1p63));
        Value low = list.apply(VPOR, list.apply(VPAND, x, list.longs(0xFFFF_FFFFL)), list.doubles(0x1p52));
        return list.apply(VADDPD, list.apply(VSUBPD, high, list.doubles(0x1p84 + 0x1p63 + 0x1p52)), low);
    }

    /** A long that a double holds and that rounds to the same float: one bit stands for the eleven that may not fit. */
    private Value sticky(Value x) {
        Value low = list.longs(0x7FF);
        Value carried = list.apply(VPOR, x, list.apply(VPADDQ, list.apply(VPAND, x, low), low));
        Value odd = list.apply(VPAND, carried, list.longs(~0x7FF));
        Value beyond = list.apply(VPSRLVQ, list.apply(VPADDQ, x, list.longs(1L << 53)), list.longs(54));
        return list.select(list.apply(VPCMPEQQ, beyond, list.longs(0)), x, odd);
    }

    Value fromFloat16(Value bits) {
        return list.apply(VCVTPH2PS, accesses.packed(bits, Integer.BYTES, Short.BYTES));
    }

    /** Side by side, in half a vector. */
    Value toPackedFloat16(Value x) {
        return list.apply(VCVTPS2PH, Operators.NEAREST, x);
    }

    /** It rounds to nearest even, and keeps a NaN one by its quiet bit. */
    Value toBfloat16(Value x) {
        Value half = list.ints(Short.SIZE);
        Value odd = list.apply(VPAND, list.apply(VPSRLVD, x, half), list.ints(1));
        Value rounded = list.apply(VPADDD, list.apply(VPADDD, x, list.ints(0x7FFF)), odd);
        Value quiet = list.apply(VPOR, x, list.ints(0x40_0000));
        return list.apply(VPSRLVD, list.select(list.apply(VCMPPS, EQUAL, x, x), rounded, quiet), half);
    }
}
