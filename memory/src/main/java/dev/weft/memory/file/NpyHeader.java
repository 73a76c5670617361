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

/** What comes before the data in an npy file of numbers. */
public record NpyHeader(DType dtype, ByteOrder order, Shape shape, boolean columnMajor) {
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
        NpyDictionary header = NpyDictionary.read(in);
        try {
            if (header.hasRecords()) {
                throw NpyTypes.unsupported(header.descr(), "records, which NpyRecords opens from an npy file");
            }
            if (header.descr().startsWith("(")) {
                throw NpyTypes.unsupported(header.descr(), "subarrays");
            }
            PythonText text = new PythonText(header.descr());
            String type = text.string();
            text.expectEnd();
            return new NpyHeader(NpyTypes.dtype(type), NpyTypes.order(type), header.shape(), header.columnMajor());
        } catch (IllegalArgumentException e) {
            throw new IOException(e.getMessage(), e);
        }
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
        int start = NpyDictionary.MAGIC.length + 2 + Short.BYTES;
        text += " ".repeat(DATA_ALIGNMENT - (start + text.length() + 1) % DATA_ALIGNMENT) + "\n";
        return ByteBuffer.allocate(start + text.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(NpyDictionary.MAGIC)
                .put(new byte[] {1, 0})
                .putShort((short) text.length())
                .put(text.getBytes(StandardCharsets.ISO_8859_1))
                .array();
    }

    /** The number of bytes of data. */
    public long dataSize() {
        return shape.size() * dtype.byteSize();
    }

    /** Refuses too few bytes after the header. */
    public void requireData(long available) throws IOException {
        NpyDictionary.requireData(dtype.toString() + shape, dataSize(), available);
    }

    /** The data as the tensor that this header describes. */
    public Tensor wrap(MemorySegment data) {
        Layout layout = columnMajor ? Layout.columnMajor(shape) : Layout.rowMajor(shape);
        return Tensor.wrap(data, dtype, layout).withOrder(order);
    }
}
