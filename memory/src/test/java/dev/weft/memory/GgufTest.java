package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The stored files come from {@code reference/gguf_cases.py}. */
class GgufTest {
    static final Path CASES = Path.of("src/test/resources/gguf");

    @AutoClose
    private final Arena arena = Arena.ofConfined();

    @TempDir
    Path folder;

    private Gguf stored(String name) throws IOException {
        return Gguf.map(CASES.resolve(name), arena);
    }

    private Gguf map(GgufBytes bytes) throws IOException {
        return Gguf.map(bytes.writeTo(Files.createTempFile(folder, "model", ".gguf")), arena);
    }

    private Tensor ofGgml(String name) throws IOException {
        try (Npz values = Npz.open(CASES.resolve("quantised.npz"), arena)) {
            return values.get(name);
        }
    }

    @Test
    void whatLlamaQuantizeWroteDecodesToTheBitsOfGgml() throws IOException {
        Gguf model = stored("quantised.gguf");
        List<String> types = new ArrayList<>();
        for (String name : model.names()) {
            TensorInfo info = model.info(name);
            if (info.blockFormat().isPresent() || info.dtype().isPresent()) {
                assertEquals(ofGgml(name).shape(), info.shape());
                assertTrue(ofGgml(name).contentEquals(model.formula(name).cast(arena, DType.FLOAT32)), info::toString);
                types.add(info.typeName());
            }
        }
        assertEquals(
                "float32 Q4_K Q4_0 Q4_1 Q5_0 Q5_1 Q8_0 Q2_K Q3_K Q4_K Q5_K Q6_K IQ4_NL IQ4_XS MXFP4 float16 bfloat16",
                String.join(" ", types));
    }

