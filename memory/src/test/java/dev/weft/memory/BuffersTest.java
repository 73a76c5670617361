package dev.weft.memory;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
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
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BuffersTest {
    private static final int COUNT = 2 + 300 * 70 + 3;

    enum Kind {
        SHORT(DType.INT16, ByteBuffer::asShortBuffer, Tensor::asShortBuffer),
        CHAR(DType.UINT16, ByteBuffer::asCharBuffer, Tensor::asCharBuffer),
        INT(DType.INT32, ByteBuffer::asIntBuffer, Tensor::asIntBuffer),
        LONG(DType.INT64, ByteBuffer::asLongBuffer, Tensor::asLongBuffer),
        FLOAT(DType.FLOAT32, ByteBuffer::asFloatBuffer, Tensor::asFloatBuffer),
        DOUBLE(DType.FLOAT64, ByteBuffer::asDoubleBuffer, Tensor::asDoubleBuffer);

        final DType dtype;

        @SuppressWarnings("ImmutableEnumChecker")
        final Function<ByteBuffer, Buffer> ofBytes;

        @SuppressWarnings("ImmutableEnumChecker")
        final Function<Tensor, Buffer> ofTensor;

        Kind(DType dtype, Function<ByteBuffer, Buffer> ofBytes, Function<Tensor, Buffer> ofTensor) {
            this.dtype = dtype;
            this.ofBytes = ofBytes;
            this.ofTensor = ofTensor;
        }

        Buffer overAnArray() {
            return switch (this) {
                case SHORT -> ShortBuffer.allocate(COUNT);
                case CHAR -> CharBuffer.allocate(COUNT);
                case INT -> IntBuffer.allocate(COUNT);
                case LONG -> LongBuffer.allocate(COUNT);
                case FLOAT -> FloatBuffer.allocate(COUNT);
                case DOUBLE -> DoubleBuffer.allocate(COUNT);
            };
        }
    }

    private static Tensor wrap(Buffer buffer, long... extents) {
        return switch (buffer) {
            case ShortBuffer typed -> Tensor.wrap(typed, extents);
            case CharBuffer typed -> Tensor.wrap(typed, extents);
            case IntBuffer typed -> Tensor.wrap(typed, extents);
            case LongBuffer typed -> Tensor.wrap(typed, extents);
            case FloatBuffer typed -> Tensor.wrap(typed, extents);
            case DoubleBuffer typed -> Tensor.wrap(typed, extents);
            case ByteBuffer typed -> Tensor.wrap(typed, DType.INT8, extents);
        };
    }

    private static int get(Buffer buffer, int index) {
        return switch (buffer) {
            case ShortBuffer typed -> typed.get(index);
            case CharBuffer typed -> typed.get(index);
            case IntBuffer typed -> typed.get(index);
            case LongBuffer typed -> (int) typed.get(index);
            case FloatBuffer typed -> (int) typed.get(index);
            case DoubleBuffer typed -> (int) typed.get(index);
            case ByteBuffer typed -> typed.get(index);
        };
    }

    @ParameterizedTest
    @EnumSource
    void everyKindOfBufferGoesInAndComesOutWithNoCopy(Kind kind) {
        assertShared(kind, kind.overAnArray());
        int size = 1 + COUNT * kind.dtype.byteSize();
        for (ByteOrder order : List.of(LITTLE_ENDIAN, BIG_ENDIAN)) {
            for (ByteBuffer bytes : List.of(ByteBuffer.allocate(size), ByteBuffer.allocateDirect(size))) {
                Buffer writable = kind.ofBytes.apply(bytes.position(1).order(order));
                assertShared(kind, writable);

                Tensor fixed = wrap(kind.ofBytes.apply(bytes.asReadOnlyBuffer().order(order)));
                assertThrows(IllegalArgumentException.class, () -> fixed.fill(0));
                assertTrue(kind.ofTensor.apply(fixed).isReadOnly());
                assertEquals(writable.clear(), kind.ofTensor.apply(fixed));
                assertEquals(order, fixed.asByteBuffer().order());
            }
        }
    }

    private static void assertShared(Kind kind, Buffer buffer) {
        Tensor tensor = wrap(buffer.position(2).limit(COUNT - 3), -1, 70);
        assertEquals(kind.dtype + "[300, 70]", tensor.describe());
        Buffer out = kind.ofTensor.apply(tensor.slice("1:3"));

        Tensor numbers = Tensor.wrap(IntStream.rangeClosed(1, 300 * 70).toArray(), 70, 300)
                .transpose();
        numbers.castTo(tensor);
        int[] expected = numbers.toIntArray();
        assertArrayEquals(
                expected, IntStream.range(2, COUNT - 3).map(k -> get(buffer, k)).toArray());
        assertArrayEquals(numbers.transpose().toIntArray(), tensor.transpose().toIntArray());
        assertEquals(List.of(2, 0, 140, 140), List.of(buffer.position(), out.position(), out.limit(), out.capacity()));
        assertEquals(buffer.isDirect(), out.isDirect());
        assertArrayEquals(
                numbers.slice("1:3").toIntArray(),
                IntStream.range(0, 140).map(k -> get(out, k)).toArray());
        assertEquals(List.of(0, 0), List.of(get(buffer.clear(), 1), get(buffer, COUNT - 3)));
    }

    @Test
    void aBufferOverAnArrayHasThatArray() {
        float[] data = {0, 1, 2, 3, 4, 5};
        FloatBuffer row = Tensor.wrap(data, 2, 3).select(0, 1).asFloatBuffer();
        assertSame(data, row.array());
        assertEquals(3, row.arrayOffset());
        assertFalse(Tensor.wrap(data).slice(":0").asFloatBuffer().hasRemaining());
        assertEquals(4, Tensor.wrap(row.asReadOnlyBuffer()).getFloat(1));
    }

    @Test
    void aBufferEndsWithItsArena() {
        ShortBuffer bits;
        try (Arena arena = Arena.ofConfined()) {
            bits = Tensor.wrap(new float[] {1.5f}).cast(arena, DType.FLOAT16).asShortBuffer();
            assertEquals(1.5f, Float.float16ToFloat(bits.get(0)));
        }
        assertThrows(IllegalStateException.class, () -> bits.get(0));
    }

    @Test
    void whatABufferCannotShowIsRefused(@TempDir Path folder) throws IOException {
        Tensor floats = Tensor.wrap(new float[6], 2, 3);
        assertRefused("view float32[2, 3] as IntBuffer: that holds only [int32, uint32]", floats::asIntBuffer);
        Tensor padded = floats.pad(0, 1, 0, 0);
        for (Tensor view : List.of(padded, padded.slice("1:"))) {
            assertRefused("it has no strides, as after a pad", view::asFloatBuffer);
        }
        for (Tensor view : List.of(floats.transpose(), floats.broadcast(2, 2, 3), floats.flip(1))) {
            assertRefused("do not follow each other in row-major order; copy it first", view::asFloatBuffer);
        }
        assertRefused("an array of another type, float[]", floats::asByteBuffer);
        assertRefused("an array of another type, float[]", floats.reinterpret(DType.INT32)::asIntBuffer);
        ByteOrder other = ByteOrder.nativeOrder() == BIG_ENDIAN ? LITTLE_ENDIAN : BIG_ENDIAN;
        assertRefused("another byte order", floats.withOrder(other)::asFloatBuffer);
        assertRefused(
                "lie across", Tensor.wrap(floats.segment().asSlice(1), DType.FLOAT32, Shape.of(2))::asFloatBuffer);
        MemorySegment fixed = floats.segment().asReadOnly();
        assertRefused("a read-only array", Tensor.wrap(fixed, DType.FLOAT32, Shape.of(2))::asFloatBuffer);
        assertRefused("not backed by an array", () -> Tensor.wrap(CharBuffer.wrap("text")));
        try (Arena arena = Arena.ofConfined()) {
            Tensor large = Npy.create(folder.resolve("a.npy"), DType.FLOAT32, Shape.of(2, 1 << 28), arena);
            assertRefused("2147483648 bytes are past the limit", large::asFloatBuffer);
            assertEquals(1 << 28, large.select(0, 1).asFloatBuffer().capacity());
        }
    }

    @Test
    void oneExtentIsWorkedOut() {
        assertEquals(Shape.of(2, 3, 2), Tensor.wrap(new int[12], 2, -1, 2).shape());
        assertEquals(Shape.of(0, 2), Tensor.wrap(new int[0], -1, 2).shape());
        assertEquals(
                Shape.of(3, 1),
                Tensor.wrap(ByteBuffer.allocate(12), DType.INT32, -1, 1).shape());
        assertRefused("12 is no multiple of 5", () -> Tensor.wrap(new int[12], -1, 5));
        assertRefused("only one extent may be -1", () -> Tensor.wrap(new int[12], -1, -1));
        assertRefused("ambiguous", () -> Tensor.wrap(new int[0], -1, 0));
    }

    @Test
    void aPartOfAnArrayIsAViewOfThatPartAlone() {
        Shape two = Shape.of(1, 2);
        for (Tensor part : List.of(
                Tensor.wrap(new byte[] {0, 1, 2, 3}, 1, two),
                Tensor.wrap(new short[] {0, 1, 2, 3}, 1, two),
                Tensor.wrap(new char[] {0, 1, 2, 3}, 1, two),
                Tensor.wrap(new int[] {0, 1, 2, 3}, 1, two),
                Tensor.wrap(new long[] {0, 1, 2, 3}, 1, two),
                Tensor.wrap(new float[] {0, 1, 2, 3}, 1, two),
                Tensor.wrap(new double[] {0, 1, 2, 3}, 1, two))) {
            assertArrayEquals(new int[] {1, 2}, part.toIntArray());
            assertEquals(2L * part.dtype().byteSize(), part.segment().byteSize());
        }
        int[] data = new int[4];
        Tensor.wrap(data, 2, two).fill(7);
        assertArrayEquals(new int[] {0, 0, 7, 7}, data);
        assertRefused("2 elements from index 3 on do not lie inside an array of 4", () -> Tensor.wrap(data, 3, two));
        assertRefused("from index -1", () -> Tensor.wrap(data, -1, two));
        assertRefused("from index 5", () -> Tensor.wrap(data, 5, Shape.of(0)));
    }

    private static void assertRefused(String cause, Executable call) {
        String message = String.valueOf(
                assertThrows(IllegalArgumentException.class, call).getMessage());
        assertTrue(message.contains(cause), message);
    }
}
