package dev.weft.images;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Source;
import dev.weft.memory.Tensor;
import java.lang.foreign.Arena;
import java.util.Random;
import org.junit.jupiter.api.function.Executable;

/** What the tests share. */
final class Pictures {
    private Pictures() {}

    static Tensor noise(DType dtype, long... extents) {
        Tensor tensor = Tensor.allocate(Arena.ofAuto(), dtype, extents);
        int[] values = new Random(1)
                .ints(tensor.size(), 0, dtype == DType.UINT8 ? 1 << 8 : 1 << 16)
                .toArray();
        Tensor.wrap(values, extents).castTo(tensor);
        return tensor;
    }

    static void assertPixels(Source expected, Source actual, double tolerance) {
        assertEquals(expected.dtype(), actual.dtype());
        assertEquals(expected.shape(), actual.shape());
        assertArrayEquals(doublesOf(expected), doublesOf(actual), tolerance);
    }

    static double[] doublesOf(Source source) {
        return source.cast(Arena.ofAuto(), DType.FLOAT64).toDoubleArray();
    }

    static void assertRefused(Class<? extends Exception> type, String cause, Executable call) {
        String message = assertThrows(type, call).getMessage();
        assertTrue(message.contains(cause), message);
    }
}
