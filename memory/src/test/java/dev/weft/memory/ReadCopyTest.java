package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The calls that return a copy of a file's tensor, also while another program changes the file. */
class ReadCopyTest {
    private final Tensor old = Tensor.wrap(IntStream.range(0, 60_000).toArray(), 200, 300);

    @AutoClose
    private final Arena arena = Arena.ofConfined();

    @TempDir
    Path folder;

    private interface Change {
        void make() throws IOException;
    }

    static List<WriteOptions> orders() {
        WriteOptions swapped = WriteOptions.defaults().order(ByteOrder.BIG_ENDIAN);
        return List.of(WriteOptions.defaults(), swapped, WriteOptions.defaults().columnMajor(), swapped.columnMajor());
    }

    /** The large ones take several blocks, with ragged edges. */
    @ParameterizedTest
    @CsvSource({
        "int32, ''",
        "int16, 0 3",
        "complex64, 5 1 7",
        "uint8, 1 9",
        "int32, 1100 1001",
        "int64, 200001 3",
        "int16, 3 800001",
        "int32, 101 95 131"
    })
    void readsEveryOrderAsRowMajorAndNative(String type, String shape) throws IOException {
        long[] extents = Stream.of(shape.split(" "))
                .filter(extent -> !extent.isEmpty())
                .mapToLong(Long::parseLong)
                .toArray();
        Tensor expected = Tensor.allocate(arena, DType.parse(type), extents);
        byte[] noise = new byte[(int) expected.segment().byteSize()];
        new Random(0).nextBytes(noise);
        expected.segment().copyFrom(MemorySegment.ofArray(noise));
        for (WriteOptions options : orders()) {
            Npy.write(folder.resolve("a.npy"), expected, options);
            Tensor read = Npy.read(folder.resolve("a.npy"), arena);
            assertEquals(expected.describe(), read.describe());
            assertEquals(ByteOrder.nativeOrder(), read.order());
            assertEquals(-1, expected.segment().mismatch(read.segment()));
        }
    }

    @ParameterizedTest
    @MethodSource("orders")
    void refusesAFileThatIsTruncatedOrRewrittenDuringTheRead(WriteOptions options) throws IOException {
        Path file = folder.resolve("a.npy");
        Npy.write(file, old.flip(0), options);
        byte[] other = Files.readAllBytes(file);
        List<Change> changes = List.of(
                () -> Files.write(file, new byte[0]),
                () -> Files.write(file, Arrays.copyOf(other, other.length / 2)),
                () -> Files.write(file, other),
                () -> Files.setLastModifiedTime(Files.write(file, other), FileTime.fromMillis(0)));
        for (Change change : changes) {
            Npy.write(file, old, options);
            Files.setLastModifiedTime(file, FileTime.fromMillis(0));
            IOException e = assertThrows(IOException.class, () -> Npy.read(file, afterTheHeader(change)));
            assertEquals(file + ": cannot read: the file changed while it was read", e.getMessage());
        }
    }

    @Test
    void aFileThatIsReplacedOrDeletedDuringTheReadGivesItsOldContents() throws IOException {
        Path file = folder.resolve("a.npy");
        for (Change change : List.<Change>of(() -> Npy.write(file, old.flip(0)), () -> Files.delete(file))) {
            Npy.write(file, old);
            assertArrayEquals(
                    old.toIntArray(), Npy.read(file, afterTheHeader(change)).toIntArray());
        }
    }

    @ParameterizedTest
    @CsvSource({"true, 0", "true, 0.5", "true, 1", "false, 0", "false, 0.5", "false, 1"})
    void refusesAMemberOfAnArchiveThatHasChanged(boolean compressed, double kept) throws IOException {
        Path file = folder.resolve("a.npz");
        WriteOptions options = compressed ? WriteOptions.defaults().compressed() : WriteOptions.defaults();
        Npz.write(file, Map.of("a", old.flip(0)), options);
        byte[] other = Files.readAllBytes(file);
        Npz.write(file, Map.of("a", old), options);
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        try (Npz archive = Npz.open(file, arena)) {
            Files.write(file, Arrays.copyOf(other, (int) (kept * other.length)));
            String message =
                    assertThrows(IOException.class, () -> archive.get("a")).getMessage();
            assertTrue(
                    message.endsWith("a.npz: cannot read tensor \"a\": the file changed while it was read"), message);
        }
    }

    /** A reader allocates between the header and the data, so this arena makes the change just then. */
    private Arena afterTheHeader(Change change) {
        return new Arena() {
            @Override
            public MemorySegment allocate(long byteSize, long byteAlignment) {
                try {
                    change.make();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                return arena.allocate(byteSize, byteAlignment);
            }

            @Override
            public MemorySegment.Scope scope() {
                return arena.scope();
            }

            @Override
            public void close() {}
        };
    }
}
