package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StorageTest {
    @Test
    void booleansComeInRowMajorOrderFromAnyNumberOfBlocks() {
        float[] numbers = new float[600_000];
        Random random = new Random(1);
        for (int k = 0; k < numbers.length; k++) {
            numbers[k] = random.nextInt(-1, 2) * 0.25f;
        }
        Tensor all = Tensor.wrap(numbers);
        for (Tensor view : List.of(
                all,
                all.reshape(1, 2, -1).flip(2),
                all.reshape(600, 1000).transpose(),
                all.reshape(3, -1).pad(1, 5, 0, 1),
                all.slice("7"),
                all.slice(":0"))) {
            float[] floats = view.toFloatArray();
            boolean[] expected = new boolean[floats.length];
            for (int k = 0; k < floats.length; k++) {
                expected[k] = floats[k] != 0;
            }
            assertArrayEquals(expected, view.toBooleanArray(), view::describe);
        }
    }
}
