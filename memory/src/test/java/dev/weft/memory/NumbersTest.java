package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A number that a caller gives is stored faithfully or refused, by every call that takes one. */
class NumbersTest {
    private static final BigInteger LARGEST_UINT64 = BigInteger.TWO.pow(64).subtract(BigInteger.ONE);

    static Stream<Arguments> misfits() {
        return Stream.of(
                Arguments.of(DType.UINT8, 300L),
                Arguments.of(DType.UINT8, 256L),
                Arguments.of(DType.INT8, -129L),
                Arguments.of(DType.UINT16, 65536L),
                Arguments.of(DType.INT32, 1L << 32),
                Arguments.of(DType.UINT32, Integer.MIN_VALUE - 1L),
                Arguments.of(DType.INT32, Double.NaN),
                Arguments.of(DType.INT64, Double.NEGATIVE_INFINITY),
                Arguments.of(DType.INT64, 0x1p63),
                Arguments.of(DType.UINT64, 0x1p64),
                Arguments.of(DType.UINT8, -1.0),
                Arguments.of(DType.INT8, 128f),
                Arguments.of(DType.INT16, 1e9),
                Arguments.of(DType.FLOAT16, 65520L),
                Arguments.of(DType.FLOAT16, -1e9f),
                Arguments.of(DType.FLOAT32, 1e39),
                Arguments.of(DType.FLOAT8_E4M3FN, 500L),
                Arguments.of(DType.FLOAT8_E4M3FN, Float.POSITIVE_INFINITY),
                Arguments.of(DType.UINT64, LARGEST_UINT64.add(BigInteger.ONE)),
                Arguments.of(DType.INT64, BigInteger.valueOf(Long.MIN_VALUE).subtract(BigInteger.ONE)),
                Arguments.of(DType.INT32, LARGEST_UINT64),
                Arguments.of(DType.FLOAT64, new BigDecimal("1e999999999")),
                Arguments.of(DType.COMPLEX64, 1e39));
    }

    @ParameterizedTest
    @MethodSource("misfits")
    void aNumberThatDoesNotFitIsRefused(DType dtype, Number value) {
        Tensor tensor = Tensor.allocate(Arena.ofAuto(), dtype, 3);
        Tensor padded = Tensor.wrap(tensor.segment(), dtype, tensor.layout().pad(0, 1, 0, value));
        List<Executable> calls = new ArrayList<>(List.of(
                () -> tensor.fill(value),
                () -> tensor.pad(0, 1, 1, value),
                () -> tensor.pad(new long[][] {{1, 1}}, value),
                () -> tensor.tiles(new long[] {2}, value),
                () -> padded.getReal(0),
                () -> padded.copy(Arena.ofAuto())));
        if (dtype.isComplex()) {
            calls.add(() -> tensor.setComplex(1, value.doubleValue(), 0));
        } else if (value instanceof Long whole) {
            calls.add(() -> tensor.setLong(whole, 0));
            calls.add(() -> tensor.trySetLong(whole, 0));
            calls.add(() -> Accessor.of(tensor).setLong(whole, 0));
        } else if (value instanceof Double real) {
            calls.add(() -> tensor.setDouble(real, 0));
            calls.add(() -> tensor.trySetDouble(real, 0));
            calls.add(() -> Accessor.of(tensor).setDouble(real, 0));
        } else if (value instanceof Float real) {
            calls.add(() -> tensor.setFloat(real, 0));
            calls.add(() -> Accessor.of(tensor).setFloat(real, 0));
        }
        for (Executable call : calls) {
            String message = assertThrows(IllegalArgumentException.class, call).getMessage();
            assertTrue(message.contains("does not fit"), message);
        }
        assertTrue(tensor.contentEquals(Tensor.allocate(Arena.ofAuto(), dtype, 3)));
    }

    static Stream<Arguments> fitting() {
        return Stream.of(
                Arguments.of(DType.UINT8, (byte) -1, 0xFFL),
                Arguments.of(DType.INT8, 255, 0xFFL),
                Arguments.of(DType.UINT8, -128, 0x80L),
                Arguments.of(DType.UINT32, -1, 0xFFFF_FFFFL),
                Arguments.of(DType.UINT64, -1L, -1L),
                Arguments.of(DType.UINT64, LARGEST_UINT64, -1L),
                Arguments.of(DType.UINT64, new BigDecimal(LARGEST_UINT64), -1L),
                Arguments.of(DType.INT64, new AtomicLong(Long.MAX_VALUE - 1), Long.MAX_VALUE - 1),
                Arguments.of(DType.INT64, -0x1p63, Long.MIN_VALUE),
                Arguments.of(DType.INT8, -128.9, 0x80L),
                Arguments.of(DType.INT32, new BigDecimal("1e-999999999"), 0L),
                Arguments.of(DType.BOOL, 300, 1L),
                Arguments.of(DType.FLOAT16, 65519, 0x7BFFL),
                Arguments.of(DType.FLOAT16, Double.NEGATIVE_INFINITY, 0xFC00L),
                Arguments.of(DType.BFLOAT16, Float.NaN, 0x7FC0L));
    }

    @ParameterizedTest
    @MethodSource("fitting")
    void aNumberAtTheEdgeOfItsTypeIsStored(DType dtype, Number value, long bits) {
        Tensor tensor = Tensor.allocate(Arena.ofAuto(), dtype, 2);
        assertEquals(bits, tensor.pad(0, 1, 0, value).getBits(0));
        tensor.fill(value);
        assertEquals(bits, tensor.getBits(1));
    }

    @Test
    void theRefusalNamesTheCallAndTheValue() {
        Tensor bytes = Tensor.allocate(Arena.ofAuto(), DType.UINT8, 2);
        assertEquals(
                "fill uint8[2]: the value 300 does not fit uint8",
                assertThrows(IllegalArgumentException.class, () -> bytes.fill(300))
                        .getMessage());
    }

    @Test
    void boolsAreEqualByTheirTruth() {
        Tensor stored = Tensor.wrap(new byte[] {-1, 0, 2}).reinterpret(DType.BOOL);
        assertTrue(stored.contentEquals(Tensor.wrap(new byte[] {1, 0, 1}).reinterpret(DType.BOOL)));
        assertFalse(stored.contentEquals(Tensor.wrap(new byte[] {1, 1, 1}).reinterpret(DType.BOOL)));
    }

    @ParameterizedTest
    @EnumSource(names = {"FLOAT16", "BFLOAT16", "FLOAT8_E4M3FN", "FLOAT8_E5M2"})
    void aNewSumOfNarrowFloatsIsFloat32(DType dtype) {
        Tensor ones = Tensor.allocate(Arena.ofAuto(), dtype, 70_001, 1);
        ones.fill(1);
        assertTrue(Reductions.sum(ones)
                .contentEquals(Tensor.wrap(new float[] {70_001}).reshape()));
        assertTrue(Reductions.sum(Arena.ofAuto(), ones, 0).contentEquals(Tensor.wrap(new float[] {70_001})));
        assertEquals(dtype, Reductions.max(ones).dtype());
    }
}
