package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Making tensors, filling them, and turning them into arrays. */
class TensorTest {
    @Test
    void wrapsEachKindOfArray() {
        assertEquals("int8[1]\n[-1]", Tensor.wrap(new byte[] {-1}).toString());
        assertEquals("int16[1]\n[-1]", Tensor.wrap(new short[] {-1}).toString());
        assertEquals("uint16[1]\n[65535]", Tensor.wrap(new char[] {0xFFFF}).toString());
        assertEquals("int32[1, 2]\n[[1 2]]", Tensor.wrap(new int[] {1, 2}, 1, 2).toString());
        assertEquals("int64[0]\n[]", Tensor.wrap(new long[0]).toString());
        assertEquals("float32[1]\n[0.5]", Tensor.wrap(new float[] {0.5f}).toString());
        assertEquals("float64[1]\n[0.5]", Tensor.wrap(new double[] {0.5}).toString());
    }

    @Test
    void aCastInNewMemoryIsRowMajor() {
        Tensor cast =
                Tensor.wrap(new float[] {1.5f, -2, 300, 4}, 2, 2).transpose().cast(Arena.ofAuto(), DType.UINT8);
        assertEquals("uint8[2, 2]\n[[  1 255]\n [  0   4]]", cast.toString());
        assertArrayEquals(new byte[] {1, -1, 0, 4}, cast.segment().toArray(ValueLayout.JAVA_BYTE));
    }

    @Test
    void onlyADenseViewInNativeOrderShowsItsOwnBytes() {
        Tensor grid = Tensor.wrap(IntStream.range(0, 12).toArray(), 3, 4);
        assertArrayEquals(
                new int[] {4, 5, 6, 7},
                grid.transpose()
                        .select(1, 1)
                        .unsqueeze(1)
                        .denseSegment()
                        .orElseThrow()
                        .toArray(ValueLayout.JAVA_INT));
        assertEquals(48, grid.flip().flip().denseSegment().orElseThrow().byteSize());
        assertEquals(4, grid.slice("2, 1").denseSegment().orElseThrow().byteSize());
        assertEquals(0, grid.slice("3:, ::2").denseSegment().orElseThrow().byteSize());
        for (Tensor other : List.of(
                grid.transpose(),
                grid.narrow(1, 0, 3),
                grid.flip(0),
                grid.broadcast(2, 3, 4),
                grid.pad(0, 0, 1, 0),
                grid.withOrder(ByteOrder.BIG_ENDIAN))) {
            assertTrue(other.denseSegment().isEmpty(), other.layout()::toString);
        }
    }

    @Test
    void contentsAreEqualByTypeShapeAndBits() {
        Tensor grid = Tensor.wrap(IntStream.range(0, 90_000).toArray(), 300, 300);
        Tensor twin = Tensor.wrap(new int[90_000], 300, 300).transpose().withOrder(ByteOrder.BIG_ENDIAN);
        grid.copyTo(twin);
        assertTrue(grid.contentEquals(twin));
        twin.setLong(-1, 0, 1);
        assertFalse(grid.contentEquals(twin));
        assertFalse(grid.contentEquals(grid.reshape(-1)));
        assertFalse(grid.contentEquals(grid.reinterpret(DType.UINT32)));
        assertTrue(grid.slice(":0").contentEquals(twin.slice(":0")));
        Tensor floats = Tensor.wrap(new float[] {Float.NaN, 0f, -0f});
        assertTrue(floats.contentEquals(floats.copy(Arena.ofAuto())));
        assertFalse(floats.select(0, 1).contentEquals(floats.select(0, 2)));
    }

    @Test
    void sharesTheArray() {
        byte[] data = {1, -1};
        Tensor tensor = Tensor.wrap(data).flip().reinterpret(DType.UINT8);
        assertEquals(255, tensor.getInt(0));
        tensor.setLong(200, 1);
        assertArrayEquals(new byte[] {-56, -1}, data);
    }

