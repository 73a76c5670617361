package dev.weft.memory;

import static dev.weft.memory.TensorTest.assertRefused;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ElementsTest {
    private final int[] data = IntStream.range(0, 12).toArray();
    private final Tensor grid = Tensor.wrap(data, 3, 4);

    @Test
    void followsEachKindOfView() {
        assertEquals(6, grid.getInt(1, 2));
        assertEquals(9, grid.slice("1:, ::-1").transpose().getInt(2, 1));
        assertEquals(5, grid.transpose().reshape(2, 6).getInt(0, 4));
        assertEquals(7, grid.roll(1, 1).getInt(1, 0));
        assertEquals(9, grid.take(0, 2, 0, 1).getInt(0, 1));
        assertEquals(11, grid.slice("-1, -1").getInt());
        grid.roll(0, 1).flip(1).setLong(-1, 0, 0);
        assertEquals(-1, data[11]);
    }

    @Test
    void convertsAsACastWould() {
        Tensor floats = Tensor.wrap(new float[] {-1.9f, 1e20f, Float.NaN, -0f});
        assertEquals(-1, floats.getLong(0));
        assertEquals(Integer.MAX_VALUE, floats.getInt(1));
        assertEquals(0, floats.getLong(2));
        assertTrue(floats.getBoolean(2));
        assertFalse(floats.getBoolean(3));
        Tensor bytes = Tensor.wrap(new byte[4]).reinterpret(DType.UINT8);
        bytes.setLong(1, 0);
        bytes.setDouble(255.9, 1);
        bytes.setFloat(-0.9f, 2);
        bytes.setBoolean(true, 3);
        assertArrayEquals(new int[] {1, 255, 0, 1}, bytes.toIntArray());
        assertEquals(255f, bytes.getFloat(1));
        assertEquals(1, bytes.reinterpret(DType.BOOL).getLong(1));
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "COMPLEX.*")
    void keepsBitsInEitherOrderAtAnyAlignment(DType dtype) {
        int width = dtype.byteSize();
        // As a float32 or a float64, this is a signalling NaN.
        long bits = (width == 4 ? 0xFF81_0203_0405_0607L : 0xFFF1_0203_0405_0607L) >>> (64 - 8 * width);
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            MemorySegment segment = Arena.ofAuto().allocate(2L * width + 2, 8);
            Tensor tensor = Tensor.wrap(segment.asSlice(1), dtype, Shape.of(2)).withOrder(order);
            tensor.setBits(bits, 1);
            assertEquals(bits, tensor.getBits(1));
            byte[] expected = new byte[2 * width + 2];
            for (int k = 0; k < width; k++) {
                expected[order.equals(ByteOrder.BIG_ENDIAN) ? 2 * width - k : 1 + width + k] = (byte) (bits >> (8 * k));
            }
            assertArrayEquals(expected, segment.toArray(ValueLayout.JAVA_BYTE));
        }
    }

    @Test
    void swapsEachPartOfAComplexNumberAlone() {
        ByteBuffer buffer = ByteBuffer.allocate(16);
        Tensor tensor = Tensor.wrap(buffer, DType.COMPLEX64);
        tensor.setComplex(1.5, -2, 1);
        assertEquals(1.5f, buffer.getFloat(8));
        assertEquals(-2f, buffer.getFloat(12));
        assertEquals(1.5, tensor.getReal(1));
        assertEquals(-2, tensor.getImaginary(1));
        tensor.setLong(3, 1);
        assertEquals(3, tensor.getReal(1));
        assertEquals(0, tensor.getImaginary(1));
        Tensor padded = tensor.pad(new long[][] {{1, 0}}, 4);
        assertEquals(4, padded.getReal(0));
        assertEquals(0, padded.getImaginary(0));
    }

    @Test
    void neverDropsAnImaginaryPart() {
        assertRefused(
                "set [0, 0] of int32[3, 4]: the element has no imaginary part", () -> grid.setComplex(1, 1, 0, 0));
        Tensor scalar = Tensor.allocate(Arena.ofAuto(), DType.COMPLEX128);
        assertRefused(
                "get [] of complex128[]: the element is complex; use getReal and getImaginary", scalar::getDouble);
        assertRefused("set [] of complex128[]: the element is complex; use setComplex", () -> scalar.setBits(1));
    }

    @Test
    void refusesPositionsOutsideTheShape() {
        assertEquals(
                "get [0, 4] of int32[3, 4]: index 4 is outside axis 1 of extent 4",
                assertThrows(IndexOutOfBoundsException.class, () -> grid.getInt(0, 4))
                        .getMessage());
        assertThrows(IndexOutOfBoundsException.class, () -> grid.setLong(1, 1, -1));
        assertThrows(IndexOutOfBoundsException.class, () -> grid.getImaginary(3, 0));
        assertThrows(IndexOutOfBoundsException.class, () -> grid.slice("3:").getInt(0, 0));
        assertRefused("get [1] of int32[3, 4]: the position has rank 1, not 2", () -> grid.getInt(1));
        assertRefused("get [1] of int32[3, 4]: the position has rank 1, not 2", () -> grid.getLongOr(0, 1));
        assertRefused("set [] of int32[3, 4]: the position has rank 0, not 2", () -> grid.trySetLong(1));
    }

    @Test
    void checkedAccessGivesADefaultOrDoesNothing() {
        assertEquals(-1, grid.getLongOr(-1, 3, 0));
        assertEquals(0.5, grid.getDoubleOr(0.5, 0, Long.MIN_VALUE));
        assertEquals(5, grid.getDoubleOr(0.5, 1, 1));
        assertFalse(grid.trySetLong(99, 0, 4));
        assertFalse(grid.trySetDouble(99, -1, 0));
        assertArrayEquals(IntStream.range(0, 12).toArray(), data);
        assertTrue(grid.trySetDouble(99, 0, 1));
        assertEquals(99, grid.getLongOr(-1, 0, 1));
    }

    @Test
    void aMaskedPositionReadsAsTheOutermostFillAndDropsWrites() {
        Tensor padded = grid.pad(new long[][] {{1, 0}, {0, 0}}, 2.9).pad(new long[][] {{0, 0}, {1, 0}}, 2e9);
        assertEquals(2, padded.getDouble(0, 1));
        assertEquals(2_000_000_000, padded.getLong(0, 0));
        assertEquals(2, padded.getLongOr(-1, 0, 1));
        padded.setLong(99, 0, 1);
        assertFalse(padded.trySetLong(99, 1, 0));
        assertArrayEquals(IntStream.range(0, 12).toArray(), data);
    }

    @Test
    void reachesPast2To31Elements(@TempDir Path folder) throws IOException {
        try (Arena arena = Arena.ofConfined();
                FileChannel file = FileChannel.open(folder.resolve("sparse"), CREATE_NEW, SPARSE, READ, WRITE)) {
            MemorySegment segment = file.map(FileChannel.MapMode.READ_WRITE, 0, 5L << 30, arena);
            Tensor tensor = Tensor.wrap(segment, DType.UINT8, Shape.of(5, 1 << 30));
            tensor.flip().setLong(200, 0, 1);
            assertEquals((byte) 200, segment.get(ValueLayout.JAVA_BYTE, (5L << 30) - 2));
            assertEquals(200, tensor.reshape(-1).roll(0, 1).getInt((5L << 30) - 1));
            tensor.slice("4, -1:").fill(7);
            assertArrayEquals(new int[] {0, 200, 7}, tensor.slice("4, -3:").toIntArray());
        }
    }

    @Test
    void leavesLifetimeAndAccessToTheJdk() {
        Tensor tensor;
        try (Arena arena = Arena.ofConfined()) {
            tensor = Tensor.allocate(arena, DType.INT32, 2);
            Tensor readOnly = Tensor.wrap(tensor.segment().asReadOnly(), DType.INT32, tensor.shape());
            assertThrows(IllegalArgumentException.class, () -> readOnly.setLong(1, 0));
            assertThrows(IllegalArgumentException.class, () -> readOnly.fill(1));
            assertEquals(0, readOnly.getInt(0));
            CompletableFuture<Integer> elsewhere =
                    CompletableFuture.supplyAsync(() -> tensor.getInt(0), task -> new Thread(task).start());
            assertInstanceOf(
                    WrongThreadException.class,
                    assertThrows(CompletionException.class, elsewhere::join).getCause());
        }
        assertThrows(IllegalStateException.class, () -> tensor.getInt(0));
        assertThrows(IllegalStateException.class, () -> tensor.setLong(1, 0));
        assertThrows(IllegalStateException.class, () -> tensor.fill(1));
        assertThrows(IllegalStateException.class, tensor::toIntArray);
    }
}
