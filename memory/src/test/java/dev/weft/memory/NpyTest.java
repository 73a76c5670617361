package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.file.NpyHeader;
import dev.weft.views.Shape;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NpyTest {
    private final Tensor matrix = Tensor.wrap(new int[] {0, 1, 2, 3, 4, 5}, 2, 3);

    @AutoClose
    private final Arena arena = Arena.ofShared();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"bool", "big-endian-complex64", "fortran-order", "scalar", "empty", "vector", "rank-32"})
    void writesTheBytesThatNumPyDoes(String name) throws IOException {
        Path original = Path.of("src/test/resources/cases/files", name + ".npy");
        Tensor tensor = Npy.map(original, arena);
        WriteOptions options = WriteOptions.defaults().order(tensor.order());
        Path copy = folder.resolve("copy.npy");
        Npy.write(copy, tensor, name.equals("fortran-order") ? options.columnMajor() : options);
        assertArrayEquals(Files.readAllBytes(original), Files.readAllBytes(copy));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0, 0", "0", ":1", ":, :1", ":0"})
    void saysRowMajorWhereBothOrdersAgreeAsNumPyDoes(String slice) throws IOException {
        Path rows = folder.resolve("rows.npy");
        Path columns = folder.resolve("columns.npy");
        Npy.write(rows, matrix.slice(slice));
        Npy.write(columns, matrix.slice(slice), WriteOptions.defaults().columnMajor());
        assertArrayEquals(Files.readAllBytes(rows), Files.readAllBytes(columns));
    }

    @Test
    void writesOntoItsOwnInput() throws IOException {
        Path file = saved();
        Tensor old = Npy.map(file, arena);
        Npy.write(file, old.transpose());
        assertArrayEquals(new int[] {0, 3, 1, 4, 2, 5}, Npy.read(file, arena).toIntArray());
        assertArrayEquals(matrix.toIntArray(), old.toIntArray());
    }

    @Test
    void onlyAReadWriteMappingChangesTheFile() throws IOException {
        Path file = saved();
        assertTrue(Npy.map(file, arena).segment().isReadOnly());
        Npy.read(file, arena).setLong(7, 0, 0);
        Npy.map(file, MapMode.PRIVATE, arena).setLong(8, 0, 1);
        Npy.map(file, MapMode.READ_WRITE, arena).setLong(9, 0, 2);
        assertArrayEquals(new int[] {0, 1, 9, 3, 4, 5}, Npy.read(file, arena).toIntArray());
    }

    @Test
    void castsAndTellsItsListeners() throws IOException {
        Path file = folder.resolve("a.npy");
        List<Object> events = new ArrayList<>();
        WriteOptions options = WriteOptions.defaults()
                .castTo(DType.FLOAT64)
                .onPlan(_ -> events.add("plan"))
                .onProgress(events::add);
        Npy.write(file, matrix.slice("1, ::-1"), options);
        assertEquals("float64[3]", Npy.map(file, arena).describe());
        assertArrayEquals(new double[] {5, 4, 3}, Npy.map(file, arena).toDoubleArray());
        assertEquals(List.of("plan", 1.0), events);
    }

    @Test
    void refusesATypeThatTheFormatCannotName() {
        Path file = folder.resolve("a.npy");
        Exception e = assertThrows(
                IllegalArgumentException.class,
                () -> Npy.write(file, matrix, WriteOptions.defaults().castTo(DType.BFLOAT16)));
        assertTrue(e.getMessage().startsWith(file + ": cannot write int32[2, 3]: "), e.getMessage());
        assertTrue(e.getMessage().contains("no name for bfloat16"), e.getMessage());
        assertFalse(Files.exists(file));
    }

    @Test
    void namesAMissingFileAndAFolder() {
        Path missing = folder.resolve("missing.npy");
        assertEquals(
                missing + ": cannot read: no such file or folder",
                assertThrows(NoSuchFileException.class, () -> Npy.map(missing, arena))
                        .getMessage());
        assertEquals(
                folder + ": cannot read: it is a folder",
                assertThrows(IOException.class, () -> Npy.read(folder, arena)).getMessage());
    }

    @Test
    void mapsMoreThanTwoToThe31Elements() throws IOException {
        Path file = folder.resolve("sparse.npy");
        NpyHeader header = new NpyHeader(DType.UINT8, ByteOrder.LITTLE_ENDIAN, Shape.of(3, 1L << 31), false);
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.write(header.encode());
            sparse.seek(sparse.length() + header.dataSize() - 1);
            sparse.write(42);
        }
        assertEquals(42, Npy.map(file, arena).getLong(2, (1L << 31) - 1));
    }

    private Path saved() throws IOException {
        Path file = folder.resolve("a b.npy");
        Npy.write(file, matrix);
        return file;
    }
}
