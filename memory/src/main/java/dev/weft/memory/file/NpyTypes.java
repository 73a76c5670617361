package dev.weft.memory.file;

import dev.weft.memory.DType;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Element types as an npy header spells them, such as {@code <f4}: a byte order, a kind and a size. */
final class NpyTypes {
    private NpyTypes() {}

    static String descr(DType dtype, ByteOrder order) {
        String code = code(dtype);
        if (code == null) {
            throw new IllegalArgumentException("the npy format has no name for " + dtype + "; cast it to float32");
        }
        return (dtype.byteSize() == 1 ? "|" : order == ByteOrder.BIG_ENDIAN ? ">" : "<") + code;
    }

    static DType dtype(String descr) {
        String code = descr.replaceFirst("^[<>|=]", "");
        for (DType dtype : DType.values()) {
            String known = code(dtype);
            // NumPy also reads a type's name here, and some other writers rely on it.
            if (known != null && (code.equals(known) || descr.equals(dtype.toString()))) {
                return dtype;
            }
        }
        if (code.equals("?")) {
            return DType.BOOL;
        }
        throw unsupported("'" + descr + "'", meaning(code));
    }

    static ByteOrder order(String descr) {
        if (descr.startsWith("<")) {
            return ByteOrder.LITTLE_ENDIAN;
        }
        return descr.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.nativeOrder();
    }

    static IllegalArgumentException unsupported(String descr, String meaning) {
        return new IllegalArgumentException(
                "unsupported element type " + NpyHeaderParser.excerpt(descr) + " (" + meaning + ")");
    }

    private static @Nullable String code(DType dtype) {
        return switch (dtype) {
            case BOOL -> "b1";
            case INT8, INT16, INT32, INT64 -> "i" + dtype.byteSize();
            case UINT8, UINT16, UINT32, UINT64 -> "u" + dtype.byteSize();
            case FLOAT16, FLOAT32, FLOAT64 -> "f" + dtype.byteSize();
            case COMPLEX64, COMPLEX128 -> "c" + dtype.byteSize();
            case BFLOAT16, FLOAT8_E4M3FN, FLOAT8_E5M2 -> null;
        };
    }

    private static String meaning(String code) {
        return switch (code.isEmpty() ? ' ' : code.charAt(0)) {
            case 'O' -> "Python objects, which are never unpickled";
            case 'U', 'S' -> "strings";
            case 'M', 'm' -> "dates or durations";
            case 'V' -> "raw bytes, as NumPy saves a type that it cannot name, such as bfloat16";
            default -> "no bool, integer, float or complex type of a known size";
        };
    }
}
