package dev.weft.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertThrowsExactly;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.weft.memory.file.NpyHeader;
import dev.weft.views.Shape;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** npy and safetensors from streams and segments, and to streams. */
class StreamsTest {
    private static final Path CASES = Path.of("src/test/resources/cases/files");
    private static final Tensor SMALL = Tensor.wrap(new int[] {1, 2, 3, 4, 5, 6}, 2, 3);

    @AutoClose
    private final Arena arena = Arena.ofConfined();

    @TempDir
    Path folder;

    /** Gives a few bytes at a time, as a socket may, and fails a test that closes it. */
    private static InputStream trickle(byte[] bytes) {
        return new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
                return super.read(buffer, offset, Math.min(length, 1 + pos % 1000));
            }

            @Override
            public void close() {
                throw new AssertionError("closed");
            }
        };
    }

    private static final class Sink extends ByteArrayOutputStream {
        @Override
        public void close() {
            throw new AssertionError("closed");
        }
    }

    private static byte[] npy(Source source) throws IOException {
        Sink out = new Sink();
        Npy.write(out, source);
        return out.toByteArray();
    }

    private static byte[] safetensors(Map<String, Tensor> tensors) throws IOException {
        Sink out = new Sink();
        Safetensors.write(out, tensors);
        return out.toByteArray();
    }

    private static List<Path> cases(String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(CASES)) {
            List<Path> found =
                    files.filter(file -> file.toString().endsWith(suffix)).toList();
            assertTrue(found.size() >= 5, found::toString);
            return found;
        }
    }

    @Test
    void everyNpySampleGivesWhatItsFileGives() throws IOException {
        for (Path file : cases(".npy")) {
            byte[] bytes = Files.readAllBytes(file);
            Tensor expected;
            try {
                expected = Npy.map(file, arena);
            } catch (IOException e) {
                String cause =
                        String.valueOf(e.getMessage()).substring(file.toString().length());
                assertRefused("the segment" + cause, () -> Npy.wrap(MemorySegment.ofArray(bytes)));
                if (bytes.length > 0) {
                    assertRefused("the stream" + cause, () -> Npy.read(trickle(bytes), arena));
                }
                continue;
            }
            Tensor read = Npy.read(trickle(bytes), arena);
            assertTrue(expected.contentEquals(read) && read.denseSegment().isPresent(), file::toString);
            assertTrue(expected.contentEquals(Npy.wrap(MemorySegment.ofArray(bytes))), file::toString);
        }
    }

    @Test
    void everySafetensorsSampleGivesWhatItsFileGives() throws IOException {
        for (Path file : cases(".safetensors")) {
            byte[] bytes = Files.readAllBytes(file);
            Safetensors expected;
            try {
                expected = Safetensors.map(file, arena);
            } catch (IOException e) {
                String cause =
                        String.valueOf(e.getMessage()).substring(file.toString().length());
                assertRefused("the segment" + cause, () -> Safetensors.wrap(MemorySegment.ofArray(bytes)));
                // A stream may go on after the last tensor.
                if (!cause.contains("longer than")) {
                    assertThrows(IOException.class, () -> Safetensors.read(trickle(bytes), arena), file::toString);
                }
                continue;
            }
            for (Safetensors found :
                    List.of(Safetensors.read(trickle(bytes), arena), Safetensors.wrap(MemorySegment.ofArray(bytes)))) {
                assertEquals(List.copyOf(expected.names()), List.copyOf(found.names()));
                assertEquals(expected.metadata(), found.metadata());
                for (String name : expected.names()) {
                    assertTrue(expected.get(name).contentEquals(found.get(name)), name);
                    assertTrue(found.get(name).segment().isReadOnly(), name);
                }
            }
        }
    }

    @Test
    void recordsComeFromBothToo() throws IOException {
        Path file = Path.of("src/test/resources/records/packed.npy");
        byte[] bytes = Files.readAllBytes(file);
        Tensor expected = NpyRecords.map(file, arena).get("value");
        assertTrue(expected.contentEquals(NpyRecords.read(trickle(bytes), arena).get("value")));
        assertTrue(expected.contentEquals(
                NpyRecords.wrap(MemorySegment.ofArray(bytes)).get("value")));
        byte[] cut = Arrays.copyOf(bytes, bytes.length - 1);
        assertRefused("shorter than its header says", () -> NpyRecords.read(trickle(cut), arena));
        assertRefused("shorter than its header says", () -> NpyRecords.wrap(MemorySegment.ofArray(cut)));
    }

    @Test
    void aStreamGetsTheBytesOfAFileAndGivesThemBack() throws IOException {
        Formula formula = Formula.of(Tensor.wrap(IntStream.range(0, 1100 * 1000).toArray(), 1100, -1))
                .add(1)
                .transpose();
        Path file = folder.resolve("file");
        WriteOptions plain = WriteOptions.defaults();
        for (WriteOptions options : List.of(plain, plain.columnMajor(), plain.order(ByteOrder.BIG_ENDIAN))) {
            Sink out = new Sink();
            Npy.write(out, formula, options);
            Npy.write(file, formula, options);
            assertArrayEquals(Files.readAllBytes(file), out.toByteArray());
            assertArrayEquals(
                    formula.toIntArray(),
                    Npy.read(trickle(out.toByteArray()), arena).toIntArray());
        }
        Map<String, Source> tensors = Map.of("a", SMALL.transpose(), "b", formula, "c", Tensor.wrap(new long[0]));
        List<Double> progress = new ArrayList<>();
        Sink out = new Sink();
        Safetensors.write(out, tensors, Map.of("k", "v"), plain.onProgress(progress::add));
        Safetensors.write(file, tensors, Map.of("k", "v"));
        assertArrayEquals(Files.readAllBytes(file), out.toByteArray());
        assertEquals(1.0, progress.getLast());
        assertArrayEquals(
                formula.toIntArray(),
                Safetensors.read(trickle(out.toByteArray()), arena).get("b").toIntArray());
    }

    @Test
    void aLargeFormulaGoesOutInBlocks() throws IOException {
        Formula row =
                Formula.of(Tensor.wrap(new byte[] {3}).broadcast(1, 40 << 20)).add(1);
        List<Double> progress = new ArrayList<>();
        CheckedOutputStream out = new CheckedOutputStream(OutputStream.nullOutputStream(), new CRC32());
        Npy.write(out, row, WriteOptions.defaults().onProgress(progress::add));
        assertEquals(3, progress.size());

        CRC32 expected = new CRC32();
        expected.update(new NpyHeader(DType.INT8, ByteOrder.LITTLE_ENDIAN, row.shape(), false).encode());
        byte[] fours = new byte[1 << 20];
        Arrays.fill(fours, (byte) 4);
        IntStream.range(0, 40).forEach(_ -> expected.update(fours));
        assertEquals(expected.getValue(), out.getChecksum().getValue());
    }

    @Test
    void filesFollowOneAnotherUntilTheEnd() throws IOException {
        Sink out = new Sink();
        Npy.write(out, SMALL);
        Safetensors.write(out, Map.of());
        Npy.write(out, SMALL.slice(":0"));
        Safetensors.write(out, Map.of("a", SMALL));
        Npy.write(out, SMALL.slice("1, 2"));

        InputStream in = trickle(out.toByteArray());
        assertTrue(SMALL.contentEquals(Npy.read(in, arena)));
        assertTrue(Safetensors.read(in, arena).names().isEmpty());
        assertEquals("int32[0, 3]", Npy.read(in, arena).describe());
        assertTrue(SMALL.contentEquals(Safetensors.read(in, arena).get("a")));
        assertEquals(6, Npy.read(in, arena).getInt());
        assertThrows(EOFException.class, () -> Npy.read(in, arena));
        assertThrows(EOFException.class, () -> Safetensors.read(in, arena));
    }

    @Test
    void noCutPassesForTheEnd() throws IOException {
        byte[] npy = npy(SMALL);
        byte[] safetensors = safetensors(Map.of("a", SMALL));
        for (int length = 1; length < npy.length; length++) {
            InputStream in = trickle(Arrays.copyOf(npy, length));
            assertRefused("the stream: cannot read: ", () -> Npy.read(in, arena));
        }
        for (int length = 1; length < safetensors.length; length++) {
            InputStream in = trickle(Arrays.copyOf(safetensors, length));
            assertRefused(
                    length < safetensors.length - 24 ? "truncated" : "shorter", () -> Safetensors.read(in, arena));
        }
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(npy);
        }
        InputStream cut = new GZIPInputStream(new ByteArrayInputStream(zipped.toByteArray(), 0, 11));
        assertRefused("Unexpected end of ZLIB", () -> Npy.read(cut, arena));
    }

    @Test
    void aFalseHeaderCostsNoMoreThanTheStreamDelivers() {
        byte[] npy = new NpyHeader(DType.INT8, ByteOrder.LITTLE_ENDIAN, Shape.of(1L << 50), false).encode();
        String json = "{\"a\":{\"dtype\":\"U8\",\"shape\":[%1$s],\"data_offsets\":[0,%1$s]}}";
        byte[] large = header(json.formatted(1L << 50), 0);
        // A closed arena would throw if it were asked for anything.
        Arena closed = Arena.ofConfined();
        closed.close();

        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        assertRefused("there are 1000", () -> Npy.read(trickle(Arrays.copyOf(npy, npy.length + 1000)), closed));
        assertRefused("there are 9", () -> Safetensors.read(trickle(Arrays.copyOf(large, large.length + 9)), closed));
        assertRefused("ends inside its header", () -> Safetensors.read(trickle(header("{ ", 99_000_000)), closed));
        assertRefused("2^63 - 1", () -> Safetensors.read(trickle(header(json.formatted(Long.MAX_VALUE), 0)), closed));
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;
        assertTrue(allocated < 20_000_000, allocated + " bytes");
    }

    private static byte[] header(String json, long missing) {
        return ByteBuffer.allocate(Long.BYTES + json.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(json.length() + missing)
                .put(json.getBytes(UTF_8))
                .array();
    }

    @Test
    void aSegmentIsViewedInPlace() throws IOException {
        byte[] bytes = npy(SMALL);
        Npy.wrap(MemorySegment.ofArray(bytes)).setInt(9, 1, 2);
        assertEquals(9, bytes[bytes.length - 4]);
        assertTrue(Npy.wrap(MemorySegment.ofArray(bytes).asReadOnly()).segment().isReadOnly());

        byte[] named = safetensors(Map.of("a", SMALL));
        Safetensors model = Safetensors.wrap(MemorySegment.ofArray(named));
        named[named.length - 4] = 8;
        assertEquals(8, model.get("a").getInt(1, 2));
        assertThrows(UnsupportedOperationException.class, () -> model.fileOf("a"));
        assertEquals(
                "the segment: no tensor is named \"b\"; the file has \"a\"",
                assertThrows(NoSuchElementException.class, () -> model.get("b")).getMessage());
    }

    @Test
    void aRefusedWriteWritesNothing() {
        Sink out = new Sink();
        WriteOptions plain = WriteOptions.defaults();
        Tensor complex = SMALL.cast(arena, DType.COMPLEX64);
        for (Executable write : List.<Executable>of(
                () -> Npy.write(out, SMALL, plain.compressed()),
                () -> Npy.write(out, SMALL, plain.castTo(DType.BFLOAT16)),
                () -> Npy.write(out, complex, plain.castTo(DType.FLOAT32)),
                () -> Safetensors.write(out, Map.of("a", SMALL), Map.of(), plain.columnMajor()),
                () -> Safetensors.write(out, Map.of("a", SMALL, "b", complex), Map.of(), plain.castTo(DType.INT8)))) {
            String message = String.valueOf(
                    assertThrows(IllegalArgumentException.class, write).getMessage());
            assertTrue(message.startsWith("the stream: cannot write"), message);
        }
        assertEquals(0, out.size());
    }

    @Test
    void aStreamsOwnFailureIsTheCause() {
        IOException failure = new IOException("the peer has left");
        OutputStream out = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                throw failure;
            }
        };
        IOException thrown = assertThrows(IOException.class, () -> Npy.write(out, SMALL));
        assertEquals("the stream: cannot write: the peer has left", thrown.getMessage());
        assertSame(failure, thrown.getCause());
    }

    @Test
    void anInterruptEndsBoth() throws IOException {
        byte[] bytes = npy(SMALL);
        Thread.currentThread().interrupt();
        try {
            assertRefused("the thread was interrupted", () -> Npy.read(trickle(bytes), arena));
            assertRefused("the thread was interrupted", () -> npy(SMALL));
        } finally {
            assertTrue(Thread.interrupted());
        }
        assertFalse(Npy.read(trickle(bytes), arena).segment().isReadOnly());
    }

    private static void assertRefused(String cause, Executable call) {
        String message =
                String.valueOf(assertThrowsExactly(IOException.class, call).getMessage());
        assertTrue(message.contains(cause), message);
    }
}
