package dev.weft.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each case replaces one piece of text in a small module, and compares the two builds. */
class ApiCheckTest {
    private static final Map<String, String> SOURCES = Map.of(
            "module-info.java", "module m { exports api; exports api.inner to java.sql; }",
            "api/Open.java", "package api; public interface Open { long size(); }",
            "api/Shut.java",
                    "package api; public sealed interface Shut { int rank(); } record Only(int rank, int n) implements Shut {}",
            "api/Reader.java", "package api; public abstract class Reader { Reader() {} }",
            "api/Base.java", "package api; public abstract class Base { protected Base() {} }",
            "api/Hidden.java", "package api; class Hidden { public static class Nested {} }",
            "api/inner/Engine.java", "package api.inner; public class Engine { public void start() {} }",
            "api/Box.java", """
                package api;
                import java.util.List;
                public final class Box implements Cloneable {
                    public static final int LIMIT = 1;
                    public Box(int... extents) {}
                    public void fill() {}
                    public List<String> names(List<Long> keys) { return null; }
                    public enum Mode { WRAP, EDGE }
                    public record Part() {}
                }""");

    @TempDir
    static Path scratch;

    private static Build baseline;

    @BeforeAll
    static void buildBaseline() throws IOException {
        baseline = build(UnaryOperator.identity());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        public void fill() {}  | public void fill() {} public void fill(int value) {} public interface More { void m(); }
        WRAP, EDGE             | WRAP, EDGE, REFLECT
        long size();           | long size(); default boolean isEmpty() { return size() == 0; } static void make() {}
        long size();           | default long size() { return 0; }
        int rank();            | int rank(); int n();
        { Reader() {}          | { Reader() {} public abstract int get();
        { Reader() {}          | { Reader(int size) {}
        public void start() {} | ''
        class Nested           | class Renamed
        ' to java.sql'         | ''
        """)
    void passes(String text, String replacement) throws IOException {
        assertEquals(List.of(), breaksOf(text, replacement));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        public void fill() {}    | ''                      | api.Box.fill(): method removed
        public void fill()       | void fill()             | api.Box.fill(): method less accessible
        void fill()              | void fill() throws Exception | api.Box.fill(): method now throws checked exception
        int... extents           | long... extents         | api.Box.Box(int[]): constructor removed
        int... extents           | int[] extents           | api.Box.Box(int[]): method no longer varargs
        List<String>             | List<Object>            | api.Box.names(java.util.List): method return type generics changed
        List<Long>               | List<Integer>           | api.Box.names(java.util.List): method parameter generics changed
        int LIMIT                | long LIMIT              | api.Box.LIMIT: field type changed
        WRAP, EDGE               | WRAP                    | api.Box$Mode.EDGE: field removed
        public record Part       | record Part             | api.Box$Part: class removed
        implements Cloneable     | ''                      | api.Box as java.lang.Cloneable: interface removed
        long size();             | long size(); int more(); | api.Open.more(): method added to interface
        protected Base() {}      | protected Base() {} public abstract int get(); | api.Base.get(): method abstract added to class
        public interface Open {  | public sealed interface Open { record One(long size) implements Open {} | api.Open: now sealed
        interface Open {         | interface Open extends Runnable { | api.Open: method abstract added in implemented interface
        int rank();              | ''                      | api.Shut.rank(): method removed
        exports api;             | exports api to java.sql; | api: no longer exported by m
        module m                 | module renamed          | api: no longer exported by m
        """)
    void fails(String text, String replacement, String expected) throws IOException {
        assertEquals(List.of(expected), breaksOf(text, replacement));
    }

    @Test
    void anEmptyBaselineIsRefused(@TempDir Path empty) {
        assertThrows(IllegalArgumentException.class, () -> ApiCheck.breaks(Build.in(empty), baseline));
    }

    private static List<String> breaksOf(String text, String replacement) throws IOException {
        String all = String.join("", SOURCES.values());
        assertNotEquals(all, all.replace(text, replacement), "the case changes nothing");
        return ApiCheck.breaks(baseline, build(source -> source.replace(text, replacement)));
    }

    private static Build build(UnaryOperator<String> edit) throws IOException {
        Path folder = Files.createTempDirectory(scratch, "build");
        String classes = folder.resolve("classes").toString();
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", classes));
        for (Map.Entry<String, String> source : SOURCES.entrySet()) {
            Path file = folder.resolve(source.getKey());
            Files.createDirectories(file.getParent());
            arguments.add(Files.writeString(file, edit.apply(source.getValue())).toString());
        }
        run("javac", arguments.toArray(String[]::new));
        Path jars = Files.createDirectory(folder.resolve("jars"));
        run("jar", "--create", "--file", jars.resolve("m.jar").toString(), "-C", classes, ".");
        return Build.in(jars);
    }

    private static void run(String tool, String... arguments) {
        assertEquals(0, ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments), tool);
    }
}
