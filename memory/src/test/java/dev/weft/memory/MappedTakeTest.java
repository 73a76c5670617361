package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A take of most of a mapped table stages its lines, and any other reads the file in place. */
class MappedTakeTest {
    @ParameterizedTest
    @CsvSource({"301, 517, 517", "301, 517, 259", "301, 517, 20", "3, 65536, 100003", "2, 65537, 65537", "1, 7, 200003"
    })
    void takesColumns(int rows, int columns, int count, @TempDir Path folder) throws IOException {
        Path path = folder.resolve("table.npy");
        Npy.write(path, Tensor.wrap(IntStream.range(0, rows * columns).toArray(), rows, columns));
        int[] indices = new SplittableRandom(1).ints(count, -columns, columns).toArray();
        int[] expected = IntStream.range(0, rows * count)
                .map(k -> k / count * columns + Math.floorMod(indices[k % count], columns))
                .toArray();
        int[] taken = new int[rows * count];
        try (Arena arena = Arena.ofConfined()) {
            Indexing.take(Npy.map(path, arena), 1, Tensor.wrap(indices), Tensor.wrap(taken, rows, count));
        }
        assertArrayEquals(expected, taken);
    }
}
