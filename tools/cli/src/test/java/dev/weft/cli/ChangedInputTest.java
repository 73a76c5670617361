package dev.weft.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.Npy;
import dev.weft.memory.Npz;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import dev.weft.memory.WriteOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --explain} prints when the input is mapped and not yet copied, so these tests make their changes then. */
class ChangedInputTest {
    private final StringWriter err = new StringWriter();

    @TempDir
    Path inputs;

    @TempDir
    Path outputs;

    @BeforeEach
    void writeInputs() throws IOException {
        Map<String, Tensor> tensors = Map.of("w", Tensor.wrap(new int[100_000]));
        Npy.write(inputs.resolve("w.npy"), tensors.get("w"));
        Npz.write(inputs.resolve("w.npz"), tensors);
        Safetensors.write(inputs.resolve("w.safetensors"), tensors);
        Safetensors.writeParts(
                inputs.resolve("m.safetensors.index.json"), tensors, Map.of(), 1, WriteOptions.defaults());
    }

    @ParameterizedTest
    @CsvSource({
        "w.npy, w.npy, out.npy, false",
        "w.npy, w.npy, out.npz, false",
        "w.npz, w.npz, out.safetensors, false",
        "w.safetensors, w.safetensors, out.npy, false",
        "., m-00001-of-00001.safetensors, out.npy, false",
        "w.npy, w.npy, out.npy, true",
        "w.npz, w.npz, out.npz, true",
        "m.safetensors.index.json, m-00001-of-00001.safetensors, out.safetensors, true"
    })
    void anInputThatChangesIsRefusedByName(String input, String changed, String output, boolean truncated)
            throws IOException {
        Path file = inputs.resolve(changed);
        Runnable change = () -> {
            try {
                Files.write(file, new byte[truncated ? 0 : (int) Files.size(file)]);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        assertEquals(1, run(change, "view", inputs.resolve(input), outputs.resolve(output), "--explain"));
        assertOneLineAndNoFile(changed + ": cannot read: the file changed while the job ran");
    }

    @ParameterizedTest
    @CsvSource({"view, --explain", "reshard, --dry-run"})
    void aFaultUnderAMappingNamesTheInput(String command, String printing) throws IOException {
        Path input = inputs.resolve("w.safetensors");
        assertEquals(1, run(ChangedInputTest::fault, command, input, outputs.resolve("out.safetensors"), printing));
        assertOneLineAndNoFile(input + ": cannot read: it was truncated while in use, or its disk failed (a fault)");
    }

    @Test
    void aCommandWithNoInputShowsTheErrorItself() throws IOException {
        assertEquals(1, run(ChangedInputTest::fault, "layout", "4:1"));
        assertOneLineAndNoFile("java.lang.InternalError: a fault");
    }

    private static void fault() {
        throw new InternalError("a fault");
    }

    private int run(Runnable onPrint, Object... args) {
        StringWriter out = new StringWriter() {
            private boolean printed;

            @Override
            public void flush() {
                if (!printed) {
                    printed = true;
                    onPrint.run();
                }
            }
        };
        String[] words = Stream.of(args).map(Object::toString).toArray(String[]::new);
        return Main.run(new PrintWriter(out, true), new PrintWriter(err, true), words);
    }

    private void assertOneLineAndNoFile(String ending) throws IOException {
        assertEquals(1, err.toString().lines().count(), err::toString);
        assertTrue(err.toString().strip().endsWith(ending), err::toString);
        try (Stream<Path> files = Files.list(outputs)) {
            assertEquals(List.of(), files.toList());
        }
    }
}
