package dev.weft.memory.expression;

import static dev.weft.memory.DType.BOOL;
import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.INT16;
import static dev.weft.memory.DType.INT32;
import static dev.weft.memory.DType.INT64;
import static dev.weft.memory.DType.INT8;
import static dev.weft.memory.DType.UINT64;
import static dev.weft.memory.element.Conversions.isFloat;
import static dev.weft.memory.element.Conversions.isUnsigned;

import dev.weft.memory.DType;
import dev.weft.memory.element.Numbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** The type in which operands meet: PyTorch's, or NumPy's for the unsigned types that PyTorch refuses. */
final class Promotion {
    private Promotion() {}

    /** A Java number has no say, unless both are such. */
    static DType common(Expression one, Expression other) {
        if ((one.literal() == null) == (other.literal() == null)) {
            return common(one.dtype(), other.dtype());
        }
        return computed((one.literal() == null ? one : other).dtype());
    }

    /** The type in which an operand is computed on alone. */
    static DType computed(DType dtype) {
        return common(dtype, dtype);
    }

    static DType common(DType one, DType other) {
        if (one.isComplex() || other.isComplex()) {
            throw new IllegalArgumentException("a formula computes on real numbers; take real() or imaginary() first");
        }
        if (isFloat(one) || isFloat(other)) {
            return one == FLOAT64 || other == FLOAT64 ? FLOAT64 : FLOAT32;
        }
        if (one == BOOL || other == BOOL) {
            return one == BOOL ? other : one;
        }
        if (isUnsigned(one) == isUnsigned(other)) {
            return one.byteSize() > other.byteSize() ? one : other;
        }
        DType signed = isUnsigned(one) ? other : one;
        int unsignedBytes = (isUnsigned(one) ? one : other).byteSize();
        if (signed.byteSize() > unsignedBytes) {
            return signed;
        }
        return unsignedBytes == 1 ? INT16 : unsignedBytes == 2 ? INT32 : unsignedBytes == 4 ? INT64 : FLOAT64;
    }

    static DType typeOf(Number value) {
        if (value instanceof Integer || value instanceof Float) {
            return value instanceof Integer ? INT32 : FLOAT32;
        }
        if (value instanceof Short || value instanceof Byte) {
            return value instanceof Short ? INT16 : INT8;
        }
        if (value instanceof BigInteger big && big.bitLength() >= Long.SIZE) {
            return big.signum() > 0 && big.bitLength() == Long.SIZE ? UINT64 : FLOAT64;
        }
        return value instanceof Long || value instanceof BigInteger ? INT64 : FLOAT64;
    }

    /**
     * A Java number in the type beside it. An integer type must hold its very value.
     *
     * @param asBits whether an integer may also fit the width with the other signedness, as a mask of bits does
     */
    static Expression fitted(Number value, DType dtype, boolean asBits) {
        if (isFloat(dtype)) {
            return Expression.number(value, dtype);
        }
        BigInteger whole = wholeOf(value);
        int size = dtype == BOOL ? 1 : Byte.SIZE * dtype.byteSize();
        boolean fitsSigned = dtype != BOOL && whole != null && whole.bitLength() < size;
        boolean fitsUnsigned = whole != null && whole.signum() >= 0 && whole.bitLength() <= size;
        boolean fits =
                asBits ? fitsSigned || fitsUnsigned : (isUnsigned(dtype) || dtype == BOOL) ? fitsUnsigned : fitsSigned;
        if (whole == null || !fits) {
            throw new IllegalArgumentException(
                    Numbers.misfit(value.toString(), dtype) + "; cast the other operand first");
        }
        return Expression.number(whole.longValue(), dtype);
    }

    /** Null if it has a fraction, or is far past 64 bits. */
    private static @Nullable BigInteger wholeOf(Number value) {
        if (value instanceof Integer || value instanceof Long || value instanceof BigInteger) {
            return value instanceof BigInteger big ? big : BigInteger.valueOf(value.longValue());
        }
        if (!(Math.abs(value.doubleValue()) <= 0x1p64)) {
            return null;
        }
        BigDecimal exact = value instanceof BigDecimal big ? big : new BigDecimal(value.doubleValue());
        return exact.stripTrailingZeros().scale() <= 0 ? exact.toBigInteger() : null;
    }
}
