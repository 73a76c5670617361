package dev.weft.memory.file;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Collectors;

/** What comes before the data in an npy file: the magic bytes, a version, a length and a Python dictionary. */
public record NpyHeader(DType dtype, ByteOrder order, Shape shape, boolean columnMajor) {
    private static final byte[] MAGIC = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y'};
    private static final int MAX_LENGTH = 1 << 20;
    private static final int DATA_ALIGNMENT = 64;

    /** NumPy leaves room for the slowest extent to reach this many digits, so that a file can grow in place. */
    private static final int GROWTH_DIGITS = 21;

    public NpyHeader {
        if (shape.size() > Long.MAX_VALUE / dtype.byteSize()) {
            throw new IllegalArgumentException(dtype + "" + shape + " is past the limit of 2^63 - 1 bytes");
        }
    }

    /** The header to write. Where both axis orders give the same bytes, NumPy calls them row-major. */
    public static NpyHeader of(DType dtype, ByteOrder order, Shape shape, boolean columnMajor) {
        long longAxes =
                Arrays.stream(shape.toArray()).filter(extent -> extent > 1).count();
        return new NpyHeader(dtype, order, shape, columnMajor && longAxes > 1 && shape.size() > 0);
    }

    /** Reads a header, and no byte beyond it. */
    public static NpyHeader read(InputStream in) throws IOException {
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
            return NpyHeaderParser.parse(
                    new String(text, major == 3 ? StandardCharsets.UTF_8 : StandardCharsets.ISO_8859_1));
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

    /** The bytes that NumPy would write. Version 1 has room for any shape of rank 64. */
    public byte[] encode() {
        long[] extents = shape.toArray();
        String tuple = Arrays.stream(extents)
                .mapToObj(Long::toString)
                .collect(Collectors.joining(", ", "(", extents.length == 1 ? ",)" : ")"));
        String text = "{'descr': '" + NpyTypes.descr(dtype, order) + "', 'fortran_order': "
                + (columnMajor ? "True" : "False") + ", 'shape': " + tuple + ", }";
        if (extents.length > 0) {
            String slowest = Long.toString(shape.extent(columnMajor ? -1 : 0));
            text += " ".repeat(GROWTH_DIGITS - slowest.length());
        }
        int start = MAGIC.length + 2 + Short.BYTES;
        text += " ".repeat(DATA_ALIGNMENT - (start + text.length() + 1) % DATA_ALIGNMENT) + "\n";
        return ByteBuffer.allocate(start + text.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MAGIC)
                .put(new byte[] {1, 0})
                .putShort((short) text.length())
                .put(text.getBytes(StandardCharsets.ISO_8859_1))
                .array();
    }

    /** The number of bytes of data. */
    public long dataSize() {
        return shape.size() * dtype.byteSize();
    }

    /** Refuses too few bytes after the header. More are fine: NumPy can save one array after another in a file. */
    public void requireData(long available) throws IOException {
        if (available < dataSize()) {
            throw new IOException("the file is shorter than its header says: " + dtype + shape + " needs " + dataSize()
                    + " bytes of data, and there are " + available);
        }
    }

    /** The data as the tensor that this header describes. */
    public Tensor wrap(MemorySegment data) {
        Layout layout = columnMajor ? Layout.columnMajor(shape) : Layout.rowMajor(shape);
        return Tensor.wrap(data, dtype, layout).withOrder(order);
    }
}