    @Test
    void wrapsWhatRemainsOfABufferInItsOrder() {
        for (ByteBuffer buffer : List.of(ByteBuffer.allocate(8), ByteBuffer.allocateDirect(8))) {
            buffer.put(new byte[] {9, 0, 1, 0, 2, 9}).position(1).limit(5);
            Tensor tensor = Tensor.wrap(buffer, DType.INT16);
            assertArrayEquals(new int[] {1, 2}, tensor.toIntArray());
            tensor.setLong(3, 1);
            assertEquals(3, buffer.get(4));
            assertEquals(1, buffer.position());
            Tensor little = Tensor.wrap(buffer.asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN), DType.INT16, 2, 1);
            assertArrayEquals(new int[] {256, 768}, little.toIntArray());
            assertTrue(little.segment().isReadOnly());
        }
    }

    @Test
    void refusesDataThatDoesNotFit() {
        assertRefused(
                "wrap float32[2, 2]: the shape has 4 elements, and the data has 6",
                () -> Tensor.wrap(new float[6], 2, 2));
        assertRefused(
                "wrap int32: 6 bytes are not a whole number of elements of 4 bytes",
                () -> Tensor.wrap(ByteBuffer.allocate(6), DType.INT32));
        assertRefused(
                "wrap int16[2]: the layout reaches 12 bytes, and the segment has 10",
                () -> Tensor.wrap(
                        MemorySegment.ofArray(new short[5]),
                        DType.INT16,
                        Layout.strided(Shape.of(2), new long[] {5}, 0)));
        assertRefused(
                "allocate int32[4611686018427387904]: the size is past the limit of 2^63 - 1 bytes",
                () -> Tensor.allocate(Arena.ofAuto(), DType.INT32, 1L << 62));
    }

    @Test
    void refusesNullAtOnce() {
        Tensor tensor = Tensor.wrap(new int[0]);
        List<Executable> calls = List.of(
                () -> Tensor.wrap((float[]) null),
                () -> Tensor.wrap(ByteBuffer.allocate(0), null),
                () -> Tensor.wrap(null, DType.INT8, Shape.of(0)),
                () -> Tensor.allocate(null, DType.INT8, 0),
                () -> tensor.withOrder(null),
                () -> tensor.reinterpret(null),
                () -> tensor.view(null),
                () -> tensor.fill(null),
                () -> tensor.fill(0, null),
                () -> tensor.copyTo(tensor, null),
                () -> tensor.castTo(tensor, null));
        calls.forEach(call -> assertThrows(NullPointerException.class, call));
    }

    @ParameterizedTest
    @EnumSource
    void fillsOnlyTheView(DType dtype) {
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            Tensor tensor = Tensor.allocate(Arena.ofAuto(), dtype, 5).withOrder(order);
            tensor.slice("1::2").pad(new long[][] {{1, 1}}, 7).fill(1);
            for (int index = 0; index < 5; index++) {
                assertEquals(index % 2, tensor.getReal(index));
                assertEquals(0, tensor.getImaginary(index));
            }
        }
    }

    @Test
    void fillsWithEveryDigit() {
        Tensor longs = Tensor.wrap(new long[1]).reinterpret(DType.UINT64).reshape();
        longs.fill(Long.MAX_VALUE - 1);
        assertEquals(Long.MAX_VALUE - 1, longs.getLong());
        longs.fill(new BigInteger("18446744073709551614"));
        assertEquals(-2, longs.getLong());
    }

    @Test
    void aFillOfReadOnlyMemoryNamesTheFill() {
        Tensor tensor = Tensor.wrap(ByteBuffer.allocate(2).asReadOnlyBuffer(), DType.UINT8);
        assertRefused("fill uint8[2] with 1: the target is read-only", () -> tensor.fill(1));
    }

    @Test
    void fillsAnIndexListButNoBroadcast() {
        int[] data = new int[3];
        Tensor.wrap(data).take(0, 2, 2, 0).fill(4);
        assertRefused(
                "fill int32[2, 3] with 5: the target repeats elements, through a broadcast, windows or a pad",
                () -> Tensor.wrap(data).broadcast(2, 3).fill(5));
        assertArrayEquals(new int[] {4, 0, 4}, data);
    }

    @Test
    void makesArraysInRowMajorOrder() {
        Tensor tensor = Tensor.wrap(new double[] {0, 1.5, -2.5, 300}, 2, 2).transpose();
        assertArrayEquals(new boolean[] {false, true, true, true}, tensor.toBooleanArray());
        assertArrayEquals(new byte[] {0, -2, 1, 127}, tensor.toByteArray());
        assertArrayEquals(new short[] {0, -2, 1, 300}, tensor.toShortArray());
        assertArrayEquals(new int[] {0, -2, 1, 300}, tensor.toIntArray());
        assertArrayEquals(new long[] {0, -2, 1, 300}, tensor.toLongArray());
        assertArrayEquals(new float[] {0, -2.5f, 1.5f, 300}, tensor.toFloatArray());
        assertArrayEquals(new double[] {0, -2.5, 1.5, 300}, tensor.toDoubleArray());
        assertArrayEquals(new double[] {300}, tensor.slice("1, 1").toDoubleArray());
        assertArrayEquals(new double[0], tensor.slice("2:").toDoubleArray());
    }

    @Test
    void refusesWhatNoArrayHolds() {
        assertRefused(
                "copy int8[2147483648] to an array: 2147483648 elements are past the limit of 2147483639",
                () -> Tensor.wrap(new byte[1]).broadcast(1L << 31).toByteArray());
        assertRefused(
                "copy complex64[1] to an array: Java has no arrays of complex numbers; take real() or imaginary() first",
                () -> Tensor.wrap(new long[1]).reinterpret(DType.COMPLEX64).toFloatArray());
    }

    @Test
    void copiesIntoDenseMemoryOfItsOwn() {
        Tensor source = Tensor.wrap(ByteBuffer.wrap(new byte[] {0, 1, 0, 2}).asReadOnlyBuffer(), DType.INT16);
        Tensor copy = source.flip().broadcast(2, 2).copy(Arena.ofAuto());
        assertEquals(Shape.of(2, 2), copy.shape());
        assertEquals(ByteOrder.nativeOrder(), copy.order());
        assertFalse(copy.segment().isReadOnly());
        assertEquals(-1, copy.segment().mismatch(MemorySegment.ofArray(new short[] {2, 1, 2, 1})));
    }

    @ParameterizedTest
    @EnumSource
    void parsesTypeNames(DType dtype) {
        assertEquals(dtype, DType.parse(dtype.toString()));
        assertEquals(dtype, DType.parse(" " + dtype.toString().toUpperCase(Locale.ROOT) + "\r\n"));
    }

    @Test
    void listsTheTypeNamesForAnUnknownOne() {
        assertRefused(
                "no element type is named \"float\"; the names are [bool, int8, uint8, int16, uint16, int32, uint32, "
                        + "int64, uint64, float8_e4m3fn, float8_e5m2, float16, bfloat16, float32, float64, complex64, "
                        + "complex128]",
                () -> DType.parse("float"));
    }

    static void assertRefused(String message, Executable call) {
        assertEquals(message, assertThrows(IllegalArgumentException.class, call).getMessage());
    }
}
