package dev.weft.memory;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.file.AtomicFile;
import dev.weft.memory.file.NpyHeader;
import dev.weft.memory.file.NpzWriter;
import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NpzTest {
    private static final Path CASES = Path.of("src/test/resources/cases/files");

    // Offsets in a record of the zip directory.
    private static final int CRC = 16;
    private static final int SIZE = 24;

    private final Tensor matrix = Tensor.wrap(new int[] {0, 1, 2, 3, 4, 5}, 2, 3);

    @AutoClose
    private final Arena arena = Arena.ofShared();

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void nameTheFile() {
        file = folder.resolve("a b.npz");
    }

    @Test
    void mapsAllThatNumPyStores() throws IOException {
        try (Npz npz = Npz.open(CASES.resolve("stored.npz"), arena)) {
            assertEquals(List.of("weights", "layer/größe", "t"), List.copyOf(npz.names()));
            for (String name : npz.names()) {
                assertTrue(npz.get(name).segment().isMapped(), name);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void writesViewsOntoTheirOwnFile(boolean compressed) throws IOException {
        Npz.write(file, Map.of("x", matrix), options(compressed));
        Tensor old = get("x");
        assertEquals(!compressed, old.segment().isMapped());
        assertTrue(old.segment().isReadOnly());

        List<Double> progress = new ArrayList<>();
        List<CopyPlan> plans = new ArrayList<>();
        Npz.write(
                file,
                Map.of("x:0", old.transpose(), "a.npy", old.slice(":0")),
                options(compressed).castTo(DType.FLOAT64).onPlan(plans::add).onProgress(progress::add));
        assertArrayEquals(new double[] {0, 3, 1, 4, 2, 5}, get("x:0").toDoubleArray());
        assertEquals("float64[0, 3]", get("a.npy").describe());
        assertArrayEquals(matrix.toIntArray(), old.toIntArray());
        assertEquals(2, plans.size());
        assertEquals(progress.stream().sorted().toList(), progress);
        assertEquals(progress.size() - 1, progress.indexOf(1.0));
    }

    @Test
    void inflatesOnceAndOnlyWhileOpen() throws IOException {
        Tensor ones = Tensor.wrap(new byte[] {1}).broadcast(1 << 20);
        Npz.write(file, Map.of("x", ones, "y", matrix), options(true));
        Npz npz = Npz.open(file, arena);
        assertSame(npz.get("x"), npz.get("x"));
        assertArrayEquals(ones.toByteArray(), npz.get("x").toByteArray());
        npz.close();
        assertThrows(IllegalStateException.class, () -> npz.get("y"));
    }

    @Test
    void aFileMayHaveNoTensor() throws IOException {
        Npz.write(file, Map.of());
        try (Npz npz = Npz.open(file, arena)) {
            assertEquals(List.of(), List.copyOf(npz.names()));
        }
    }

    @Test
    void hasMoreMembersThanAPlainZipCanCount() throws IOException {
        NpyHeader header = new NpyHeader(DType.INT8, ByteOrder.LITTLE_ENDIAN, Shape.of(), false);
        AtomicFile.write(file, channel -> {
            try (NpzWriter writer = new NpzWriter(channel)) {
                for (int index = 0; index <= 65_536; index++) {
                    int value = index % 100;
                    writer.storeSmall(new NpzWriter.Member("t" + index, header), out -> out.write(value));
                }
            }
        });
        try (Npz npz = Npz.open(file, arena)) {
            assertEquals(65_537, npz.names().size());
            Tensor last = npz.get(npz.names().getLast());
            assertTrue(last.segment().isMapped());
            assertArrayEquals(new byte[] {36}, last.toByteArray());
        }
    }

    @Test
    void aBadMemberLeavesTheOthersReadable() throws IOException {
        zip(Map.of(
                "folder/", new byte[0],
                "notes.txt", "some text".getBytes(ISO_8859_1),
                "objects.npy", Files.readAllBytes(CASES.resolve("objects.npy")),
                "short.npy", Files.readAllBytes(CASES.resolve("truncated.npy")),
                "../vector.npy", Files.readAllBytes(CASES.resolve("vector.npy"))));
        assertMemberRefused("notes.txt", "not an npy file");
        assertMemberRefused("objects", "Python objects, which are never unpickled");
        assertMemberRefused("short", "shorter than its header says");
        assertEquals("float64[7]", get("../vector").describe());
        assertThrows(NoSuchElementException.class, () -> get("folder/"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theLaterOfTwoMembersWithOneNameCounts(boolean compressed) throws IOException {
        Npz.write(file, new TreeMap<>(Map.of("x", matrix, "y", matrix.slice("1"), "z", matrix)), options(compressed));
        edit(text -> text.replace("y.npy", "x.npy"));
        assertArrayEquals(new int[] {3, 4, 5}, get("x").toIntArray());
    }

    @Test
    void aMemberWithoutTheSuffixHidesNoOther() throws IOException {
        zip(Map.of(
                "x", Arrays.copyOf(headerOf(1), 129),
                "x.npy", Arrays.copyOf(headerOf(2), 130),
                "x.npy.npy", Arrays.copyOf(headerOf(3), 131)));
        assertEquals("uint8[1]", get("x").describe());
        assertEquals("uint8[2]", get("x.npy").describe());
        assertEquals("uint8[3]", get("x.npy.npy").describe());
    }

    @Test
    void listsNoAttributesThatMacOsAdded() throws IOException {
        zip(Map.of("a/x.npy", headerOf(0), "__MACOSX/a/._x.npy", new byte[4], "__MACOSX/._a", new byte[4]));
        try (Npz npz = Npz.open(file, arena)) {
            assertEquals(List.of("a/x"), List.copyOf(npz.names()));
        }
    }

    @ParameterizedTest
    @CsvSource({"65536, 1", "65537, 2"})
    void readsOnlyALargeStoredTensorTwice(int size, int passes) throws IOException {
        int[] values = IntStream.range(0, size).toArray();
        List<Double> progress = new ArrayList<>();
        List<CopyPlan> plans = new ArrayList<>();
        Npz.write(
                file,
                Map.of("x", Tensor.wrap(values)),
                options(false).onPlan(plans::add).onProgress(progress::add));
        assertArrayEquals(values, get("x").toIntArray());
        assertEquals(1, plans.size());
        assertEquals(passes, progress.size());
        assertEquals(1.0, progress.getLast());
    }

    @Test
    void copiesAStoredMemberThatItCannotLocate() throws IOException {
        Npz.write(file, Map.of("x", matrix));
        edit(text -> "#!/bin/sh\n" + text);
        assertFalse(get("x").segment().isMapped());
        assertArrayEquals(matrix.toIntArray(), get("x").toIntArray());
    }

    @Test
    void checksWhatItInflates() throws IOException {
        Npz.write(file, Map.of("x", matrix), options(true));
        setInDirectory(CRC, 7);
        try (Npz npz = Npz.open(file, arena)) {
            assertEquals("int32[2, 3]", npz.info("x").toString());
        }
        assertMemberRefused("x", "the archive says 00000007");

        zip(Map.of("x.npy", Arrays.copyOf(headerOf(8), 200)));
        setInDirectory(SIZE, 136);
        assertMemberRefused("x", "the archive gives it 136 bytes, and it has more");
    }

    @Test
    void checksWhatItMaps() throws IOException {
        Npz.write(file, Map.of("x", matrix));
        edit(text -> text.replace("\4\0\0\0\5", "\7\0\0\0\5"));
        assertMemberRefused("x", "the member is damaged: its CRC-32 is");
    }

    @Test
    void aFalseSizeAllocatesNothing() throws IOException {
        zip(Map.of("x.npy", headerOf(1L << 30)));
        setInDirectory(SIZE, Integer.MAX_VALUE);
        Arena closed = Arena.ofConfined();
        try (Npz npz = Npz.open(file, closed)) {
            closed.close();
            String message = assertThrows(IOException.class, () -> npz.get("x")).getMessage();
            assertTrue(message.endsWith("the archive gives it 2147483647 bytes, and it has 128"), message);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anyDamagedByteGivesATensorOrAnIoException(boolean compressed) throws IOException {
        Npz.write(file, Map.of("x", matrix), options(compressed));
        byte[] whole = Files.readAllBytes(file);
        for (int at = 0; at < whole.length; at++) {
            byte[] damaged = whole.clone();
            damaged[at] = (byte) ~damaged[at];
            Files.delete(file);
            Files.write(file, damaged);
            try (Npz npz = Npz.open(file, arena)) {
                for (String name : npz.names()) {
                    Tensor tensor = npz.get(name);
                    assertArrayEquals(matrix.toIntArray(), tensor.toIntArray());
                }
            } catch (IOException e) {
                assertTrue(String.valueOf(e.getMessage()).startsWith(file + ": cannot read"), e::toString);
            }
        }
    }

    @Test
    void saysWhyAFileIsNoArchive() throws IOException {
        Npz.write(file, Map.of("x", matrix));
        edit(text -> text.substring(0, 100));
        assertFileRefused("the zip archive is truncated");
        edit(_ -> "");
        assertFileRefused("the file is empty");
        edit(_ -> "version https://git-lfs.github.com/spec/v1\n");
        assertFileRefused("not an npz file: it is a Git LFS pointer");
        Npy.write(file, matrix);
        assertFileRefused("not an npz file: it is an npy file");
    }

    @ParameterizedTest
    @ValueSource(strings = {"../x", "a/../../x", "/x", "..\\x", "C:\\x", "a\0b", "__MACOSX/._x", "\ud800"})
    void refusesToWriteADangerousName(String name) {
        String message = assertThrows(IllegalArgumentException.class, () -> Npz.write(file, Map.of(name, matrix)))
                .getMessage();
        assertTrue(message.startsWith(file + ": cannot write: tensor \""), message);
        assertFalse(Files.exists(file));
    }

    @Test
    void namesATensorOfATypeThatTheFormatCannotName() {
        Map<String, Tensor> tensors = Map.of("x", matrix, "y", Tensor.allocate(arena, DType.BFLOAT16, 2));
        assertEquals(
                file + ": cannot write: tensor \"y\", bfloat16[2]: the npy format has no name for bfloat16;"
                        + " cast it to float32",
                assertThrows(IllegalArgumentException.class, () -> Npz.write(file, tensors))
                        .getMessage());
    }

    private static WriteOptions options(boolean compressed) {
        return compressed ? WriteOptions.defaults().compressed() : WriteOptions.defaults();
    }

    private static byte[] headerOf(long bytes) {
        return new NpyHeader(DType.UINT8, ByteOrder.LITTLE_ENDIAN, Shape.of(bytes), false).encode();
    }

    private Tensor get(String name) throws IOException {
        try (Npz npz = Npz.open(file, arena)) {
            return npz.get(name);
        }
    }

    private void zip(Map<String, byte[]> members) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            for (Map.Entry<String, byte[]> member : members.entrySet()) {
                zip.putNextEntry(new ZipEntry(member.getKey()));
                zip.write(member.getValue());
            }
        }
    }

    private void edit(UnaryOperator<String> change) throws IOException {
        Files.writeString(file, change.apply(Files.readString(file, ISO_8859_1)), ISO_8859_1);
    }

    private void setInDirectory(int field, int value) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int start = new String(bytes, ISO_8859_1).lastIndexOf("PK\1\2");
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt(start + field, value);
        Files.write(file, bytes);
    }

    private void assertMemberRefused(String name, String cause) {
        String message = assertThrows(IOException.class, () -> get(name)).getMessage();
        assertTrue(
                message.startsWith(file + ": cannot read tensor \"" + name + "\": ") && message.contains(cause),
                message);
    }

    private void assertFileRefused(String cause) {
        String message =
                assertThrows(IOException.class, () -> Npz.open(file, arena)).getMessage();
        assertTrue(message.startsWith(file + ": cannot read: " + cause), message);
    }
}
