package dev.weft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.Npz;
import dev.weft.memory.Safetensors;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GgufFilesTest {
    private static final Path CASES = Path.of("../../memory/src/test/resources/gguf");
    private static final Path MODEL = CASES.resolve("quantised.gguf");

    @TempDir
    Path folder;

    @Test
    void infoListsTypesAndMetadataWhateverTheName() throws IOException {
        Outcome outcome = Outcome.of("info", MODEL);
        List<String> wanted = List.of(
                "GGUF version 3, little-endian",
                "token_embd.weight     Q4_K[4, 512]      1152 bytes",
                "blk.13.ffn_up.weight  TQ2_0[3, 512]     396 bytes, of a type that Weft lacks",
                "metadata llama.embedding_length: 512",
                "metadata tokenizer.ggml.tokens: string[4] [\"<s>\", \"a\", \"naïve\", \"日本\"]");
        assertTrue(outcome.out().lines().toList().containsAll(wanted), outcome::toString);
        assertEquals(outcome, Outcome.of("info", Files.copy(MODEL, folder.resolve("sha256-0123"))));
    }

    @Test
    void infoCutsALongTextBetweenCharactersAndKeepsItOnOneLine() throws IOException {
        byte[] text = ("\n" + "é".repeat(500)).getBytes(UTF_8);
        ByteBuffer file = ByteBuffer.allocate(2000).order(ByteOrder.LITTLE_ENDIAN);
        file.put("GGUF".getBytes(UTF_8)).putInt(2).putLong(0).putLong(1);
        file.putLong(1).put((byte) 'k').putInt(8).putLong(text.length).put(text);
        assertEquals(
                Outcome.success("GGUF version 2, little-endian\n0 tensors, 0 bytes\nmetadata k: \\u000a"
                        + "é".repeat(99) + "... (1001 bytes)\n"),
                Outcome.of("info", Files.write(folder.resolve("a.gguf"), file.array())));
    }

    @Test
    void viewAndShowDecodeATensorOfAnotherPart() throws IOException {
        String name = "blk.9.ffn_up.weight";
        Path first = CASES.resolve("split-00001-of-00003.gguf");
        Path out = folder.resolve("out.safetensors");
        assertEquals(Outcome.success(""), Outcome.of("view", first, out, "--tensor", name, "--permute", "1,0"));
        try (Arena arena = Arena.ofConfined();
                Npz ofGgml = Npz.open(CASES.resolve("quantised.npz"), arena)) {
            Safetensors written = Safetensors.map(out, arena);
            assertTrue(ofGgml.get(name).transpose().contentEquals(written.get(name)));
            assertEquals(Map.of(), written.metadata());
        }
        Outcome shown = Outcome.of("show", first, "--tensor", name);
        assertTrue(shown.out().endsWith("NaN      0 of 1536\n"), shown::toString);
        assertEquals(Outcome.of("show", CASES.resolve("quantised.npz"), "--tensor", name), shown);
    }

    @Test
    void aTypeThatIsNotDecodedIsNamed() {
        assertEquals(
                Outcome.failure(
                        MODEL
                                + ": cannot read tensor \"blk.13.ffn_up.weight\": Weft does not decode TQ2_0, and gives only its bytes"),
                Outcome.of("show", MODEL, "--tensor", "blk.13.ffn_up.weight"));
    }
}
