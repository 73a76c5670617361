package dev.weft.memory.file;

import dev.weft.views.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The Python dictionary that starts an npy file, after the magic bytes, a version and a length.
 *
 * @param descr the element type as the file spells it, with its quotes or brackets
 */
record NpyDictionary(String descr, Shape shape, boolean columnMajor) {
    static final byte[] MAGIC = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y'};
    private static final int MAX_LENGTH = 1 << 20;

    /** Reads a header, and no byte beyond it. */
    static NpyDictionary read(InputStream in) throws IOException {
        byte[] magic = in.readNBytes(MAGIC.length);
        if (!Arrays.equals(magic, MAGIC)) {
            byte[] start = Arrays.copyOf(magic, Signatures.LENGTH);
            int length = magic.length + in.readNBytes(start, magic.length, start.length - magic.length);
            throw Signatures.notA("an npy file", Arrays.copyOf(start, length), "it does not start with \\x93NUMPY");
        }
        ByteBuffer version = next(in, 2);
        int major = Byte.toUnsignedInt(version.get());
        int minor = Byte.toUnsignedInt(version.get());
        if (major < 1 || major > 3 || minor != 0) {
            throw new IOException("unsupported npy version " + major + "." + minor + ": 1.0, 2.0 and 3.0 are known");
        }
        long length = major == 1
                ? Short.toUnsignedLong(next(in, 2).getShort())
                : Integer.toUnsignedLong(next(in, 4).getInt());
        if (length > MAX_LENGTH) {
            throw new IOException("the header of " + length + " bytes is past the limit of 1 MiB");
        }
        byte[] text = next(in, (int) length).array();
        try {
            return parse(new PythonText(
                    new String(text, major == 3 ? StandardCharsets.UTF_8 : StandardCharsets.ISO_8859_1)));
        } catch (IllegalArgumentException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static ByteBuffer next(InputStream in, int count) throws IOException {
        byte[] bytes = in.readNBytes(count);
        if (bytes.length < count) {
            throw new IOException("the file is truncated: it ends inside its header");
        }
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static NpyDictionary parse(PythonText text) {
        String descr = null;
        Boolean columnMajor = null;
        Shape shape = null;
        text.expect("{");
        while (!text.accept("}")) {
            String key = text.string();
            text.expect(":");
            switch (key) {
                case "descr" -> descr = text.anyValue();
                case "fortran_order" -> columnMajor = text.bool();
                case "shape" -> shape = text.shape();
                default ->
                    throw new IllegalArgumentException(
                            "the header has the unknown key '" + PythonText.excerpt(key) + "'");
            }
            text.separator("}");
        }
        text.expectEnd();
        return new NpyDictionary(
                present(descr, "descr"), present(shape, "shape"), present(columnMajor, "fortran_order"));
    }

    private static <T> T present(@Nullable T value, String key) {
        if (value == null) {
            throw new IllegalArgumentException("the header lacks the key '" + key + "'");
        }
        return value;
    }

    boolean hasRecords() {
        return descr.startsWith("[");
    }

    /** Refuses too few bytes after the header. More are fine: NumPy can save one array after another in a file. */
    static void requireData(String array, long needed, long available) throws IOException {
        if (available < needed) {
            throw new IOException("the file is shorter than its header says: " + array + " needs " + needed
                    + " bytes of data, and there are " + available);
        }
    }
}
