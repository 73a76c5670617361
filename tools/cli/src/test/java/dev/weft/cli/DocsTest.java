package dev.weft.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.stubs.Blas;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles and runs every Java block of the README and the docs, with assertions on. A block is the body of a method
 * that gets a {@code Path folder}, which is empty unless the block names {@code model.gguf}. This module holds the test because it sees all the others.
 */
class DocsTest {
    private static final Path ROOT = Path.of("../..");
    private static final Pattern BLOCK =
            Pattern.compile("^ *```java *\\R(.*?)^ *```", Pattern.DOTALL | Pattern.MULTILINE);
    private static final Pattern EXPORT = Pattern.compile("exports ([\\w.]+);");
    private static final List<String> JDK_PACKAGES =
            List.of("java.util", "java.util.concurrent", "java.nio", "java.nio.file", "java.time", "java.lang.foreign");
    private static final String MODEL = "model.gguf";
    private static final String OPENBLAS = "libopenblas.so.0";

    @TempDir
    Path scratch;

    @TestFactory
    List<DynamicTest> everyExampleRuns() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (Path page : Stream.concat(list(ROOT).stream(), list(ROOT.resolve("docs")).stream())
                .filter(path -> path.toString().endsWith(".md"))
                .toList()) {
            String text = Files.readString(page);
            Matcher block = BLOCK.matcher(text);
            while (block.find()) {
                int line = (int) text.substring(0, block.start(1)).lines().count();
                String name = ROOT.relativize(page) + ":" + line;
                // The empty lines give the example the line numbers of its page.
                String body = "\n".repeat(line) + block.group(1);
                tests.add(dynamicTest(name, () -> run(name, withBlas(name, body))));
            }
        }
        assertFalse(tests.isEmpty(), "no examples found");
        return tests;
    }

    @Test
    void aFalseAssertionFails() {
        AssertionError e = assertThrows(AssertionError.class, () -> run("false", "assert folder == null : 42;"));
        assertEquals("42", e.getCause().getMessage());
    }

    /**
     * An example that names OpenBLAS gets the library of the property {@code weft.blas}. With neither at hand it is only
     * compiled, and the user is told.
     */
    private String withBlas(String name, String body) throws IOException {
        String named = System.getProperty("weft.blas");
        if (named != null) {
            return body.replace(OPENBLAS, named.replace('\\', '/'));
        }
        if (body.contains(OPENBLAS)) {
            try {
                Blas.load(OPENBLAS);
            } catch (IllegalArgumentException e) {
                compile(name, body, Files.createTempDirectory(scratch, "classes"));
                String message = name + " did not run. It needs OpenBLAS, or -Dweft.blas=LIBRARY. " + e.getMessage();
                System.err.println(message);
                abort(message);
            }
        }
        return body;
    }

    private void run(String name, String body) throws IOException, ReflectiveOperationException {
        Path classes = Files.createTempDirectory(scratch, "classes");
        compile(name, body, classes);
        Path folder = Files.createTempDirectory(scratch, "folder");
        if (body.contains(MODEL)) {
            // Weft writes no GGUF, so an example cannot make its own.
            Files.copy(ROOT.resolve("memory/src/test/resources/gguf/quantised.gguf"), folder.resolve(MODEL));
        }
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
            loader.setDefaultAssertionStatus(true);
            loader.loadClass("Example").getMethod("run", Path.class).invoke(null, folder);
        } catch (InvocationTargetException e) {
            throw new AssertionError(name + ": " + e.getCause(), e.getCause());
        }
    }

    private static void compile(String name, String body, Path classes) throws IOException {
        Path source = Files.writeString(
                classes.resolve("Example.java"),
                imports() + "public class Example { public static void run(Path folder) throws Throwable {" + body
                        + "}}");
        StringWriter log = new StringWriter();
        PrintWriter out = new PrintWriter(log);
        String classPath = System.getProperty("java.class.path");
        int status = ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(out, out, "-proc:none", "-cp", classPath, source.toString());
        assertEquals(0, status, () -> name + "\n" + log);
    }

    /** Imports the packages that the libraries export to everyone, so an example cannot lean on an internal one. */
    private static String imports() throws IOException {
        List<String> packages = new ArrayList<>(JDK_PACKAGES);
        for (Path module : list(ROOT)) {
            Path descriptor = module.resolve("src/main/java/module-info.java");
            if (Files.exists(descriptor)) {
                EXPORT.matcher(Files.readString(descriptor)).results().forEach(export -> packages.add(export.group(1)));
            }
        }
        return packages.stream().map(name -> "import " + name + ".*; ").collect(Collectors.joining());
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }
}
