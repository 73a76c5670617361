package dev.weft.cli;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weft.memory.DType;
import dev.weft.memory.Formula;
import dev.weft.memory.Npy;
import dev.weft.memory.Npz;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Source;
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
 * form is an expression, a block that returns, or a statement, whose result is what it has changed. Each runs on every
 * {@link Variant} of the tensors, and must throw where NumPy raised.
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
            import java.lang.foreign.MemorySegment;
            import java.nio.channels.FileChannel.MapMode;
            import java.util.*;
            import java.util.stream.*;
            """;
    private static final String REFUSED = "refused";

    /** Weft's results where the page says that it behaves differently. */
    private static final Map<String, String> DIFFERENCES = Map.of(
            "COLUMN x.transpose().byteStrides().orElseThrow()",
            "(0, 4, 12)",
            "EMPTY x.narrow(1, 1, 2)",
            REFUSED,
            "COLUMN a.tiles(1, 2)",
            "float32[3, 1, 1, 2] (-9, 0, -5, 0, -1, 0)",
            "HALF blas.gemm(a.slice(\":, :3\"), b, out);",
            REFUSED);

    /** The rows, the columns and the type of the floats, in the order of the script's results. */
    public enum Variant {
        PLAIN(3, 4, DType.FLOAT32),
        EMPTY(0, 4, DType.FLOAT32),
        COLUMN(3, 1, DType.FLOAT32),
        HALF(3, 4, DType.FLOAT16);

        private final int rows;
        private final int columns;
        private final DType dtype;

        Variant(int rows, int columns, DType dtype) {
            this.rows = rows;
            this.columns = columns;
            this.dtype = dtype;
        }
    }

    @TempDir
    Path folder;

    private URLClassLoader loader;

    /** The names that the forms use, with the same values as in the script. */
    public abstract static class Scope {
        protected final Arena arena = Arena.ofAuto();
        protected final Tensor x;
        protected final Tensor a;
        protected final Formula fa;
        protected final Tensor b;
        protected final Tensor out;
        protected final Tensor row;
        protected final Tensor mask;
        protected final Tensor indices;
        protected final Tensor order;
        protected final float[] floats;
        protected Path npy;
        protected Path npz;
        protected Path model;
        protected Blas blas;
        private final Variant variant;

        protected Scope(Variant variant) {
            this.variant = variant;
            int[] values = IntStream.range(0, 24).map(i -> i * 7 % 24 - 9).toArray();
            x = cut(Tensor.wrap(values, 2, 3, 4), variant.dtype);
            a = x.slice("0").copy(arena);
            fa = Formula.of(a);
            b = x.slice("1").copy(arena);
            out = Tensor.allocate(arena, a.dtype(), a.shape());
            row = Tensor.wrap(new int[] {1, 2, 4, 8})
                    .narrow(0, 0, variant.columns)
                    .cast(arena, variant.dtype);
            mask = cut(Tensor.wrap(new int[] {1, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 0}, 3, 4), DType.BOOL);
            indices = Tensor.wrap(new long[] {2, 0, 2}).narrow(0, 0, variant.rows);
            IntStream places = IntStream.of(3, 0, 1, 2, 1, 3, 2, 0, 2, 1, 0, 3).map(i -> i % variant.columns);
            order = cut(Tensor.wrap(places.toArray(), 3, 4), DType.INT64);
            floats = a.toFloatArray();
        }

        protected abstract Object run(int form) throws IOException;

        private Tensor cut(Tensor whole, DType dtype) {
            return whole.narrow(-2, 0, variant.rows)
                    .narrow(-1, 0, variant.columns)
                    .cast(arena, dtype);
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
            Map<String, String> state =
                    new TreeMap<>(Map.of("a", text(a), "out", text(out), "mask", text(mask), "order", text(order)));
            if (npy != null) {
                try (Npz file = Npz.open(npz, arena)) {
                    state.put("npz", text(file.get("w")));
                }
                state.put("npy", text(Npy.read(npy, arena)));
                state.put("model", text(Safetensors.map(model, arena).get("w")));
            }
            return state;
        }

        /** Weft computes on float16 in float32, so for that variant a float32 is rounded to float16. */
        String text(Object value) {
            return switch (value) {
                case Source source
                when variant == Variant.HALF && source.dtype() == DType.FLOAT32 ->
                    text(source.cast(arena, DType.FLOAT16));
                case Source source -> source.describe() + " " + text(source.toDoubleArray());
                case Shape shape -> text(shape.toArray());
                case long[] longs -> text(Arrays.stream(longs).boxed().toList());
                case float[] values -> text(Tensor.wrap(values).toDoubleArray());
                case double[] doubles -> text(Arrays.stream(doubles).boxed().toList());
                case List<?> list -> list.stream().map(this::text).collect(joining(", ", "(", ")"));
                case Number number when Double.isNaN(number.doubleValue()) -> "nan";
                case Number number
                when Double.isInfinite(number.doubleValue()) -> number.doubleValue() > 0 ? "inf" : "-inf";
                case Number number ->
                    new BigDecimal(number.doubleValue())
                            .setScale(4, RoundingMode.HALF_EVEN)
                            .stripTrailingZeros()
                            .toPlainString();
                default -> value.toString();
            };
        }
    }

    @TestFactory
    List<DynamicTest> everyFormGivesWhatNumpyGave() throws IOException {
        List<MatchResult> rows = ROW.matcher(Files.readString(PAGE)).results().toList();
        List<List<String>> results = Files.readAllLines(RESULTS).stream()
                .map(line -> List.of(line.split("\t", -1)))
                .toList();
        assertEquals(
                results.stream().map(line -> line.get(0) + "\t" + line.get(1)).toList(),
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
            for (Variant variant : Variant.values()) {
                String name = variant + " " + form;
                String inNumpy =
                        results.get(i).get(2 + List.of(Variant.values()).indexOf(variant));
                String expected = DIFFERENCES.getOrDefault(name, inNumpy);
                tests.add(dynamicTest(name, () -> check(expected, form, index, variant)));
            }
        }
        return tests;
    }

    @AfterEach
    void closeLoader() throws IOException {
        if (loader != null) {
            loader.close();
        }
    }

    private void check(String expected, String form, int index, Variant variant)
            throws IOException, ReflectiveOperationException {
        try {
            assertEquals(expected, resultOf(form, index, variant), variant + " " + form);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            assertEquals(expected, REFUSED, variant + " " + form + ": " + e);
        }
    }

    private String resultOf(String form, int index, Variant variant) throws IOException, ReflectiveOperationException {
        Scope scope = loader.loadClass("Forms")
                .asSubclass(Scope.class)
                .getConstructor(Variant.class)
                .newInstance(variant);
        if (form.matches(".*\\b(npy|npz|model)\\b.*")) {
            scope.writeFiles(Files.createTempDirectory(folder, "files"));
        }
        if (form.startsWith("blas.")) {
            scope.blas = blas(form);
        }
        if (!form.endsWith(";")) {
            return scope.text(scope.run(index));
        }
        Map<String, String> before = scope.state();
        scope.run(index);
        String changes = scope.state().entrySet().stream()
                .filter(entry -> !entry.getValue().equals(before.get(entry.getKey())))
                .map(entry -> entry.getKey() + " = " + entry.getValue())
                .collect(joining("; "));
        return changes.isEmpty() ? "nothing" : changes;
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
                public class Forms extends %1$s.Scope {
                    public Forms(%1$s.Variant variant) { super(variant); }
                    protected Object run(int form) throws java.io.IOException {
                        switch (form) { %2$s }
                        return null;
                    }
                }""".formatted("dev.weft.cli.NumpyPageTest", cases));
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
}
