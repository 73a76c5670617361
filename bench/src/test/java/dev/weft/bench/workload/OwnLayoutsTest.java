package dev.weft.bench.workload;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.bench.AcmeClasses;
import dev.weft.bench.timing.Conditions;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OwnLayoutsTest {
    @TempDir
    static Path folder;

    private static Path classes;

    @BeforeAll
    static void compile() throws IOException {
        classes = AcmeClasses.compile(folder);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'acme.Layouts.Turned', [6], 2",
                "'acme.Layouts$Turned', [6], 2",
                "' acme.Layouts.Turned ', 6",
                "'acme.Layouts::shuffled', 6",
                "'acme.Layouts::halved', 6",
                "'acme.Layouts::ofEverything', -128, 300, 1.5, true, 'a b', 'Edge', [[1], [2, 3]], [4, 5]",
                "'dev.weft.views.Layout::strided', [3], [2], 1"
            })
    void aLayoutIsMadeReadAndWritten(String call) {
        for (String op : new String[] {"copy", "write"}) {
            Workload workload = workload(op, 6, call, classes.toString());
            assertNotEquals(0, run(workload).result().byteSize());
            assertEquals(
                    workload.layout().shape(), workload.text().parse().layout().shape());
        }
    }

    @Test
    void jarsAndTheirFoldersServeToo() throws IOException {
        Path lib = Files.createDirectory(folder.resolve("my lib #1 100%"));
        Path jar = lib.resolve("acme é.JAR");
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cf", jar.toString(), "-C", classes.toString(), ".");
        for (String path : new String[] {jar.toString(), lib + "/*", lib + File.pathSeparator + jar}) {
            assertEquals(
                    24,
                    run(workload("copy", 6, "'acme.Layouts.Turned', 6", path))
                            .result()
                            .byteSize());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'Turned', 6                         | the class Turned is not found on the class path
            7                                   | expected text, not 7
            'acme.Layouts'                      | does not implement dev.weft.views.Layout
            'dev.weft.views.Layout'             | has no constructor that makes a layout
            'acme.Layouts.Inner'                | must be static
            'acme.Layouts::absent'              | no static method "absent"
            'acme.Layouts.Turned'               | Turned(Shape, long) takes 2, not 0; Turned(int) takes 1, not 0
            'acme.Layouts.Turned', [6], 1.5     | refuses argument 2: expected a 64-bit integer, not 1.5
            'acme.Layouts.Turned', 2147483648   | expected an integer of 32 bits
            'acme.Layouts.Turned', null         | expected a number, not null
            'acme.Layouts.Turned', [6], -1      | Turned(Shape, long) failed: acme.Layouts$Complaint: backwards, in <init> at Layouts.java:
            'acme.Layouts.Turned', 7            | needs a source of shape [7], not [6]
            'acme.Layouts.Turned', null, 1      | expected a list, not null
            'acme.Layouts::either', 6           | fit either(int) and either(long)
            'acme.Layouts::ofThread', 6         | cannot give a java.lang.Thread
            'acme.Layouts::nothing'             | nothing() returned null
            'acme.Layouts::shapeless'           | is null
            'acme.Layouts::needsMore'           | the class acme.Layouts$Removed is not on the class path
            'acme.Layouts.Unready::make'        | the static initialiser of acme.Layouts.Unready::make failed: java.lang.NumberFormatException
            """)
    void aBadStepIsRefusedWithItsCause(String call, String cause) {
        assertFails(IllegalArgumentException.class, cause, () -> workload("copy", 6, call, classes.toString()));
    }

    @Test
    void aBadClassPathIsRefusedWithItsCause() throws IOException {
        Path newer = Files.createDirectories(folder.resolve("newer/acme"));
        byte[] bytes = Files.readAllBytes(classes.resolve("acme/Layouts.class"));
        bytes[7] = Byte.MAX_VALUE;
        Files.write(newer.resolve("Layouts.class"), bytes);
        assertRefused("needs a newer Java", "acme.Layouts", newer.getParent());
        assertRefused("wrong name", "Layouts", classes.resolve("acme"));
        assertRefused("with --class-path", "acme.Layouts", "");
        assertRefused("does not exist", "acme.Layouts", folder.resolve("absent"));
        assertRefused("does not exist", "acme.Layouts", folder.resolve("absent") + "/*");
        assertRefused("neither a jar nor a folder", "acme.Layouts", classes.resolve("acme/Layouts.class"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"copy", "write"})
    void aLayoutThatFailsIsNamedWithItsWorkload(String op) {
        Workload throwing = workload(op, 6, "'acme.Layouts.Throwing', [6]", classes.toString());
        assertFails(
                IllegalStateException.class, "a: acme.Layouts$Complaint: no way, in toSource at", () -> run(throwing));
        // One position in the middle of a result that is too large for the sampled check.
        Workload fickle = workload(op, 300_000, "'acme.Layouts.Fickle', [300000], 123457", classes.toString());
        assertFails(IllegalStateException.class, "a: wrong result", () -> run(fickle));
    }

    private static void assertRefused(String cause, String name, Object classPath) {
        assertFails(
                IllegalArgumentException.class,
                cause,
                () -> workload("copy", 6, "'" + name + "'", classPath.toString()));
    }

    private static void assertFails(Class<? extends Exception> type, String cause, Executable work) {
        String message = assertThrows(type, work).getMessage();
        assertTrue(message.contains(cause), message);
    }

    private static Workload workload(String op, long size, String call, String classPath) {
        String line = "{id: a, dtype: int32, shape: [%d], op: %s, steps: [[layout, %s]]}".formatted(size, op, call);
        return Workload.parse(line, ClassPath.of(classPath));
    }

    private static Job run(Workload workload) {
        return new Conditions(1, true).prepare(workload, Arena.global());
    }
}
