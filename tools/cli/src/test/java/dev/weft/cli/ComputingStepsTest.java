package dev.weft.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Filter;
import dev.weft.memory.Formula;
import dev.weft.memory.Npy;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComputingStepsTest {
    private Path input;
    private Path output;

    @BeforeEach
    void writeInput(@TempDir Path folder) throws IOException {
        input = folder.resolve("in.npy");
        output = folder.resolve("out.npy");
        Npy.write(input, Formula.of(Tensor.wrap(new int[] {0, 51, 255})).cast(DType.UINT8));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --divide;255                     | float32[3] [0.0, 0.2, 1.0]
            --subtract;128                   | float32[3] [-128.0, -77.0, 127.0]
            --add;1                          | float32[3] [1.0, 52.0, 256.0]
            --multiply;-.5                   | float32[3] [-0.0, -25.5, -127.5]
            --add;-1,-2,3e2                  | float32[3] [-1.0, 49.0, 555.0]
            --add=[1, +2, 3.5]               | float32[3] [1.0, 53.0, 258.5]
            --add;1;--multiply;2             | float32[3] [2.0, 104.0, 512.0]
            --multiply;2;--add;1             | float32[3] [1.0, 103.0, 511.0]
            --add;1,2,3;--flip;0;--add;1,2,3 | float32[3] [259.0, 55.0, 4.0]
            --slice;1;--add;1                | float32[] [52.0]
            --slice;1:2;--add;1,2,3          | float32[3] [52.0, 53.0, 54.0]
            --subtract;20.5;--multiply;2;--to;uint8 | uint8[3] [0.0, 61.0, 255.0]
            """)
    void arithmeticOnBytesNeverWraps(String options, String expected) throws IOException {
        assertEquals(Outcome.success(""), view(options));
        assertEquals(
                expected, written().describe() + " " + Arrays.toString(written().toFloatArray()));
    }

    @ParameterizedTest
    @CsvSource({
        "BOOL, FLOAT32",
        "UINT16, FLOAT32",
        "FLOAT16, FLOAT32",
        "FLOAT32, FLOAT32",
        "INT32, FLOAT64",
        "UINT64, FLOAT64",
        "FLOAT64, FLOAT64"
    })
    void wideTypesComputeInFloat64(DType stored, DType computed) throws IOException {
        Npy.write(input, Formula.of(Tensor.wrap(new int[] {0})).cast(stored));
        assertEquals(Outcome.success(""), view("--subtract;0.1"));
        assertEquals(computed, written().dtype());
        assertEquals(computed == DType.FLOAT32 ? -0.1f : -0.1, written().toDoubleArray()[0]);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --resize;4,5                                 | BILINEAR
            --resize;4, 5;--no-antialias                 | BILINEAR_ALIASED
            --filter;BICUBIC;--resize;4,5                | BICUBIC
            --resize;4,5;--filter;bicubic;--no-antialias | BICUBIC_ALIASED
            --resize;4,5;--filter;nearest;--no-antialias | NEAREST
            --resize;(4, 5);--filter=area                | AREA
            """)
    void resizesAsAFormulaDoes(String options, Filter filter) throws IOException {
        Tensor source = Tensor.wrap(new Random(1).doubles(11 * 13 * 2).toArray(), 11, 13, 2);
        Npy.write(input, source);
        assertEquals(Outcome.success(""), view(options));
        assertEquals("float64[4, 5, 2]", written().describe());
        assertArrayEquals(
                Formula.of(source).resize(filter, 4, 5).toDoubleArray(),
                written().toDoubleArray());
    }

    @Test
    void explainsAFormula() {
        Outcome outcome = view("--resize;2;--divide;255;--explain");
        assertEquals(0, outcome.exitCode(), outcome.err());
        assertTrue(outcome.out().startsWith("compute float32[2] to float32[2]"), outcome.out());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --add;1,2                   | 1 | axis -1 has the extents 3 and 2
            --resize;2,2                | 1 | resize to [2, 2] of uint8[3]
            --add;one                   | 2 | "one" is not a number
            --add;NaN                   | 2 | "NaN" is not a number
            --add;1,,2                  | 2 | "" is not a number
            --add;()                    | 2 | --add needs a number
            --multiply;1e39             | 2 | "1e39" is too large for float32
            --resize;224x224            | 2 | give the height, a comma and the width
            --resize;2.5                | 2 | "2.5" is not a 64-bit integer
            --resize;2;--filter;lanczos | 2 | "lanczos" is not nearest, bilinear, bicubic or area
            --filter;area               | 2 | --filter has no use without --resize
            --no-antialias              | 2 | --no-antialias has no use without --resize
            """)
    void aRefusalNamesTheCause(String options, int exitCode, String cause) {
        Outcome outcome = view(options);
        assertEquals(exitCode, outcome.exitCode(), outcome.err());
        assertTrue(outcome.err().contains(cause), outcome.err());
        assertFalse(Files.exists(output));
    }

    private Outcome view(String options) {
        return Outcome.of(Stream.concat(Stream.of("view", input, output), Stream.of(options.split(";")))
                .toArray());
    }

    private Tensor written() throws IOException {
        return Npy.read(output, Arena.ofAuto());
    }
}
