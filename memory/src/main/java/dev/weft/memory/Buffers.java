package dev.weft.memory;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.List;
import java.util.function.Function;

/** A tensor's memory as a buffer of {@code java.nio}. */
final class Buffers {
    /** The most that the JDK shows of a segment as a buffer. */
    private static final int MAX_BYTES = Integer.MAX_VALUE - 8;

    private Buffers() {}

    static ByteBuffer bytes(Tensor tensor) {
        return overBytes(tensor, dense(tensor, ByteBuffer.class), ByteBuffer.class);
    }

    static ShortBuffer shorts(Tensor tensor) {
        List<DType> held = List.of(DType.INT16, DType.UINT16, DType.FLOAT16, DType.BFLOAT16);
        return typed(tensor, ShortBuffer.class, held, ByteBuffer::asShortBuffer, short[].class, ShortBuffer::wrap);
    }

    static CharBuffer chars(Tensor tensor) {
        List<DType> held = List.of(DType.UINT16);
        return typed(tensor, CharBuffer.class, held, ByteBuffer::asCharBuffer, char[].class, CharBuffer::wrap);
    }

    static IntBuffer ints(Tensor tensor) {
        List<DType> held = List.of(DType.INT32, DType.UINT32);
        return typed(tensor, IntBuffer.class, held, ByteBuffer::asIntBuffer, int[].class, IntBuffer::wrap);
    }

    static LongBuffer longs(Tensor tensor) {
        List<DType> held = List.of(DType.INT64, DType.UINT64);
        return typed(tensor, LongBuffer.class, held, ByteBuffer::asLongBuffer, long[].class, LongBuffer::wrap);
    }

    static FloatBuffer floats(Tensor tensor) {
        List<DType> held = List.of(DType.FLOAT32);
        return typed(tensor, FloatBuffer.class, held, ByteBuffer::asFloatBuffer, float[].class, FloatBuffer::wrap);
    }

    static DoubleBuffer doubles(Tensor tensor) {
        List<DType> held = List.of(DType.FLOAT64);
        return typed(tensor, DoubleBuffer.class, held, ByteBuffer::asDoubleBuffer, double[].class, DoubleBuffer::wrap);
    }

    /** A typed buffer is either a view of a {@code ByteBuffer}, or wraps an array of its own type. */
    private static <A, B extends Buffer> B typed(
            Tensor tensor,
            Class<B> kind,
            List<DType> held,
            Function<ByteBuffer, B> ofBytes,
            Class<A> arrayType,
            Function<A, B> ofArray) {
        if (!held.contains(tensor.dtype())) {
            throw refusal(tensor, kind, "that holds only " + held + "; cast or reinterpret the tensor first");
        }
        MemorySegment data = dense(tensor, kind);
        Object array = data.heapBase().orElse(null);
        if (!arrayType.isInstance(array)) {
            return ofBytes.apply(overBytes(tensor, data, kind));
        }
        int width = tensor.dtype().byteSize();
        if (tensor.order() != ByteOrder.nativeOrder() || data.address() % width != 0) {
            throw refusal(
                    tensor,
                    kind,
                    "its elements are not those of the " + arrayType.getSimpleName()
                            + " behind it, but have another byte order or lie across them; copy it first");
        }
        return kind.cast(
                ofArray.apply(arrayType.cast(array)).slice((int) (data.address() / width), (int) tensor.size()));
    }

    private static MemorySegment dense(Tensor tensor, Class<?> kind) {
        return tensor.withOrder(ByteOrder.nativeOrder())
                .denseSegment()
                .orElseThrow(() -> refusal(tensor, kind, whyNotDense(tensor) + "; copy it first"));
    }

    /** A view with no strides may be contiguous all the same, as a slice that removes a pad is. */
    private static String whyNotDense(Tensor tensor) {
        return tensor.byteStrides().isPresent()
                ? "its elements do not follow each other in row-major order"
                : "it has no strides, as after a pad, a roll or an index list";
    }

    private static ByteBuffer overBytes(Tensor tensor, MemorySegment data, Class<?> kind) {
        if (data.byteSize() > MAX_BYTES) {
            throw refusal(
                    tensor,
                    kind,
                    data.byteSize() + " bytes are past the limit of " + MAX_BYTES + "; take it in slices");
        }
        try {
            return data.asByteBuffer().order(tensor.order());
        } catch (UnsupportedOperationException _) {
            // The JDK does not tell the array behind a read-only segment, so only the attempt shows that it is no
            // byte[].
            String array = data.heapBase()
                    .map(base -> "an array of another type, " + base.getClass().getSimpleName())
                    .orElse("a read-only array that is no byte[]");
            throw refusal(tensor, kind, "it lies in " + array + "; copy it first");
        }
    }

    private static IllegalArgumentException refusal(Tensor tensor, Class<?> kind, String cause) {
        return new IllegalArgumentException("view " + tensor.describe() + " as " + kind.getSimpleName() + ": " + cause);
    }
}
