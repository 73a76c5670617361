package dev.weft.examples;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.memory.Tensor;
import org.junit.jupiter.api.Test;

class SkewedBenchmarkTest {
    @Test
    void eachRowIsRotatedFurther() {
        Tensor matrix = Tensor.wrap(new int[] {0, 1, 2, 3, 4, 5, 6, 7, 8}, 3, 3);
        assertArrayEquals(
                new int[] {0, 1, 2, 4, 5, 3, 8, 6, 7},
                matrix.view(new Skewed(matrix.shape(), 1)).toIntArray());
    }

    @Test
    void theCheckPassesBothCopiesAndCatchesAStraightOne() {
        SkewedBenchmark benchmark = new SkewedBenchmark();
        benchmark.side = 37;
        benchmark.prepare();
        assertThrows(IllegalStateException.class, () -> benchmark.check(benchmark::memcpy));
        benchmark.free();
    }
}
