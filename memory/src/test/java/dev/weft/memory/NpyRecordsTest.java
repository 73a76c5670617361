package dev.weft.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** NumPy wrote the samples, in reference/record_cases.py. */
class NpyRecordsTest {
    private static final Path SAMPLES = Path.of("src/test/resources/records");

    @AutoClose
    private final Arena arena = Arena.ofConfined();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "packed",
                "aligned",
                "gaps",
                "titles",
                "nested",
                "subarrays",
                "big-endian",
                "fortran",
                "fortran-aligned",
                "unicode",
                "latin-1",
                "others",
                "scalar",
                "empty"
            })
    void givesTheFieldsThatNumPyGives(String sample) throws IOException {
        Path file = SAMPLES.resolve(sample + ".npy");
        assertTrue(NpyRecords.isAt(file));
        try (Npz expected = Npz.open(SAMPLES.resolve(sample + ".npz"), arena)) {
            for (NpyRecords records : List.of(NpyRecords.map(file, arena), NpyRecords.read(file, arena))) {
                assertEquals(List.copyOf(expected.names()), List.copyOf(records.names()));
                for (String name : expected.names()) {
                    Tensor field = records.get(name);
                    assertEquals(expected.info(name), records.info(name));
                    assertTrue(expected.get(name).contentEquals(field), name);
                    assertTrue(field.segment().isReadOnly(), name);
                }
            }
        }
    }

    @Test
    void aMappedFieldIsAViewAndAReadOneIsNot() throws IOException {
        Path file = SAMPLES.resolve("packed.npy");
        assertTrue(NpyRecords.map(file, arena).get("value").segment().isMapped());
        assertFalse(NpyRecords.read(file, arena).get("value").segment().isMapped());
    }

    @Test
    void describesTheFieldsThatAreNoNumbers() throws IOException {
        NpyRecords records = NpyRecords.map(SAMPLES.resolve("others.npy"), arena);
        assertEquals(List.of("s", "u", "t", "v", "g"), List.copyOf(records.otherNames()));
        assertEquals("<U2[4]", records.info("u").toString());
        assertEquals(32, records.info("u").byteSize());
        assertRefused("\"t\": Weft lacks its element type <M8[ns]", () -> records.get("t"));
        assertThrows(NoSuchElementException.class, () -> records.get("c"));
        assertTrue(
                NpyRecords.map(SAMPLES.resolve("gaps.npy"), arena).otherNames().isEmpty());
    }

    @Test
    void eachKindOfFileNamesTheClassForIt() throws IOException {
        Path plain = folder.resolve("plain.npy");
        Npy.write(plain, Tensor.wrap(new float[2]));
        assertFalse(NpyRecords.isAt(plain) || NpyRecords.isAt(folder) || NpyRecords.isAt(folder.resolve("none")));
        assertRefused("its elements are '<f4', and not records; Npy opens it", () -> NpyRecords.map(plain, arena));
        assertRefused("NpyRecords opens", () -> Npy.read(SAMPLES.resolve("packed.npy"), arena));
        assertRefused("never unpickled", () -> NpyRecords.read(SAMPLES.resolve("objects.npy"), arena));
    }

    @Test
    void readsWhatOlderWritersWrote() throws IOException {
        Path file = write("[(u'a', '<i2', 2L), ('b', ('|u1', {'enum': {'}': 1}})), ('', '|V1', (3,)),]", "(2L,)");
        NpyRecords records = NpyRecords.map(file, arena);
        assertEquals("int16[2, 2]", records.get("a").describe());
        assertEquals(12, records.get("b").getInt(1));
    }

    static Stream<Arguments> badTypes() {
        return Stream.of(
                arguments("[('a', '<f8')]", "(9,)", "needs 72 bytes of data, and there are 64"),
                arguments("[('a', '<f8')]", "(4611686018427387904,)", "past the limit of 2^63 - 1 bytes"),
                arguments("[" + "('a', '<f8', (576460752303423488,)),".repeat(2) + "]", "()", "2^63 - 1 bytes"),
                arguments("[('a', '<f4', (" + "1,".repeat(64) + "))]", "(1,)", "rank 65 is past the limit of 64"),
                arguments("[('a.b', 'u1'), ('a', [('b', 'u1')])]", "()", "two fields are named \"a.b\""),
                arguments("[('a', '<l')]", "()", "its size depends on the system"),
                arguments("[('a', '<f4', (-1,))]", "()", "negative extent"),
                arguments("[('a')]", "()", "expected ','"),
                arguments("[('\\q', 'u1')]", "()", "expected an escape"),
                arguments("[('a', ".repeat(50_000) + "'u1'" + ")]".repeat(50_000), "()", "limit of 32 levels"),
                arguments(
                        "[('" + "n".repeat(400_000) + "', [" + "('a', 'u1'),".repeat(40_000) + "])]",
                        "()",
                        "limit of 2^24 characters"));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource("badTypes")
    void namesTheCauseOfARefusal(String descr, String shape, String cause) throws IOException {
        Path file = write(descr, shape);
        assertRefused(cause, () -> NpyRecords.map(file, arena));
        assertRefused(cause, () -> NpyRecords.read(file, arena));
    }

    /** The data is the bytes 0 to 63. */
    private Path write(String descr, String shape) throws IOException {
        byte[] text = ("{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + "}").getBytes(UTF_8);
        ByteBuffer bytes = ByteBuffer.allocate(12 + text.length + 64)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(new byte[] {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y', 2, 0})
                .putInt(text.length)
                .put(text);
        for (byte value = 0; bytes.hasRemaining(); value++) {
            bytes.put(value);
        }
        return Files.write(folder.resolve("records.npy"), bytes.array());
    }

    private static void assertRefused(String cause, Executable call) {
        String message = assertThrows(IOException.class, call).getMessage();
        assertTrue(message.contains(cause) && message.contains(".npy: cannot read"), message);
    }
}
