package dev.weft.memory;

import dev.weft.memory.machine.Quotes;
import java.util.Arrays;
import java.util.Locale;

/**
 * The type of a tensor's elements. Each prints as its NumPy name, such as {@code float32}. Later releases may add types,
 * so give a switch over them a default.
 */
public enum DType {
    /** A truth value in one byte. Weft writes 0 or 1, and reads any byte but 0 as true. */
    BOOL(1),
    /** A signed integer of 8 bits: Java's {@code byte}. */
    INT8(1),
    /** An unsigned integer of 8 bits. */
    UINT8(1),
    /** A signed integer of 16 bits: Java's {@code short}. */
    INT16(2),
    /** An unsigned integer of 16 bits. */
    UINT16(2),
    /** A signed integer of 32 bits: Java's {@code int}. */
    INT32(4),
    /** An unsigned integer of 32 bits. */
    UINT32(4),
    /** A signed integer of 64 bits: Java's {@code long}. */
    INT64(8),
    /** An unsigned integer of 64 bits. */
    UINT64(8),
    /** A float with 4 exponent and 3 fraction bits, up to 448. It has no infinity, so an overflow gives NaN. */
    FLOAT8_E4M3FN(1),
    /** A float with 5 exponent and 2 fraction bits, up to 57344: the high byte of a float16. */
    FLOAT8_E5M2(1),
    /** IEEE 754 binary16, with 5 exponent and 10 fraction bits, up to 65504. */
    FLOAT16(2),
    /** A float with 8 exponent and 7 fraction bits: the high half of a float32. */
    BFLOAT16(2),
    /** IEEE 754 binary32: Java's {@code float}. */
    FLOAT32(4),
    /** IEEE 754 binary64: Java's {@code double}. */
    FLOAT64(8),
    /** Two float32 values: the real part, then the imaginary. */
    COMPLEX64(8),
    /** Two float64 values: the real part, then the imaginary. */
    COMPLEX128(16);

    private final int byteSize;

    DType(int byteSize) {
        this.byteSize = byteSize;
    }

    /**
     * Returns the type with this NumPy name, in any letter case and with any spaces around it.
     *
     * @throws IllegalArgumentException if no type has the name
     */
    public static DType parse(String name) {
        String wanted = name.strip();
        for (DType dtype : values()) {
            if (dtype.name().equalsIgnoreCase(wanted)) {
                return dtype;
            }
        }
        throw new IllegalArgumentException(
                "no element type is named " + Quotes.quote(name) + "; the names are " + Arrays.toString(values()));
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
