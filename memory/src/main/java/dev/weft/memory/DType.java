package dev.weft.memory;

import java.util.Locale;

/** The type of a tensor's elements. Each prints as its NumPy name, such as {@code float32}. */
public enum DType {
    BOOL(1),
    INT8(1),
    UINT8(1),
    INT16(2),
    UINT16(2),
    INT32(4),
    UINT32(4),
    INT64(8),
    UINT64(8),
    FLOAT8_E4M3FN(1),
    FLOAT8_E5M2(1),
    FLOAT16(2),
    BFLOAT16(2),
    FLOAT32(4),
    FLOAT64(8),
    COMPLEX64(8),
    COMPLEX128(16);

    private final int byteSize;

    DType(int byteSize) {
        this.byteSize = byteSize;
    }

    /** Returns the type with this NumPy name, in any letter case. */
    public static DType parse(String name) {
        return valueOf(name.strip().toUpperCase(Locale.ROOT));
    }

    /** Returns the size of one element in bytes. */
    public int byteSize() {
        return byteSize;
    }

    /** Returns whether an element is a pair of floats: a real and an imaginary part. */
    public boolean isComplex() {
        return this == COMPLEX64 || this == COMPLEX128;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
