package dev.weft.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.Npy;
import dev.weft.memory.Npz;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import dev.weft.memory.WriteOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.foreign.Arena;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code weft info} and {@code weft view} on files with named tensors. In a command line, ~ is the test's folder. */
class FormatsTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private final Tensor matrix = Tensor.wrap(new int[] {0, 1, 2, 3, 4, 5}, 2, 3);

    @AutoClose
    private final Arena arena = Arena.ofConfined();

    @TempDir
    Path folder;

    @BeforeEach
    void writeInputs() throws IOException {
        Map<String, Tensor> tensors = new TreeMap<>(Map.of("bias", Tensor.wrap(new byte[2]), "weight", matrix));
        Map<String, String> metadata = Map.of("format", "pt");
        Npz.write(folder.resolve("a.NPZ"), tensors);
        Safetensors.write(folder.resolve("a.SafeTensors"), tensors, metadata);
        Safetensors.writeParts(
                folder.resolve("m.safetensors.index.json"), tensors, metadata, 1, WriteOptions.defaults());
    }

    @Test
    void infoListsTensorsAndMetadata() {
        run("info ~");
        assertEquals("""
                bias    int8[2]      2 bytes
                weight  int32[2, 3]  24 bytes
                2 tensors, 26 bytes
                metadata format: pt
                """, out.toString());
    }

    @Test
    void infoFlushesItsRowsTogether() {
        List<Long> flushedLines = new ArrayList<>();
        StringWriter recorder = new StringWriter() {
            @Override
            public void flush() {
                flushedLines.add(toString().lines().count());
            }
        };
        Main.run(new PrintWriter(recorder, true), new PrintWriter(err, true), "info", folder.toString());
        assertEquals(3, flushedLines.getFirst());
    }

    @Test
    void infoListsWhatWeftCannotRead() throws IOException {
        replaceIn("a.SafeTensors", "\"I8\",\"shape\":[2]", "\"F4\",\"shape\":[4]");
        replaceIn("a.NPZ", "'|i1'", "'|S1'");
        run("info ~/a.SafeTensors");
        run("info ~/a.NPZ");
        assertEquals("""
                weight  int32[2, 3]  24 bytes
                bias    F4[4]        2 bytes, of a type that Weft lacks
                2 tensors, 26 bytes
                metadata format: pt
                bias    ?            cannot read tensor "bias": unsupported element type '|S1' (strings)
                weight  int32[2, 3]  24 bytes
                2 tensors, 24 bytes
                """, out.toString());
    }

    @Test
    void infoKeepsControlCharactersHarmless() throws IOException {
        Safetensors.write(folder.resolve("b.safetensors"), Map.of("%s\033[2J\n\u202e", matrix), Map.of("\r", "\u009b"));
        run("info ~/b.safetensors");
        assertEquals("""
                %s\\u001b[2J\\u000a\\u202e  int32[2, 3]  24 bytes
                1 tensor, 24 bytes
                metadata \\u000d: \\u009b
                """, out.toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"~/a.NPZ", "~/a.SafeTensors", "~/m.safetensors.index.json", "~"})
    void viewReadsATensorByName(String input) throws IOException {
        run("view " + input + " ~/out.npy --tensor weight --permute 1,0");
        assertArrayEquals(
                new int[] {0, 3, 1, 4, 2, 5},
                Npy.map(folder.resolve("out.npy"), arena).toIntArray());
    }

    @Test
    void theNameAndTheMetadataGoAlong() throws IOException {
        run("view ~/a.SafeTensors ~/b.safetensors --tensor weight --to bfloat16");
        run("view ~/b.safetensors ~/b.safetensors --slice 1");
        assertEquals(
                Map.of("format", "pt"),
                Safetensors.map(folder.resolve("b.safetensors"), arena).metadata());
        run("view ~/b.safetensors ~/c.Npz --to int64 --compress");
        try (Npz npz = Npz.open(folder.resolve("c.Npz"), arena)) {
            assertArrayEquals(new long[] {3, 4, 5}, npz.get("weight").toLongArray());
            assertFalse(npz.get("weight").segment().isMapped());
        }
    }

    @ParameterizedTest
    @CsvSource({"--flip=0, frame", "--tensor=x, x"})
    void theTensorOfAnNpyFileGetsAName(String option, String name) throws IOException {
        Npy.write(folder.resolve("frame.NPY"), matrix);
        run("view ~/frame.NPY ~/b.safetensors " + option);
        assertEquals(
                List.of(name),
                List.copyOf(
                        Safetensors.map(folder.resolve("b.safetensors"), arena).names()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            view ~/a.NPZ ~/out.npy                                  | holds 2 tensors: choose one, as in --tensor "bias"
            view ~ ~/out.npy --tensor Weights                       | named "Weights"; the file has "weight", "bias"
            view ~/a.NPZ ~/./a.NPZ --tensor bias                    | other tensors, such as "weight", which would be
            view ~ ~/m-00002-of-00002.safetensors --tensor bias     | other tensors, such as "weight", which would be
            view ~/a.NPZ ~/out.safetensors --tensor bias --compress | the option compressed is refused
            view ~/a.NPZ ~ --tensor bias                            | it is a folder
            view ~/a.NPZ ~/new/ --tensor bias                       | it is a folder
            """)
    void aRefusalChangesNoFile(String command, String cause) throws IOException {
        List<String> before = sizes();
        assertEquals(1, exitCode(command));
        assertTrue(err.toString().contains(cause), err::toString);
        assertEquals(before, sizes());
    }

    private List<String> sizes() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file + " " + file.toFile().length())
                    .sorted()
                    .toList();
        }
    }

    private void replaceIn(String name, String old, String changed) throws IOException {
        Path file = folder.resolve(name);
        String text = Files.readString(file, StandardCharsets.ISO_8859_1);
        Files.writeString(file, text.replace(old, changed), StandardCharsets.ISO_8859_1);
    }

    private void run(String command) {
        assertEquals(0, exitCode(command), err::toString);
    }

    private int exitCode(String command) {
        String[] args = Stream.of(command.split(" "))
                .map(word -> word.replace("~", folder.toString()))
                .toArray(String[]::new);
        return Main.run(new PrintWriter(out, true), new PrintWriter(err, true), args);
    }
}
