package dev.weft.memory.file;

import dev.weft.memory.DType;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Element types as an npy header spells them, such as {@code <f4}: a byte order, a kind and a size. */
final class NpyTypes {
    /** C's types whose size differs between systems, so that a file which names one is ambiguous. */
    private static final Pattern SYSTEM_SIZED = Pattern.compile("[lLpPnN]|u?long|u?intp?|int_");

    /** Strings, raw bytes, dates, durations and long doubles: a kind, a size and perhaps a unit of time. */
    private static final Pattern SIZED = Pattern.compile("([SaUVMmfc])([0-9]{1,18})(?:\\[\\w{1,24}])?");

    /** What NumPy saves for the types of ml_dtypes. The file does not say which one it holds, so Weft gives the bits. */
    private static final Map<String, DType> UNNAMED =
            Map.of("f1", DType.UINT8, "V1", DType.UINT8, "V2", DType.UINT16, "V4", DType.UINT32, "V8", DType.UINT64);

    private NpyTypes() {}

    static String descr(DType dtype, ByteOrder order) {
        String code = code(dtype);
        if (code == null) {
            throw new IllegalArgumentException("the npy format has no name for " + dtype + "; cast it to float32");
        }
        return (dtype.byteSize() == 1 ? "|" : order == ByteOrder.BIG_ENDIAN ? ">" : "<") + code;
    }

    static DType dtype(String descr) {
        DType dtype = find(descr);
        if (dtype == null) {
            throw unsupported(descr);
        }
        return dtype;
    }

    /** The bytes of a type that Weft lacks, by which to step over it in a record. */
    static long sizeOfLacked(String descr) {
        Matcher sized = SIZED.matcher(withoutOrder(descr));
        if (!sized.matches()) {
            throw unsupported(descr);
        }
        return Long.parseLong(sized.group(2)) * (sized.group(1).equals("U") ? Integer.BYTES : 1);
    }

    static boolean isRawBytes(String descr) {
        return withoutOrder(descr).startsWith("V");
    }

    private static String withoutOrder(String descr) {
        return !descr.isEmpty() && "<>|=".indexOf(descr.charAt(0)) >= 0 ? descr.substring(1) : descr;
    }

    private static IllegalArgumentException unsupported(String descr) {
        return unsupported("'" + descr + "'", meaning(withoutOrder(descr)));
    }

    /** The format allows any of a type's spellings in {@code numpy.dtype}, not only the one that NumPy writes. */
    static @Nullable DType find(String descr) {
        String code = withoutOrder(descr);
        if (UNNAMED.containsKey(code)) {
            return UNNAMED.get(code);
        }
        for (DType dtype : DType.values()) {
            String known = code(dtype);
            if (known != null
                    && (code.equals(known)
                            || descr.equals(dtype.toString())
                            || aliases(dtype).contains(code))) {
                return dtype;
            }
        }
        return null;
    }

    static ByteOrder order(String descr) {
        if (descr.startsWith("<")) {
            return ByteOrder.LITTLE_ENDIAN;
        }
        return descr.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.nativeOrder();
    }

    static IllegalArgumentException unsupported(String descr, String meaning) {
        return new IllegalArgumentException(
                "unsupported element type " + PythonText.excerpt(descr) + " (" + meaning + ")");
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

    /** NumPy's letter for a type, and its names after C and Python. */
    private static List<String> aliases(DType dtype) {
        return switch (dtype) {
            case BOOL -> List.of("?", "bool_");
            case INT8 -> List.of("b", "byte");
            case INT16 -> List.of("h", "short");
            case INT32 -> List.of("i", "intc");
            case INT64 -> List.of("q", "longlong");
            case UINT8 -> List.of("B", "ubyte");
            case UINT16 -> List.of("H", "ushort");
            case UINT32 -> List.of("I", "uintc");
            case UINT64 -> List.of("Q", "ulonglong");
            case FLOAT16 -> List.of("e", "half");
            case FLOAT32 -> List.of("f", "single");
            case FLOAT64 -> List.of("d", "double", "float");
            case COMPLEX64 -> List.of("F", "csingle");
            case COMPLEX128 -> List.of("D", "cdouble", "complex");
            case BFLOAT16, FLOAT8_E4M3FN, FLOAT8_E5M2 -> List.of();
        };
    }

    private static String meaning(String code) {
        if (SYSTEM_SIZED.matcher(code).matches()) {
            return "its size depends on the system that wrote the file";
        }
        return switch (code.isEmpty() ? ' ' : code.charAt(0)) {
            case 'O' -> "Python objects, which are never unpickled";
            case 'U', 'S' -> "strings";
            case 'M', 'm' -> "dates or durations";
            case 'V' -> "raw bytes, which are read only in items of 1, 2, 4 or 8";
            default -> "no bool, integer, float or complex type of a known size";
        };
    }
}
