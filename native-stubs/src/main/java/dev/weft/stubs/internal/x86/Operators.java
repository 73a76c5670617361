package dev.weft.stubs.internal.x86;

import static dev.weft.stubs.internal.x86.Opcode.*;

import dev.weft.memory.DType;
import dev.weft.memory.kernel.formula.Primitive;

/** The instructions of the primitives that keep their type. What AVX2 lacks is built from what it has, for both widths. */
record Operators(Listing list) {
    // The predicates of a comparison of floats.
    static final int EQUAL = 0;
    static final int LESS = 1;
    static final int LESS_EQUAL = 2;
    static final int NOT_EQUAL = 4;

    // The ways to round, without raising an exception.
    static final int NEAREST = 8;
    static final int DOWN = 9;
    static final int UP = 10;
    static final int TO_ZERO = 11;

    Value unary(Primitive primitive, DType type, Value x) {
        boolean wide = type == DType.FLOAT64;
        if (primitive == Primitive.SQRT) {
            return list.apply(wide ? VSQRTPD : VSQRTPS, x);
        }
        int way = primitive == Primitive.RINT ? NEAREST : primitive == Primitive.FLOOR ? DOWN : UP;
        return list.apply(wide ? VROUNDPD : VROUNDPS, way, x);
    }

    Value binary(Primitive primitive, DType type, Value x, Value y) {
        boolean wide = type.byteSize() == Long.BYTES;
        return type == DType.INT32 || type == DType.INT64
                ? ofIntegers(primitive, wide, x, y)
                : ofFloats(primitive, wide, x, y);
    }

    private Value ofFloats(Primitive primitive, boolean wide, Value x, Value y) {
        Opcode compare = wide ? VCMPPD : VCMPPS;
        return switch (primitive) {
            case ADD -> list.apply(wide ? VADDPD : VADDPS, x, y);
            case SUBTRACT -> list.apply(wide ? VSUBPD : VSUBPS, x, y);
            case MULTIPLY -> list.apply(wide ? VMULPD : VMULPS, x, y);
            case DIVIDE -> list.apply(wide ? VDIVPD : VDIVPS, x, y);
            case AT_MOST -> list.apply(wide ? VMINPD : VMINPS, y, x);
            case AT_LEAST -> list.apply(wide ? VMAXPD : VMAXPS, y, x);
            case MINIMUM -> minimum(wide, x, y);
            case MAXIMUM -> negative(wide, minimum(wide, negative(wide, x), negative(wide, y)));
            case LESS -> list.apply(compare, LESS, x, y);
            case LESS_EQUAL -> list.apply(compare, LESS_EQUAL, x, y);
            case EQUAL -> list.apply(compare, EQUAL, x, y);
            case NOT_EQUAL -> list.apply(compare, NOT_EQUAL, x, y);
            default -> throw new IllegalArgumentException(primitive + " takes no floats");
        };
    }

    /** As Java's. The instruction gives its second operand for a tie or a NaN, so both orders keep a NaN and the sign of -0. */
    private Value minimum(boolean wide, Value x, Value y) {
        Opcode least = wide ? VMINPD : VMINPS;
        return list.apply(VPOR, list.apply(least, x, y), list.apply(least, y, x));
    }

    private Value negative(boolean wide, Value x) {
        return list.apply(VPXOR, x, wide ? list.longs(Long.MIN_VALUE) : list.ints(Integer.MIN_VALUE));
    }

    private Value ofIntegers(Primitive primitive, boolean wide, Value x, Value y) {
        Opcode greater = wide ? VPCMPGTQ : VPCMPGTD;
        Opcode equal = wide ? VPCMPEQQ : VPCMPEQD;
        return switch (primitive) {
            case ADD -> list.apply(wide ? VPADDQ : VPADDD, x, y);
            case SUBTRACT -> list.apply(wide ? VPSUBQ : VPSUBD, x, y);
            case MULTIPLY -> wide ? productOfLongs(x, y) : list.apply(VPMULLD, x, y);
            case MINIMUM -> wide ? list.select(list.apply(greater, x, y), y, x) : list.apply(VPMINSD, x, y);
            case MAXIMUM -> wide ? list.select(list.apply(greater, x, y), x, y) : list.apply(VPMAXSD, x, y);
            case AND -> list.apply(VPAND, x, y);
            case OR -> list.apply(VPOR, x, y);
            case XOR -> list.apply(VPXOR, x, y);
            case SHIFT_LEFT -> list.apply(wide ? VPSLLVQ : VPSLLVD, x, y);
            case SHIFT_RIGHT, SHIFT_DOWN -> list.apply(wide ? VPSRLVQ : VPSRLVD, x, y);
            case SHIFT_RIGHT_SIGNED -> wide ? signedShiftOfLongs(x, y) : list.apply(VPSRAVD, x, y);
            case LESS -> list.apply(greater, y, x);
            case LESS_EQUAL -> list.apply(VPXOR, list.apply(greater, x, y), list.ints(-1));
            case EQUAL -> list.apply(equal, x, y);
            case NOT_EQUAL -> list.apply(VPXOR, list.apply(equal, x, y), list.ints(-1));
            default -> throw new IllegalArgumentException(primitive + " takes no integers");
        };
    }

    /** From the products of their halves. */
    private Value productOfLongs(Value x, Value y) {
        Value half = list.longs(Integer.SIZE);
        Value one = list.apply(VPMULUDQ, list.apply(VPSRLVQ, x, half), y);
        Value other = list.apply(VPMULUDQ, list.apply(VPSRLVQ, y, half), x);
        Value high = list.apply(VPSLLVQ, list.apply(VPADDQ, one, other), half);
        return list.apply(VPADDQ, list.apply(VPMULUDQ, x, y), high);
    }

    /** A negative number is inverted before and after. */
    private Value signedShiftOfLongs(Value x, Value count) {
        Value sign = list.apply(VPCMPGTQ, list.longs(0), x);
        return list.apply(VPXOR, list.apply(VPSRLVQ, list.apply(VPXOR, x, sign), count), sign);
    }
}
