package dev.weft.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.Npy;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputNamesTest {
    @TempDir
    Path folder;

    /** It holds npy, as a file that release 0.1.0 wrote under such a name does. */
    private Path input() {
        return folder.resolve("in.csv");
    }

    @BeforeEach
    void writeInput() throws IOException {
        Npy.write(input(), Tensor.wrap(new int[] {1, 2}));
    }

    private static Outcome refusal(Path out, String endings) {
        String name = out.toString().toLowerCase(Locale.ROOT);
        return Outcome.failure(out + ": cannot write: the name stands for the format "
                + name.substring(name.lastIndexOf('.')) + ", which this command does not write; end it in " + endings);
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.csv", "out.TSV", "out.pt", "out.h5", "out.gguf", "out.npy.gz", "out.svg"})
    void viewRefusesTheNameOfAnotherFormat(String name) {
        Path out = folder.resolve(name);
        assertEquals(
                refusal(out, ".npy, .npz, .safetensors, .png or .jpg"), Outcome.of("view", input(), out, "--replace"));
        assertFalse(Files.exists(out));
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.csv ", "out.csv\r"})
    void whiteSpaceAfterTheNameHidesNoFormat(String name) {
        Path out = folder.resolve(name);
        String err = Outcome.of("view", input(), out).err();
        assertTrue(err.contains("the name stands for the format .csv, which"), err);
        assertFalse(Files.exists(out));
    }

    @ParameterizedTest
    @ValueSource(strings = {"out", "csv", "out.bin", "out.csv.npy", "layer.0"})
    void anyOtherNameGetsNpy(String name) {
        assertEquals(Outcome.success(""), Outcome.of("view", input(), folder.resolve(name)));
        assertEquals(Outcome.success("int32[2]\n[1 2]\n"), Outcome.of("show", folder.resolve(name)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.png", "out.PDF", "out.npy"})
    void layoutRefusesItToo(String name) {
        Path out = folder.resolve(name);
        assertEquals(refusal(out, ".svg"), Outcome.of("layout", "4:1", "--svg", out));
        assertFalse(Files.exists(out));
    }
}
