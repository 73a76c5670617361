package dev.weft.memory;

import static dev.weft.memory.PlainFormula.TYPES;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.weft.memory.machine.Settings;
import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;

/** The types, limits, plans and text of formulas. */
class FormulaTest {
    private final Arena arena = Arena.ofAuto();

    private Formula zeros(DType dtype, long... extents) {
        return Formula.of(Tensor.allocate(arena, dtype, extents));
    }

    static void assertRefused(Executable call, String... words) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        for (String word : words) {
            assertTrue(message.contains(word), message);
        }
    }

    /** The table is from {@code reference/promotion_cases.py}. */
    @Test
    void typesArePromotedAsByPyTorch() throws IOException {
        List<String> lines = Files.readAllLines(Path.of("src/test/resources/promotions.txt"));
        assertEquals(TYPES.size() * TYPES.size(), lines.size());
        for (String line : lines) {
            String[] names = line.split(" ", -1);
            Formula left = zeros(DType.parse(names[0]), 2);
            Formula right = zeros(DType.parse(names[1]));
            DType promoted = DType.parse(names[2]);
            assertEquals(promoted, left.add(right).dtype(), line);
            assertEquals(promoted, Formula.where(left, left, right).dtype(), line);
            assertEquals(
                    promoted == DType.FLOAT64 ? promoted : DType.FLOAT32,
                    left.divide(right).dtype(),
                    line);
        }
    }

    @Test
    void aNumberTakesTheTypeBesideIt() {
        assertEquals("uint8[1]", zeros(DType.UINT8, 1).add(255L).describe());
        assertArrayEquals(new int[] {255}, zeros(DType.UINT8, 1).subtract(1.0).toIntArray());
        assertArrayEquals(
                new int[] {-128}, Formula.of(-128).add(zeros(DType.INT8, 1)).toIntArray());
        assertArrayEquals(new int[] {-1}, zeros(DType.INT8, 1).bitwiseOr(0xff).toIntArray());
        assertArrayEquals(new double[] {0.1f}, zeros(DType.FLOAT16, 1).add(0.1).toDoubleArray());
        assertArrayEquals(new double[] {0.1}, zeros(DType.FLOAT64, 1).add(0.1).toDoubleArray());
        assertArrayEquals(new float[] {0}, zeros(DType.UINT8, 1).divide(1000.5).toFloatArray());
        BigInteger top = BigInteger.TWO.pow(64).subtract(BigInteger.ONE);
        assertArrayEquals(new long[] {-1}, zeros(DType.UINT64, 1).maximum(top).toLongArray());
        assertEquals(DType.INT64, Formula.of(1).add(2L).dtype());
    }

    @Test
    void aNumberThatDoesNotFitIsRefused() {
        assertRefused(() -> zeros(DType.UINT8, 1).add(256), "uint8[1]", "256");
        assertRefused(() -> zeros(DType.UINT8, 1).less(-1), "uint8[1]", "-1");
        assertRefused(() -> zeros(DType.INT8, 1).add(128), "int8[1]", "128");
        assertRefused(() -> zeros(DType.INT32, 1).multiply(0.5), "int32[1]", "0.5");
        assertRefused(() -> zeros(DType.INT64, 1).add(Double.NaN), "int64[1]", "NaN");
        assertRefused(() -> zeros(DType.INT64, 1).add(0x1p63), "int64[1]");
        assertRefused(() -> zeros(DType.BOOL, 1).add(2), "bool[1]", "2");
        assertRefused(() -> zeros(DType.FLOAT32, 1).add(1e300), "float32[1]", "1.0E300");
        assertRefused(() -> zeros(DType.INT8, 1).add(1).pad(0, 1, 1, 300), "int8[1]", "300");
    }

    @Test
    void aRefusalNamesBothOperands() {
        Formula floats = zeros(DType.FLOAT32, 2, 3);
        assertRefused(() -> floats.add(zeros(DType.INT8, 2)), "add", "float32[2, 3]", "int8[2]");
        assertRefused(() -> floats.greater(zeros(DType.INT64, 2)), "greater", "float32[2, 3]", "int64[2]");
        assertRefused(() -> floats.logicalOr(zeros(DType.INT8, 2)), "logicalOr", "float32[2, 3]", "int8[2]");
        assertRefused(() -> floats.bitwiseAnd(zeros(DType.INT8, 3)), "float32[2, 3]", "int8[3]");
        assertRefused(() -> floats.add(zeros(DType.COMPLEX64, 3)), "float32[2, 3]", "complex64[3]");
        assertRefused(() -> Formula.where(zeros(DType.BOOL, 4), floats, 0), "bool[4]", "float32[2, 3]");
        assertRefused(() -> zeros(DType.BOOL, 1).negative(), "bool[1]");
    }

    @Test
    void longsCompareExactlyWithNumbers() {
        Formula longs = Formula.of(Tensor.wrap(new long[] {1L << 53, (1L << 53) + 1}));
        assertArrayEquals(new boolean[] {true, false}, longs.equal(0x1p53).toBooleanArray());
        assertArrayEquals(
                new boolean[] {true, false}, longs.less((1L << 53) + 1).toBooleanArray());
    }

    @Test
    @Timeout(30)
    void aSharedPartIsComputedOnce() {
        Formula x = Formula.of(Tensor.wrap(new long[] {1, 3}));
        for (int round = 0; round < 40; round++) {
            x = x.add(x);
        }
        assertArrayEquals(new long[] {1L << 40, 3L << 40}, x.toLongArray());
        assertTrue(x.toString().length() < 2000);
    }

    @Test
    void theLongestFormulaRunsAndALongerIsRefused() {
        Formula[] x = {Formula.of(Tensor.wrap(new int[] {0, 5}))};
        assertRefused(
                () -> {
                    for (int round = 0; round < 10_000; round++) {
                        x[0] = x[0].add(1);
                    }
                },
                "4096");
        int[] expected = {4094, 4099};
        assertArrayEquals(expected, x[0].toIntArray());
        assertTrue(x[0].toString().contains("4099"));
        assertEquals(8193, Reductions.sum(x[0]).getLong());
        assertEquals(1, Reductions.argmax(x[0]).getLong());
        assertEquals(6.25, Reductions.variance(x[0]).getDouble());
    }

    @Test
    void aLongFormulaIsSplitIntoPasses() {
        Samples samples = new Samples(1, arena);
        FormulaSamples formulas = new FormulaSamples(samples);
        Shape shape = Shape.of(3, 37);
        for (DType dtype : List.of(DType.FLOAT32, DType.INT16, DType.FLOAT64)) {
            List<PlainFormula> terms = new ArrayList<>();
            PlainFormula sum = PlainFormula.of(Tensor.wrap(new float[1]));
            for (int k = 0; k < 40; k++) {
                PlainFormula leaf = PlainFormula.of(formulas.target(dtype, k % 3 == 0 ? Shape.of(37) : shape));
                terms.add(leaf.unary("isnan")
                        .where(sum, k % 4 == 0 ? leaf.unary("tanh").unary("exp") : leaf.cast(DType.INT8)));
                sum = sum.binary("add", terms.getLast());
            }
            // Every term is needed again at the end.
            for (PlainFormula term : terms) {
                sum = term.binary("subtract", sum);
            }
            Formula formula = sum.formula();
            for (Settings tier : TestSettings.tiers()) {
                if (tier.vectorBits() == 0 || dtype == DType.INT16) {
                    PlainFormula.assertSameValues(sum.values(), tier.call(() -> formula.copy(arena)), tier::toString);
                }
            }
        }
    }

    @Test
    void aKeptPlanRunsOnOtherBuffersAndAllocatesNothing() {
        Tensor first = Tensor.wrap(new float[600], 2, 300);
        Tensor second = Tensor.wrap(new float[900], 3, 300).slice("1:");
        Tensor target = Tensor.wrap(new float[600], 2, 300);
        second.fill(4);
        Formula other = Formula.of(second).multiply(5).add(7);
        CopyPlan plan = TestSettings.tiers()
                .getLast()
                .call(() -> CopyPlan.of(Formula.of(first).multiply(2).add(3), Tensor.wrap(new float[600], 2, 300)));
        assertAllocatesNothing(() -> plan.run(other, target));
        assertEquals(27, target.getFloat(1, 299));
        plan.run(Formula.of(second).multiply(5).add(5), target);
        assertEquals(25, target.getFloat(1, 299));
        plan.run(Formula.of(second.flip(1)).sqrt(), target);
        assertEquals(2, target.getFloat(0, 0));
        plan.run(Formula.of(target).multiply(5).add(7), target);
        assertEquals(17, target.getFloat(1, 299));
        assertRefused(() -> plan.run(other.slice(":1"), target), "float32[1, 300]", "float32[2, 300]");
    }

    @Test
    void aKeptPlanAllocatesNothingInPlace() {
        Tensor state = Tensor.wrap(new float[600]);
        Formula halved = Formula.of(state).multiply(0.5).add(1);
        CopyPlan plan = TestSettings.tiers().getLast().call(() -> CopyPlan.of(halved, state));
        assertAllocatesNothing(() -> plan.run(halved, state));
        assertEquals(2, state.getFloat(599), 0.01);
    }

    private static void assertAllocatesNothing(Runnable call) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        // A downcall allocates until it is compiled.
        for (int round = 0; round < 20_000 && least > 0; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int k = 0; k < 10; k++) {
                call.run();
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertEquals(0, least);
    }

    @Test
    void itPrintsItselfAndItsPlan() {
        Formula x = Formula.of(Tensor.wrap(new float[] {1, 4})).sqrt().add(1).multiply(10);
        assertTrue(x.toString().contains("float32[2] = (sqrt(x0) + 1.0) * 10.0"), x::toString);
        assertTrue(x.toString().contains("30."), x::toString);
        for (Settings tier : TestSettings.tiers()) {
            String plan = tier.call(() ->
                    CopyPlan.of(x, Tensor.allocate(arena, DType.FLOAT32, 2)).toString());
            String kernel = tier.usesStubs() ? "native" : tier.vectorBits() > 0 ? "vector routine" : "shared loops";
            assertTrue(plan.startsWith("compute float32[2]") && plan.contains(kernel), plan);
        }
        assertTrue(x.slice(":1").broadcast(1L << 40).toString().contains("..."));
    }
}
