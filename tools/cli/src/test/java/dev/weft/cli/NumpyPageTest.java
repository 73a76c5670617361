package dev.weft.cli;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.memory.DType;
import dev.weft.memory.Npy;
import dev.weft.memory.Npz;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import dev.weft.stubs.Blas;
import dev.weft.views.Shape;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.foreign.Arena;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the Weft column of docs/numpy.md, and expects the results that reference/numpy_page.py got from the other two. A
 * form is an expression, a block that returns, or a statement, whose result is what it has changed.
 */
public class NumpyPageTest {
    private static final Path PAGE = Path.of("../../docs/numpy.md");
    private static final Path RESULTS = Path.of("src/test/resources/dev/weft/cli/numpy-page.tsv");
    private static final Pattern ROW =
            Pattern.compile("^\\| `(.+?)` \\| (?:`(.+?)` )?\\| `(.+)` \\|$", Pattern.MULTILINE);
    private static final String IMPORTS = """
            import static dev.weft.memory.DType.*;
            import static dev.weft.views.PadMode.*;
            import static dev.weft.views.Slice.*;
            import dev.weft.memory.*;
            import dev.weft.stubs.*;
            import dev.weft.views.*;
            import java.nio.channels.FileChannel.MapMode;
            import java.util.*;
            import java.util.stream.*;
            """;

    @TempDir
    Path folder;

    private URLClassLoader loader;

    /** The names that the forms use, with the same values as in the script. */
    public abstract static class Scope {
        protected final Arena arena = Arena.ofAuto();
        protected final Tensor x = tensor(
                        DType.FLOAT32,
                        IntStream.range(0, 24).map(i -> i * 7 % 24 - 9).toArray())
                .reshape(2, 3, 4);
        protected final Tensor a = x.slice("0").copy(arena);
        protected final Tensor b = x.slice("1").copy(arena);
        protected final Tensor out = Tensor.allocate(arena, DType.FLOAT32, 3, 4);
        protected final Tensor row = tensor(DType.FLOAT32, 1, 2, 4, 8);
        protected final Tensor mask =
                tensor(DType.BOOL, 1, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 0).reshape(3, 4);
        protected final Tensor indices = tensor(DType.INT64, 2, 0, 2);
        protected final Tensor order =
                tensor(DType.INT64, 3, 0, 1, 2, 1, 3, 2, 0, 2, 1, 0, 3).reshape(3, 4);
        protected final float[] floats = a.toFloatArray();
        protected Path npy;
        protected Path npz;
        protected Path model;
        protected Blas blas;

        protected abstract Object run(int form) throws IOException;

        private Tensor tensor(DType dtype, int... values) {
            Tensor tensor = Tensor.allocate(arena, dtype, values.length);
            Tensor.wrap(values).castTo(tensor);
            return tensor;
        }

        void writeFiles(Path folder) throws IOException {
            npy = folder.resolve("b.npy");
            npz = folder.resolve("b.npz");
            model = folder.resolve("b.safetensors");
            Npy.write(npy, b);
            Npz.write(npz, Map.of("w", b));
            Safetensors.write(model, Map.of("w", b));
        }

        Map<String, String> state() throws IOException {
            Map<String, String> state = new TreeMap<>(Map.of("a", text(a), "out", text(out), "mask", text(mask)));
            if (npy != null) {
                try (Npz file = Npz.open(npz, arena)) {
                    state.put("npz", text(file.get("w")));
                }
                state.put("npy", text(Npy.read(npy, arena)));
                state.put("model", text(Safetensors.map(model, arena).get("w")));
            }
            return state;
        }
    }