    @Test
    void rowsAreTakenFromAQuantisedTable() throws IOException {
        Formula table = stored("quantised.gguf").formula("token_embd.weight");
        Tensor rows = Indexing.take(arena, table, 0, Tensor.wrap(new int[] {3, 0, 3}));
        assertTrue(ofGgml("token_embd.weight").take(0, 3, 0, 3).contentEquals(rows));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "swapped.gguf",
                "split-00001-of-00003.gguf",
                "split-00002-of-00003.gguf",
                "split-00003-of-00003.gguf"
            })
    void aSwappedModelAndAnyPartOfASplitOneGiveTheSameValues(String file) throws IOException {
        Gguf model = stored(file);
        assertEquals(
                List.of("output_norm", "token_embd", "blk.4.ffn_up", "blk.7.ffn_up", "blk.9.ffn_up"),
                model.names().stream().map(name -> name.replace(".weight", "")).toList());
        assertEquals("llama", model.value("general.architecture").asString());
        for (String name : model.names()) {
            assertTrue(
                    ofGgml(name)
                            .reshape(-1)
                            .contentEquals(model.formula(name).reshape(-1).copy(arena)),
                    name);
        }
    }

    @Test
    void aPartKnowsItsFile() throws IOException {
        assertEquals(
                CASES.resolve("split-00003-of-00003.gguf"),
                stored("split-00001-of-00003.gguf").fileOf("blk.9.ffn_up.weight"));
    }

    @Test
    void aModelThatWasMergedAgainIsWhole() throws IOException {
        GgufBytes merged =
                new GgufBytes(1, 3).key("split.no", 0).key("split.count", 0).key("split.tensors.count", 9);
        assertEquals(1, map(merged.tensor("a", 0, 0, 1).data(4)).names().size());
    }

    @ParameterizedTest
    @ValueSource(strings = {"little.gguf", "big.gguf"})
    void plainTensorsAreRowMajorViewsAtAnyAlignment(String file) throws IOException {
        Gguf model = stored(file);
        assertEquals(file.equals("big.gguf") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN, model.order());
        assertEquals(24, model.value("general.alignment").asLong());
        assertEquals(7, model.names().size());
        for (String name : model.names()) {
            assertEquals(TensorInfo.of(DType.parse(name), Shape.of(2, 3, 5)), model.info(name));
            assertArrayEquals(IntStream.range(-3, 27).toArray(), model.get(name).toIntArray());
            assertTrue(model.get(name).contentEquals(model.formula(name).copy(arena)));
            assertTrue(model.get(name).segment().isReadOnly());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"little.gguf", "big.gguf"})
    void metadataHasItsTypes(String file) throws IOException {
        Gguf model = stored(file);
        for (int bits = 8; bits <= 64; bits *= 2) {
            assertEquals((-1L >>> (64 - bits)) - 1, model.value("uint" + bits).asLong());
            assertEquals(-1L << (bits - 1), model.value("int" + bits).asLong());
            assertEquals(
                    Optional.of(DType.parse("uint" + bits)),
                    model.value("uint" + bits).dtype());
        }
        assertEquals(0.1f, model.value("float32").asDouble());
        assertEquals(0.1, model.value("float64").asDouble());
        assertEquals(0x1p64, model.value("uint64").asDouble());
        assertTrue(model.value("bool").asBoolean());
        assertEquals("naïve\n日本", model.value("string").asString());
        assertArrayEquals(
                new float[] {0.5f, -2}, model.value("floats").asTensor().toFloatArray());
        assertEquals(-2, model.value("floats").asList().get(1).asDouble());
        assertEquals(List.of("a", "", "日本", "d", "e"), model.value("strings").asStrings());
        assertEquals(
                "string[5] [\"a\", \"\", \"日本\", \"d\", ...]",
                model.value("strings").toString());

        List<GgufValue> nested = model.value("nested").asList();
        assertArrayEquals(new int[] {1, 2, 3}, nested.get(0).asTensor().toIntArray());
        assertEquals(List.of("x"), nested.get(1).asStrings());
        assertArrayEquals(
                new boolean[] {false, true},
                nested.get(2).asList().get(1).asTensor().toBooleanArray());
        assertThrows(IndexOutOfBoundsException.class, () -> nested.get(3));

        Map<String, String> texts = model.metadata();
        assertEquals("18446744073709551614", texts.get("uint64"));
        assertEquals("0.1", texts.get("float32"));
        assertFalse(texts.containsKey("strings"));
    }

    @Test
    void aValueOfAnotherKindOrNoneIsNamed() throws IOException {
        Gguf model = stored("little.gguf");
        assertEquals(
                "the key \"float32\" holds float32, which is not an integer",
                assertThrows(IllegalStateException.class, model.value("float32")::asLong)
                        .getMessage());
        assertThrows(IllegalStateException.class, model.value("strings")::asString);
        assertThrows(IllegalStateException.class, model.value("strings")::asTensor);
        assertThrows(IllegalStateException.class, model.value("floats")::asStrings);
        assertThrows(IllegalStateException.class, model.value("floats")::asDouble);
        assertThrows(IllegalStateException.class, model.value("string")::asList);
        assertThrows(IllegalStateException.class, model.value("uint8")::asBoolean);
        assertThrows(NoSuchElementException.class, () -> model.value("none"));
        assertThrows(NoSuchElementException.class, () -> model.formula("none"));
    }

    @Test
    void theFirstOfARepeatedKeyCountsInVersionTwo() throws IOException {
        Gguf model = map(new GgufBytes(2, 0, 3).key("a", 1).key("b", 2).key("a", 3));
        assertEquals(2, model.version());
        assertEquals(List.of("a", "b"), List.copyOf(model.keys()));
        assertEquals(1, model.value("a").asLong());
    }

    @Test
    void aTokenThatIsNotUtf8KeepsItsBytes() throws IOException {
        GgufValue tokens = map(new GgufBytes(0, 1)
                        .array("t", GgufBytes.STRING, 1)
                        .int64(2)
                        .raw((byte) 'a', (byte) 0xe6))
                .value("t");
        assertEquals(List.of("a\ufffd"), tokens.asStrings());
        assertArrayEquals(
                new int[] {'a', 0xe6}, tokens.asList().getFirst().asTensor().toIntArray());
    }

    @Test
    void everyTypeOfGgmlHasItsNameAndSize() throws IOException {
        List<String> lines = Files.readAllLines(CASES.resolve("types.txt"));
        assertEquals(33, lines.size());
        for (String line : lines) {
            String[] words = line.split(" ", -1);
            int blockBytes = Integer.parseInt(words[3]);
            Gguf model = map(new GgufBytes(1, 0)
                    .tensor("a", Integer.parseInt(words[0]), 0, Long.parseLong(words[2]), 2)
                    .data(2 * blockBytes));
            assertEquals(Shape.of(2, blockBytes), model.bytes("a").shape(), line);
            assertEquals(
                    words[1].toLowerCase(Locale.ROOT),
                    model.info("a")
                            .typeName()
                            .toLowerCase(Locale.ROOT)
                            .replace("float", "f")
                            .replace("int", "i"));
        }
    }

    @Test
    void otherTypesGiveTheirBytesAndStopNothing() throws IOException {
        Gguf model = map(new GgufBytes(4, 0)
                .tensor("last", -1, 160, 1)
                .tensor("plain", 24, 128, 2)
                .tensor("new", 99, 96, 7, 3)
                .tensor("listed", 35, 0, 256)
                .data(163));
        assertEquals(TensorInfo.ofUnsupported("type99", Shape.of(3, 7), 32), model.info("new"));
        assertArrayEquals(IntStream.range(96, 128).toArray(), model.bytes("new").toIntArray());
        assertArrayEquals(new int[] {160, 161, 162}, model.bytes("last").toIntArray());
        assertArrayEquals(
                IntStream.range(0, 66).toArray(), model.bytes("listed").toIntArray());
        assertArrayEquals(new int[] {-128, -127}, model.get("plain").toIntArray());
        assertEquals(
                model.fileOf("listed")
                        + ": cannot read tensor \"listed\": Weft does not decode TQ2_0, and gives only its bytes",
                assertThrows(IOException.class, () -> model.formula("listed")).getMessage());
    }

    @Test
    void getSendsAQuantisedTensorToFormula() throws IOException {
        Gguf model = stored("quantised.gguf");
        assertEquals(
                CASES.resolve("quantised.gguf")
                        + ": cannot read tensor \"token_embd.weight\": it is quantised as Q4_K; use formula, which decodes it",
                assertThrows(IOException.class, () -> model.get("token_embd.weight"))
                        .getMessage());
    }

    @Test
    void scalarsAndEmptyTensorsOpen() throws IOException {
        Gguf model = map(new GgufBytes(3, 0)
                .tensor("no rows", 12, 0, 256, 0)
                .tensor("scalar", 25, 0)
                .tensor("empty rows", 8, 32, 0, 4)
                .data(2));
        assertEquals(256, model.get("scalar").getInt());
        assertEquals(Shape.of(0, 256), model.formula("no rows").copy(arena).shape());
        assertEquals(Shape.of(4, 0), model.formula("empty rows").copy(arena).shape());
    }

    @Test
    void theArenaEndsTensorsAndValues() throws IOException {
        Gguf model;
        try (Arena brief = Arena.ofConfined()) {
            model = Gguf.map(CASES.resolve("quantised.gguf"), brief);
        }
        assertThrows(IllegalStateException.class, model.formula("token_embd.weight")::toFloatArray);
        assertThrows(IllegalStateException.class, model.value("general.architecture")::asString);
    }
}
