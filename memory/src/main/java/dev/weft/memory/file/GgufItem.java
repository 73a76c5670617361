package dev.weft.memory.file;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A value of GGUF metadata, whose bytes have been checked and stay in the mapping.
 *
 * @param type of the value, or of the elements if it is an array
 * @param count the elements of an array, or else {@link #SINGLE}
 * @param bytes a number, the UTF-8 of a string, or the elements of an array
 */
public record GgufItem(Type type, int count, MemorySegment bytes, ByteOrder order) {
    private static final int SINGLE = -1;
    private static final int DEEPEST = 16;

    /** In the order of their numbers in the file. */
    public enum Type {
        UINT8(DType.UINT8),
        INT8(DType.INT8),
        UINT16(DType.UINT16),
        INT16(DType.INT16),
        UINT32(DType.UINT32),
        INT32(DType.INT32),
        FLOAT32(DType.FLOAT32),
        BOOL(DType.BOOL),
        STRING(null),
        ARRAY(null),
        UINT64(DType.UINT64),
        INT64(DType.INT64),
        FLOAT64(DType.FLOAT64);

        private static final Type[] BY_NUMBER = values();

        private final @Nullable DType dtype;

        Type(@Nullable DType dtype) {
            this.dtype = dtype;
        }

        public @Nullable DType dtype() {
            return dtype;
        }

        private int leastBytes() {
            return dtype != null ? dtype.byteSize() : this == STRING ? Long.BYTES : Integer.BYTES + Long.BYTES;
        }

        private static Type read(GgufCursor in) throws IOException {
            int number = in.readInt();
            if (number < 0 || number >= BY_NUMBER.length) {
                throw new IOException("a value has the unknown type " + Integer.toUnsignedString(number));
            }
            return BY_NUMBER[number];
        }
    }

    /** Reads a type and its value. */
    static GgufItem read(GgufCursor in) throws IOException {
        return read(in, Type.read(in), 0);
    }

    private static GgufItem read(GgufCursor in, Type type, int depth) throws IOException {
        if (type != Type.ARRAY) {
            return new GgufItem(type, SINGLE, in.since(skipSingle(in, type)), in.order());
        }
        if (depth == DEEPEST) {
            throw new IOException("arrays are nested past the limit of " + DEEPEST);
        }
        Type element = Type.read(in);
        int count = in.readCount("elements of an array", element.leastBytes());
        long start = in.position();
        if (element.dtype != null) {
            in.skip((long) count * element.leastBytes());
        } else {
            for (int k = 0; k < count; k++) {
                skip(in, element, depth + 1);
            }
        }
        return new GgufItem(element, count, in.since(start), in.order());
    }

    /** Makes no object for a string, since a vocabulary has hundreds of thousands. */
    private static void skip(GgufCursor in, Type type, int depth) throws IOException {
        if (type == Type.ARRAY) {
            read(in, type, depth);
        } else {
            skipSingle(in, type);
        }
    }

    private static long skipSingle(GgufCursor in, Type type) throws IOException {
        return in.skip(type == Type.STRING ? in.readCount("bytes of a string", 1) : type.leastBytes());
    }

    public boolean isArray() {
        return count != SINGLE;
    }

    /** Whether this is one integer, of any width. */
    public boolean isInteger() {
        return !isArray() && type.dtype != null && type != Type.BOOL && type != Type.FLOAT32 && type != Type.FLOAT64;
    }

    public String text() {
        return GgufCursor.text(bytes);
    }

    /** A number with rank 0, or an array of numbers or the bytes of a string with rank 1. */
    public Tensor tensor() {
        DType dtype = type.dtype == null ? DType.UINT8 : type.dtype;
        Shape shape = isArray() || type.dtype == null ? Shape.of(bytes.byteSize() / dtype.byteSize()) : Shape.of();
        return Tensor.wrap(bytes, dtype, shape).withOrder(order);
    }

    /** Finds where the first so many elements of an array start, and returns what reads one by its index. */
    public IntFunction<GgufItem> elements(int wanted) {
        if (type.dtype != null) {
            return index -> elementAt(index * type.leastBytes());
        }
        int[] starts = new int[wanted];
        GgufCursor in = new GgufCursor(bytes, order);
        try {
            for (int k = 0; k < wanted; k++) {
                starts[k] = (int) in.position();
                skip(in, type, 1);
            }
        } catch (IOException e) {
            throw changed(e);
        }
        return index -> elementAt(starts[index]);
    }

    private GgufItem elementAt(int start) {
        try {
            return read(new GgufCursor(bytes.asSlice(start), order), type, 1);
        } catch (IOException e) {
            throw changed(e);
        }
    }

    private static UncheckedIOException changed(IOException cause) {
        return new UncheckedIOException("the GGUF file has changed since it was opened", cause);
    }
}