    @TestFactory
    List<DynamicTest> everyFormGivesWhatNumpyGave() throws IOException {
        List<MatchResult> rows = ROW.matcher(Files.readString(PAGE)).results().toList();
        List<String> results = Files.readAllLines(RESULTS);
        assertEquals(
                results.stream()
                        .map(line -> line.substring(0, line.lastIndexOf('\t')))
                        .toList(),
                rows.stream()
                        .map(row -> row.group(1) + "\t" + (row.group(2) == null ? "" : row.group(2)))
                        .toList(),
                "the tables have changed, so run reference/numpy_page.py");
        List<String> forms = rows.stream().map(row -> row.group(3)).toList();
        compile(forms);

        List<DynamicTest> tests = new ArrayList<>();
        for (int i = 0; i < forms.size(); i++) {
            int index = i;
            String form = forms.get(i);
            String expected = results.get(i).substring(results.get(i).lastIndexOf('\t') + 1);
            tests.add(dynamicTest(form, () -> assertEquals(expected, resultOf(form, index), form)));
        }
        return tests;
    }

    @AfterEach
    void closeLoader() throws IOException {
        if (loader != null) {
            loader.close();
        }
    }

    private String resultOf(String form, int index) throws IOException, ReflectiveOperationException {
        Scope scope = loader.loadClass("Forms")
                .asSubclass(Scope.class)
                .getConstructor()
                .newInstance();
        if (form.matches(".*\\b(npy|npz|model)\\b.*")) {
            scope.writeFiles(Files.createTempDirectory(folder, "files"));
        }
        if (form.startsWith("blas.")) {
            scope.blas = blas(form);
        }
        if (!form.endsWith(";")) {
            return text(scope.run(index));
        }
        Map<String, String> before = scope.state();
        scope.run(index);
        return scope.state().entrySet().stream()
                .filter(entry -> !entry.getValue().equals(before.get(entry.getKey())))
                .map(entry -> entry.getKey() + " = " + entry.getValue())
                .collect(joining("; "));
    }

    private static Blas blas(String form) {
        try {
            return Blas.load(System.getProperty("weft.blas", "libopenblas.so.0"));
        } catch (IllegalArgumentException e) {
            String message = "NumpyPageTest did not run " + form + " It needs OpenBLAS, or -Dweft.blas=LIBRARY. "
                    + e.getMessage();
            assertNull(System.getProperty("weft.blas"), message);
            System.err.println(message);
            return abort(message);
        }
    }

    /** Compiles all forms at once, as the cases of one switch. */
    private void compile(List<String> forms) throws IOException {
        String cases = IntStream.range(0, forms.size())
                .mapToObj(i -> "case " + i + " -> { " + asStatement(forms.get(i)) + " }")
                .collect(joining("\n"));
        Path source = Files.writeString(
                folder.resolve("Forms.java"), IMPORTS + """
                public class Forms extends %s {
                    protected Object run(int form) throws java.io.IOException {
                        switch (form) { %s }
                        return null;
                    }
                }""".formatted("dev.weft.cli.NumpyPageTest.Scope", cases));
        StringWriter log = new StringWriter();
        PrintWriter out = new PrintWriter(log);
        int status = ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(out, out, "-proc:none", "-cp", System.getProperty("java.class.path"), source.toString());
        assertEquals(0, status, log::toString);
        loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, Scope.class.getClassLoader());
    }

    private static String asStatement(String form) {
        return form.endsWith(";") || form.endsWith("}") ? form : "return " + form + ";";
    }

    private static String text(Object value) {
        return switch (value) {
            case Tensor tensor -> tensor.describe() + " " + text(tensor.toDoubleArray());
            case Shape shape -> text(Tensor.wrap(shape.toArray()).toDoubleArray());
            case float[] floats -> text(Tensor.wrap(floats).toDoubleArray());
            case double[] doubles -> text(Arrays.stream(doubles).boxed().toList());
            case List<?> list -> list.stream().map(NumpyPageTest::text).collect(joining(", ", "(", ")"));
            case Number number ->
                new BigDecimal(number.doubleValue())
                        .setScale(4, RoundingMode.HALF_EVEN)
                        .stripTrailingZeros()
                        .toPlainString();
            default -> value.toString();
        };
    }
}
