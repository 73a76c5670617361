package dev.weft.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.weft.memory.Npy;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PatternStepsTest {
    @TempDir
    Path folder;

    private Path input;
    private Path output;

    @BeforeEach
    void writeInput() throws IOException {
        input = folder.resolve("in.npy");
        output = folder.resolve("out.npy");
        Npy.write(input, Tensor.wrap(new int[] {0, 1, 2, 3}));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --rearrange | n -> 1 n                     | int32[1, 4] [0, 1, 2, 3]
            --rearrange | (a b) -> b a, a=2            | int32[2, 2] [0, 2, 1, 3]
            --rearrange | (a b)->(b a),a=2,b=2,        | int32[4] [0, 2, 1, 3]
            --rearrange | (a λ) -> λ a , λ = 1  a = 4  | int32[1, 4] [0, 1, 2, 3]
            --repeat    | n -> (n 2)                   | int32[8] [0, 0, 1, 1, 2, 2, 3, 3]
            --repeat    | n -> r n, r=2                | int32[2, 4] [0, 1, 2, 3, 0, 1, 2, 3]
            """)
    void appliesAPatternWithItsSizes(String option, String call, String expected) throws IOException {
        assertEquals(Outcome.success(""), Outcome.of("view", input, output, option, call));
        assertEquals(expected, written());
    }

    @Test
    void eachStepHasItsOwnSizes() throws IOException {
        assertEquals(
                Outcome.success(""),
                Outcome.of(
                        "view",
                        "--rearrange=(n p) -> p n, p=2",
                        input,
                        "--slice=1, 0",
                        "--repeat",
                        "-> p, p=3",
                        output));
        assertEquals("int32[3] [1, 1, 1]", written());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n -> n, p        | --repeat "n -> n, p": "p" is not a size, such as p=2
            n -> n p, p=     | --repeat "n -> n p, p=": "p=" is not a size, such as p=2
            n -> n p, p=1.5  | --repeat "n -> n p, p=1.5": "1.5" is not a 64-bit integer
            n -> n, n=4, n=2 | --repeat "n -> n, n=4, n=2": "n" has two sizes
            n -> n p         | repeat "n -> n p" of int32[4]: "p" at character 8 is a new axis, and needs a size
            n, p -> n        | repeat "n, p -> n" of int32[4]: expected an axis or -> at character 2, found ","
            n, p             | repeat "n, p" of int32[4]: expected an axis or -> at character 2, found ","
            """)
    void refusesWithTheCauseAndWritesNothing(String call, String message) {
        // The sizes are read by the command line, and the pattern against the tensor.
        Outcome expected = message.startsWith("--") ? Outcome.misuse("view", message) : Outcome.failure(message);
        assertEquals(expected, Outcome.of("view", input, output, "--repeat", call));
        assertFalse(Files.exists(output));
    }

    private String written() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            Tensor tensor = Npy.map(output, arena);
            return tensor.describe() + " " + Arrays.toString(tensor.toIntArray());
        }
    }
}
