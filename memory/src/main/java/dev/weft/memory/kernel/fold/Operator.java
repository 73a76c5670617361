package dev.weft.memory.kernel.fold;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;
import java.util.Locale;

/** What a reduction computes, and in which types. */
public enum Operator {
    SUM,
    MIN,
    MAX;

    /** The type of the result where the caller names none. */
    public DType resultOf(DType source) {
        if (this != SUM) {
            return source;
        }
        if (Conversions.isFloat(source)) {
            return inputOf(source);
        }
        return Conversions.isUnsigned(source) ? DType.UINT64 : DType.INT64;
    }

    /** The type that a fold reads. A source of any other is cast to it, which loses nothing. */
    public DType inputOf(DType source) {
        if (Conversions.isFloat(source)) {
            return source == DType.FLOAT64 ? source : DType.FLOAT32;
        }
        if (this == SUM) {
            return source.byteSize() < Integer.BYTES ? DType.INT32 : source;
        }
        return source == DType.BOOL ? DType.UINT8 : source;
    }

    /** The type of the partial results. */
    public DType partialOf(DType source, DType target) {
        if (this != SUM) {
            return inputOf(source);
        }
        if (Conversions.isFloat(source)) {
            return target == DType.FLOAT64 ? target : inputOf(source);
        }
        return resultOf(source);
    }

    /** The bits of the partial result of no elements. An infinity saturates to an integer type's extreme. */
    long identity(DType partial) {
        double value = this == SUM ? 0 : this == MIN ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        return Conversions.bitsOf(value, partial);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
