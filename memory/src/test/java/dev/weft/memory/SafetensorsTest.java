package dev.weft.memory;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Shape;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Headers are written with ' for ", and with @ for the key of the offsets. */
class SafetensorsTest {
    private static final WriteOptions DEFAULTS = WriteOptions.defaults();

    private final Tensor matrix = Tensor.wrap(new int[] {0, 1, 2, 3, 4, 5}, 2, 3);

    @AutoClose
    private final Arena arena = Arena.ofShared();

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void nameTheFile() {
        file = folder.resolve("a b.safetensors");
    }

    @Test
    void writesTheBytesThatTheFormatsOwnWriterDoes() throws IOException {
        Path original = Path.of("src/test/resources/cases/files/model.safetensors");
        Safetensors model = Safetensors.map(original, arena);
        Map<String, Tensor> tensors = new HashMap<>();
        for (String name : model.names()) {
            tensors.put(name, model.get(name));
        }
        Safetensors.write(file, tensors, model.metadata());
        assertArrayEquals(Files.readAllBytes(original), Files.readAllBytes(file));
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "COMPLEX128")
    void everyTypeKeepsItsBitsAndIsAligned(DType dtype) throws IOException {
        byte[] bytes = HexFormat.of().parseHex("0100807fffffffff0123456789abcdef");
        Tensor tensor = Tensor.wrap(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN), dtype);
        Safetensors.write(file, Map.of("a", Tensor.wrap(new byte[3]), "x", tensor));
        Tensor mapped = Safetensors.map(file, arena).get("x");
        assertEquals(tensor.describe(), mapped.describe());
        assertEquals(ByteBuffer.wrap(bytes), mapped.segment().asByteBuffer());
        assertTrue(mapped.segment().isMapped() && mapped.segment().isReadOnly());
        assertEquals(0, mapped.segment().address() % dtype.byteSize());
    }

    @Test
    void writesViewsOntoTheirOwnFile() throws IOException {
        Safetensors.write(file, Map.of("x", matrix));
        Tensor old = Safetensors.map(file, arena).get("x");
        List<Double> progress = new ArrayList<>();
        Safetensors.write(
                file,
                Map.of("t", old.transpose(), "none", old.slice(":0"), "row", old.slice("1")),
                Map.of(),
                DEFAULTS.castTo(DType.BFLOAT16).onProgress(progress::add));
        Tensor transposed = Safetensors.map(file, arena).get("t");
        assertEquals(DType.BFLOAT16, transposed.dtype());
        assertArrayEquals(new int[] {0, 3, 1, 4, 2, 5}, transposed.toIntArray());
        assertArrayEquals(matrix.toIntArray(), old.toIntArray());
        assertEquals(progress.stream().sorted().toList(), progress);
        assertEquals(2, progress.indexOf(1.0));
    }

    @Test
    void anyTextStaysText() throws IOException {
        String text = "\"},\\ \n\0\u2028 größe 😀 ../<b>";
        Safetensors.write(file, Map.of(text, matrix, "", matrix), Map.of(text, text));
        Safetensors read = Safetensors.map(file, arena);
        assertEquals(List.of("", text), List.copyOf(read.names()));
        assertEquals(Map.of(text, text), read.metadata());
    }

    @Test
    void aFileMayHaveNoTensor() throws IOException {
        List<Double> progress = new ArrayList<>();
        Safetensors.write(file, Map.of(), Map.of(), DEFAULTS.onProgress(progress::add));
        assertEquals(List.of(), List.copyOf(Safetensors.map(file, arena).names()));
        assertEquals(List.of(1.0), progress);
    }

    @Test
    void refusesWhatTheFormatCannotStore() throws IOException {
        Map<String, Tensor> one = Map.of("x", matrix);
        assertNotWritten("option columnMajor", one, DEFAULTS.columnMajor());
        assertNotWritten("option order(BIG_ENDIAN)", one, DEFAULTS.order(ByteOrder.BIG_ENDIAN));
        assertNotWritten("option compressed", one, DEFAULTS.compressed());
        assertNotWritten(
                "tensor \"z\", complex64[1]: cast to float32",
                Map.of("z", Tensor.allocate(arena, DType.COMPLEX64, 1)),
                DEFAULTS.castTo(DType.FLOAT32));
        assertNotWritten(
                "tensor \"z\", complex128[1]: the safetensors format has no name for complex128",
                Map.of("z", Tensor.allocate(arena, DType.COMPLEX128, 1)),
                DEFAULTS);
        assertNotWritten("__metadata__", Map.of("__metadata__", matrix), DEFAULTS);
        assertNotWritten("\"\\ud800\" holds half a surrogate pair", Map.of("\ud800", matrix), DEFAULTS);
    }

    @Test
    void readsAHeaderOfAnyAlignmentOrderAndSpacing() throws IOException {
        for (int padding = 0; padding < 8; padding++) {
            save(
                    " {'b': {@: [2, 4], 'new': [{}], 'shape': [], 'dtype': 'I16'},\r\n '__metadata__': null,"
                            + " 'a': {'dtype': 'U8', 'shape': [2], @: [0, 2]},"
                            + " 'none': {'dtype': 'F64', 'shape': [0], @: [2, 2]}}" + " ".repeat(padding),
                    4);
            Safetensors read = Safetensors.map(file, arena);
            assertEquals(List.of("a", "none", "b"), List.copyOf(read.names()));
            assertEquals(0x0403, read.get("b").getInt());
        }
    }

    @ParameterizedTest
    @CsvSource({"F4, 2", "F6_E2M3, 3", "F6_E3M2, 3", "F8_E8M0, 4", "F8_E4M3FNUZ, 4", "F8_E5M2FNUZ, 4", "Q9, 7"})
    void aTypeThatWeftLacksIsRefusedOnlyWhenAskedFor(String type, int size) throws IOException {
        save(
                "{'odd': {'dtype': '%s', 'shape': [4], @: [1, %d]}, 'x': {'dtype': 'U8', 'shape': [], @: [0, 1]}}"
                        .formatted(type, size + 1),
                size + 1);
        Safetensors read = Safetensors.map(file, arena);
        assertEquals(TensorInfo.ofUnsupported(type, Shape.of(4), size), read.info("odd"));
        assertEquals(Optional.empty(), read.info("odd").dtype());
        assertEquals(
                file + ": cannot read tensor \"odd\": unsupported element type " + type,
                assertThrows(IOException.class, () -> read.get("odd")).getMessage());
        assertEquals(1, read.get("x").getInt());
        assertEquals("uint8[" + size + "]", read.bytes("odd").describe());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2, 3, 2 | uint8[2, 3, 1]
            4, 3    | uint8[6]
            """)
    void storedBytesKeepWholeRows(String shape, String expected) throws IOException {
        save("{'x': {'dtype': 'F4', 'shape': [%s], @: [0, 6]}}".formatted(shape), 6);
        Tensor bytes = Safetensors.map(file, arena).bytes("x");
        assertEquals(expected, bytes.describe());
        assertEquals(6, bytes.toIntArray()[5]);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'U8', 'shape': [2], @: [1, 3]                                                 | 3 | "x" follows a hole
            'U8', 'shape': [2], @: [0, 2]}, 'y': {'dtype': 'U8', 'shape': [2], @: [1, 3] | 3 | "y" overlaps another
            'U8', 'shape': [2], @: [0, 2]}, 'x': {'dtype': 'U8', 'shape': [1], @: [2, 3] | 3 | key "x" appears twice
            'U8', 'shape': [2], @: [0, 2], 'dtype': 'I8'           | 2 | key "dtype" appears twice
            'U8', 'shape': [2], @: [0, 2]                          | 3 | longer than its header says
            'U8', 'shape': [2], @: [0, 2]                          | 1 | shorter than its header says
            'U8', 'shape': [2], @: [2, 0]                          | 2 | [2, 0] are not a start and an end
            'U8', 'shape': [2], @: [0]                             | 2 | [0] are not a start and an end
            'U8', 'shape': [2], @: [0, 2, 4]                       | 2 | limit of 2 numbers
            'U8', 'shape': [2]                                     | 2 | at "$.x": the tensor has no data_offsets
            'U8', @: [0, 2]                                        | 2 | the tensor has no shape
            'U8', 'shape': [-2], @: [0, 2]                         | 2 | at "$.x.shape[0]": -2 is no whole number
            'U8', 'shape': [2.0], @: [0, 2]                        | 2 | 2.0 is no whole number
            'U8', 'shape': [2], @: [-0, 2]                         | 2 | -0 is no whole number
            'U8', 'shape': ['2'], @: [0, 2]                        | 2 | expected a number, and found a string
            'U8', 'shape': [2], @: [0, 18446744073709551618]       | 2 | 18446744073709551618 is no whole number
            'U8', 'shape': [4294967296, 4294967296], @: [0, 0]     | 0 | past the limit of 2^63 - 1
            'F64', 'shape': [2305843009213693952], @: [0, 0]       | 0 | past the limit of 2^63 - 1
            'F4', 'shape': [3], @: [0, 2]                          | 2 | F4[3] does not end on a whole byte
            'F4', 'shape': [2], @: [0, 2]                          | 2 | shape and offsets disagree
            8, 'shape': [2], @: [0, 2]                             | 2 | expected a string, and found a number
            'U8', 'shape': [2], @: [0, 2],                         | 2 | not valid JSON
            'U8', 'shape': [2], @: [0, 2]}} {'y': {                | 2 | not valid JSON
            'U8', 'shape': [2], @: [0, 2]}, '__metadata__': {'a': 1 | 2 | at "$.__metadata__.a": expected a string
            'U8', 'shape': [2], @: [0, 2], '\\ud800': 1             | 2 | half a surrogate pair
            """)
    void refusesABadHeader(String rest, int dataSize, String cause) throws IOException {
        save("{'x': {'dtype': " + rest + "}}", dataSize);
        assertRefused(cause);
    }

    @Test
    void refusesAHeaderPastALimit() throws IOException {
        save("{'x': {'new': " + "[".repeat(200_000) + "]".repeat(200_000) + "}}", 0);
        assertRefused("nests too deeply");
        save("{'x': {'shape': [" + "1,".repeat(64) + "1]}}", 0);
        assertRefused("past the limit of 64");
        Files.write(file, prefixed(100_000_001, "{}".getBytes(UTF_8)));
        assertRefused("the header of 100000001 bytes is past the limit of 100 MB");
        Files.write(file, prefixed(-1, "{}".getBytes(UTF_8)));
        assertRefused("the header of 18446744073709551615 bytes is past the limit of 100 MB");
    }

    @Test
    void refusesAHeaderThatIsNotUtf8() throws IOException {
        Files.write(file, prefixed(8, "{\"ö\":{}}".getBytes(ISO_8859_1)));
        assertRefused("not valid UTF-8");
    }

    @Test
    void refusesEveryTruncation() throws IOException {
        Safetensors.write(file, Map.of("x", matrix));
        byte[] whole = Files.readAllBytes(file);
        for (int length = 0; length < whole.length; length++) {
            Files.write(file, Arrays.copyOf(whole, length));
            assertRefused(length == 0 ? "empty" : length < whole.length - 24 ? "truncated" : "shorter than its header");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "504b03040000080800000000, it is a zip archive",
        "80028a0a6cfc9c46f9206aa850192e, it is a Python pickle",
        "934e554d5059010076007b27, it is an npy file",
        "474755460300000023010000, it is a GGUF file",
        "3c21444f43545950452068746d6c3e, it is a web page",
        "7b226572726f72223a20226e6f227d, it is JSON text",
        "0000000000000000000000000000000000, it starts with zeros",
        "01000000000000007a, it does not start with a length and a JSON object"
    })
    void saysWhatAFileOfAnotherKindIs(String start, String kind) throws IOException {
        Files.write(file, HexFormat.of().parseHex(start));
        assertRefused("not a safetensors file: " + kind);
    }

    @Test
    void aHeaderLengthMayLookLikeAPickle() throws IOException {
        save("{}" + " ".repeat(0x0280 - 2), 0);
        assertEquals(Map.of(), Safetensors.map(file, arena).metadata());
    }

    @Test
    void mapsMoreThanTwoToThe31Elements() throws IOException {
        long size = 1L << 34;
        save("{'x': {'dtype': 'U8', 'shape': [2, %d], @: [0, %d]}}".formatted(size / 2, size), 0);
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.seek(sparse.length() + size - 1);
            sparse.write(42);
        }
        assertEquals(42, Safetensors.map(file, arena).get("x").getLong(1, size / 2 - 1));
    }

    @Test
    void anUnknownNameGetsTheNearestOnes() throws IOException {
        Map<String, Tensor> tensors = new HashMap<>();
        for (String name : List.of("embed", "head", "layers.0.q_proj", "layers.0.k_proj", "layers.1.q_proj")) {
            tensors.put(name, matrix);
        }
        Safetensors.write(file, tensors);
        Safetensors read = Safetensors.map(file, arena);
        assertEquals(
                file + ": no tensor is named \"1.Q_proj\"; the nearest of 5 are"
                        + " \"layers.1.q_proj\", \"layers.0.q_proj\", \"layers.0.k_proj\"",
                assertThrows(NoSuchElementException.class, () -> read.get("1.Q_proj"))
                        .getMessage());
    }

    @Test
    void namesAByteOrderMark() throws IOException {
        save("\ufeff{}", 0);
        assertRefused("it has a byte-order mark");
    }

    /** The data is 1, 2, 3 and so on. */
    private void save(String header, int dataSize) throws IOException {
        byte[] text = header.replace("@", "'data_offsets'").replace('\'', '"').getBytes(UTF_8);
        byte[] rest = Arrays.copyOf(text, text.length + dataSize);
        for (int index = 0; index < dataSize; index++) {
            rest[text.length + index] = (byte) (index + 1);
        }
        Files.deleteIfExists(file);
        Files.write(file, prefixed(text.length, rest));
    }

    private static byte[] prefixed(long length, byte[] rest) {
        return ByteBuffer.allocate(Long.BYTES + rest.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(length)
                .put(rest)
                .array();
    }

    private void assertRefused(String cause) {
        String message = assertThrows(IOException.class, () -> Safetensors.map(file, arena))
                .getMessage();
        assertTrue(message.startsWith(file + ": cannot read: ") && message.contains(cause), message);
    }

    private void assertNotWritten(String cause, Map<String, Tensor> tensors, WriteOptions options) throws IOException {
        String message = assertThrows(
                        IllegalArgumentException.class, () -> Safetensors.write(file, tensors, Map.of(), options))
                .getMessage();
        assertTrue(message.startsWith(file + ": cannot write: ") && message.contains(cause), message);
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(List.of(), files.toList());
        }
    }
}
