package dev.weft.memory;

import static dev.weft.memory.DType.FLOAT32;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NpyCreateTest {
    private static final WriteOptions DEFAULTS = WriteOptions.defaults();

    @AutoClose
    private final Arena arena = Arena.ofConfined();

    @TempDir
    Path folder;

    @Test
    void piecesMakeTheFileThatOneWriteMakes() throws IOException {
        Tensor whole = Tensor.wrap(IntStream.range(0, 6000).toArray(), 3, 2000);
        for (WriteOptions options : List.of(DEFAULTS, DEFAULTS.columnMajor().order(ByteOrder.BIG_ENDIAN))) {
            Tensor created = Npy.create(folder.resolve("a.npy"), whole.dtype(), whole.shape(), options, arena);
            assertArrayEquals(new int[6000], created.toIntArray());
            for (int row : new int[] {2, 0, 1}) {
                whole.select(0, row).copyTo(created.select(0, row));
            }
            Npy.write(folder.resolve("b.npy"), whole, options);
            assertEquals(-1, Files.mismatch(folder.resolve("a.npy"), folder.resolve("b.npy")));
        }
    }

    @Test
    void makesEmptyFilesAndScalars() throws IOException {
        Path path = folder.resolve("a.npy");
        for (Shape shape : List.of(Shape.of(0, 3), Shape.of())) {
            Npy.create(path, FLOAT32, shape, arena).fill(1);
            assertEquals(shape.size(), Reductions.sum(Npy.read(path, arena)).getLong());
        }
    }

    @Test
    void theFileThatItReplacesCanBeItsSource() throws IOException {
        Path path = folder.resolve("a.npy");
        Npy.write(path, Tensor.wrap(new float[] {1, 2}));
        Tensor old = Npy.map(path, arena);
        old.copyTo(Npy.create(path, FLOAT32, Shape.of(3), arena).slice("1:"));
        assertArrayEquals(new float[] {0, 1, 2}, Npy.read(path, arena).toFloatArray());
    }

    @Test
    void aSecondMappingIsKnownToOverlap() throws IOException {
        Path path = folder.resolve("a.npy");
        Tensor values = Tensor.wrap(IntStream.range(0, 100_000).toArray());
        Tensor created = Npy.create(path, values.dtype(), values.shape(), arena);
        values.copyTo(created);
        Npy.map(path, arena).flip(0).copyTo(created);
        assertTrue(values.flip(0).contentEquals(created));
    }

    @Test
    void aFailureLeavesTheOldFileAndNoOther() throws IOException {
        Path path = Files.writeString(folder.resolve("a.npy"), "old");
        Shape small = Shape.of(2);
        Arena closed = Arena.ofConfined();
        closed.close();

        String full = assertThrows(IOException.class, () -> Npy.create(path, FLOAT32, Shape.of(1L << 60), arena))
                .getMessage();
        assertTrue(full.startsWith(path + ": cannot write: the disk has no room: float32["), full);
        assertThrows(IllegalStateException.class, () -> Npy.create(path, FLOAT32, small, closed));
        assertThrows(IllegalArgumentException.class, () -> Npy.create(path, DType.BFLOAT16, small, arena));
        assertThrows(IllegalArgumentException.class, () -> Npy.create(path, FLOAT32, Shape.of(1L << 62), arena));
        for (WriteOptions options : List.of(DEFAULTS.compressed(), DEFAULTS.castTo(FLOAT32))) {
            assertThrows(IllegalArgumentException.class, () -> Npy.create(path, FLOAT32, small, options, arena));
        }
        assertThrows(NoSuchFileException.class, () -> Npy.create(folder.resolve("no/a.npy"), FLOAT32, small, arena));

        assertEquals("old", Files.readString(path));
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(List.of(path), files.toList());
        }
    }
}
