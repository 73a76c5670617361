package dev.weft.memory.kernel.fold;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;
import java.util.Locale;

/** What a reduction computes, and in which types. */
public enum Operator {
    SUM,
    MIN,
    MAX,
    ARGMIN,
    ARGMAX;

    /** Whether the result is the position of an extreme, which a {@link Search} finds. */
    public boolean searches() {
        return this == ARGMIN || this == ARGMAX;
    }

    /** The type of the result where the caller names none. */
    public DType resultOf(DType source) {
        if (this != SUM) {
            return searches() ? DType.INT64 : source;
        }
        if (Conversions.isFloat(source)) {
            return inputOf(source);
        }
        return Conversions.isUnsigned(source) ? DType.UINT64 : DType.INT64;
    }

    /** The type that a fold reads. A source of any other is cast to it, which loses nothing, except in a search of uint64. */
    public DType inputOf(DType source) {
        if (Conversions.isFloat(source)) {
            return source == DType.FLOAT64 ? source : DType.FLOAT32;
        }
        if (searches()) {
            return source.byteSize() == Long.BYTES || source == DType.UINT32 ? DType.INT64 : DType.INT32;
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
    public long identity(DType partial) {
        double value =
                this == SUM ? 0 : this == MIN || this == ARGMIN ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        return Conversions.bitsOf(value, partial);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
