package dev.weft.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.CopyPlan;
import dev.weft.memory.Npy;
import dev.weft.memory.Tensor;
import dev.weft.memory.WriteOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Command lines have a semicolon between arguments, and IN and OUT for the two files. */
class MainTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @AutoClose
    private final Arena arena = Arena.ofConfined();

    @TempDir
    Path folder;

    private Path input;
    private Path output;

    @BeforeEach
    void writeInput() throws IOException {
        input = folder.resolve("in put.npy");
        output = folder.resolve("out.npy");
        Tensor matrix = Tensor.wrap(new int[] {0, 1, 2, 3, 4, 5}, 2, 3);
        Npy.write(input, matrix, WriteOptions.defaults().columnMajor().order(ByteOrder.BIG_ENDIAN));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            view;IN;OUT                                                 | int32[2, 3]   | 0 1 2 3 4 5
            view;IN;OUT;--permute;1,0;--reshape;-1                      | int32[6]      | 0 3 1 4 2 5
            view;IN;OUT;--reshape;3,2;--permute;1,0                     | int32[2, 3]   | 0 2 4 1 3 5
            view;IN;OUT;--flip;0;--slice;0;--flip;-1;--slice;1:         | int32[2]      | 4 3
            view;IN;OUT;--slice;1;--slice;1:;--slice;1:                 | int32[1]      | 5
            view;--flip;0;IN;--flip;0;OUT;--threads;2;--flip=1          | int32[2, 3]   | 2 1 0 5 4 3
            view;IN;OUT;--permute;(1, 0);--reshape;[2 3];--flip;-1, -2  | int32[2, 3]   | 5 2 4 1 3 0
            view;IN;OUT;--slice;-1:, -2:                                | int32[1, 2]   | 4 5
            view;IN;OUT;--slice;[-1:, -1];--reshape;(1,);--reshape;()   | int32[]       | 5
            view;IN;OUT;--slice;..., 0;--to;Float16                     | float16[2]    | 0 3
            """)
    void appliesStepsInOrder(String command, String result, String values) throws IOException {
        assertEquals(0, run(command), err::toString);
        Tensor written = Npy.map(output, arena);
        assertEquals(result, written.describe());
        assertEquals(ByteOrder.LITTLE_ENDIAN, written.order());
        assertArrayEquals(
                Stream.of(values.split(" ")).mapToDouble(Double::parseDouble).toArray(), written.toDoubleArray());
        assertEquals("", out + "" + err);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            view;missing.npy;OUT                  | missing.npy: cannot read: no such file
            view;@pom.xml;OUT                     | @pom.xml: cannot read: no such file
            view;pom.xml;OUT                      | pom.xml: cannot read: not an npy file
            view;IN;missing/out.npy               | missing/out.npy: cannot write: no such file or folder
            view;IN;missing/out.npz               | out.npz: cannot write: no such file or folder
            view;IN;missing/out.json              | out.json: cannot write: it is a folder or names an index
            view;IN;OUT;--tensor;x                | --tensor has no use here
            view;IN;OUT;--compress                | the option compressed is refused
            view;IN                               | OUT
            view;IN;OUT;--slice;0, 7              | slice "0, 7" of int32[2, 3]: index 7 is outside axis 1
            view;IN;OUT;--slice                   | --slice
            view;IN;OUT;--permute;1,x             | --permute "1,x": "x" is not
            view;IN;OUT;--flip;4294967296         | "4294967296" is not a 32-bit integer
            view;IN;OUT;--flip;,                  | --flip ","
            view;IN;OUT;--flip;;--explain         | --flip has an empty value
            view;IN;OUT;--reshape;4,-1            | reshape [4, -1] of int32[2, 3]
            view;IN;OUT;--to;bfloat16             | no name for bfloat16
            view;IN;OUT;--to;quad                 | --to
            view;IN;OUT;--threads;0               | --threads must be at least 1, not 0
            view;IN;OUT;--rotate                  | --rotate
            info;.                                | .: cannot read: the folder has no *.safetensors
            weave                                 | weave
            """)
    void badInputGivesOneLineAndNoFile(String command, String cause) throws IOException {
        assertNotEquals(0, run(command));
        assertEquals(1, err.toString().lines().count(), err::toString);
        assertTrue(err.toString().startsWith("weft: ") && err.toString().contains(cause), err::toString);
        assertEquals("", out.toString());
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(List.of(input), files.toList());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 | view;IN;OUT;--threads;0
            2 | reshard;IN;a.safetensors;--threads;0
            2 | bench;--threads;0
            2 | race;--threads;0
            2 | view;IN;OUT;--permute;1,x
            2 | view;IN;OUT;--repeat;a b -> a b c, c=x
            2 | layout;(4,4
            2 | layout;(4,4);--swizzle;3
            2 | bench;--suite;Reshard;--size;0
            2 | race;--set;speed=1
            2 | tune;--only;speed
            2 | tune;--minutes;11
            1 | view;IN;OUT;--permute;0,7
            1 | view;IN;OUT;--slice;x
            1 | layout;300:1
            1 | bench;--suite;Small;--workloads;missing.jsonl
            """)
    void everyCommandTellsMisuseFromFailure(int exitCode, String command) {
        assertEquals(exitCode, run(command), err::toString);
        assertEquals(exitCode == 2, err.toString().contains(" --help)"), err::toString);
    }

    @Test
    void aLineEndInAFileNameStaysOnOneLine() {
        assertEquals(1, run("info;a\nb"));
        assertEquals(
                "weft: a b: cannot read: no such file or folder", err.toString().strip());
    }

    @Test
    void infoShowsBothOrdersBeforeAndAfterAConversion() {
        run("info;IN");
        run("view;IN;IN");
        run("info;IN");
        assertEquals("""
                tensor      int32[2, 3]
                axis order  column-major
                byte order  big-endian
                data        24 bytes
                tensor      int32[2, 3]
                axis order  row-major
                byte order  little-endian
                data        24 bytes
                """, out.toString());
    }

    @Test
    void explainPrintsThePlan() throws IOException {
        assertEquals(0, run("view;IN;OUT;--flip;1;--explain"));
        Tensor view = Npy.map(input, arena).flip(1);
        Tensor target = Tensor.allocate(arena, view.dtype(), view.shape()).withOrder(ByteOrder.LITTLE_ENDIAN);
        assertEquals(CopyPlan.of(view, target) + "\n", out.toString());
    }

    @Test
    void noNativeSetsTheProperty() {
        assertEquals(0, run("view;IN;OUT;--no-native"));
        assertEquals("false", System.clearProperty("weft.native"));
    }

    @Test
    void theDemoShowsItsResult() {
        assertEquals(0, run("demo"), err::toString);
        assertTrue(out.toString().contains("batch holds float32[8, 3, 224, 224]"), out::toString);
        // Each plane has two rows of the bar, and then two of orange: (255 - 123.7) / 58.4 in the red one.
        String planes = Stream.of("2.248", "0.204", "-1.803")
                .map(value -> "\\[ *0\\.0* +0\\.0*( +" + value + "\\d*){2} *]")
                .collect(Collectors.joining("\\s+"));
        assertTrue(out.toString().matches("(?s).*" + planes + ".*"), out::toString);
    }

    @Test
    void theProgressBarGrowsAndIsWiped() {
        try (ProgressBar bar = new ProgressBar(new PrintWriter(err), true)) {
            bar.show(0.25);
            bar.show(0.251);
        }
        assertEquals("\r[" + "#".repeat(10) + " ".repeat(30) + "] 25%\r\033[K", err.toString());
    }

    private int run(String command) {
        String[] args = Stream.of(command.split(";"))
                .map(word -> word.equals("IN") ? input.toString() : word.equals("OUT") ? output.toString() : word)
                .toArray(String[]::new);
        return Main.run(new PrintWriter(out, true), new PrintWriter(err, true), args);
    }
}
