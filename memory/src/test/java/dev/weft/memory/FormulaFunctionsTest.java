package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.machine.Settings;
import java.lang.foreign.Arena;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The polynomials of exp, log and tanh are within 4 units in the last place, and have the same bits on every tier. */
class FormulaFunctionsTest {
    private static final int COUNT = 100_000;

    /** What the interpreted vector kernels get. */
    private static final String FEW = ":1500";

    @ParameterizedTest
    @CsvSource({"exp, FLOAT32", "exp, FLOAT64", "log, FLOAT32", "log, FLOAT64", "tanh, FLOAT32", "tanh, FLOAT64"})
    void overTheWholeRange(String name, DType dtype) {
        Arena arena = Arena.ofAuto();
        Settings scalar = TestSettings.at(0);
        Tensor inputs = scalar.call(() -> Tensor.wrap(inputs(dtype)).cast(arena, dtype));
        Formula formula = ExpressionCase.unary(name, Formula.of(inputs));
        Tensor results = scalar.call(() -> formula.copy(arena));
        for (int k = 0; k < COUNT; k++) {
            double x = inputs.getDouble(k);
            double exact = name.equals("exp")
                    ? StrictMath.exp(x)
                    : name.equals("log") ? StrictMath.log(x) : StrictMath.tanh(x);
            double rounded = dtype == DType.FLOAT32 ? (float) exact : exact;
            double found = results.getDouble(k);
            if (Double.isFinite(rounded) && x != 0) {
                // The JDK's own float64 may be one unit out.
                double allowed = dtype == DType.FLOAT32 ? 4.0 * Math.ulp((float) exact) : 3 * Math.ulp(exact);
                assertTrue(Math.abs(found - exact) <= allowed, () -> "of " + x + " is " + exact + ", not " + found);
            } else {
                assertEquals(rounded, found, () -> "of " + x);
            }
        }
        for (Settings tier : TestSettings.tiers()) {
            String part = tier.vectorBits() == 0 ? ":" : FEW;
            Tensor again = tier.call(() -> formula.slice(part).copy(arena));
            PlainFormula.assertSameValues(results.slice(part), again, tier::toString);
        }
    }

    private static double[] inputs(DType dtype) {
        FormulaSamples special = new FormulaSamples(new Samples(1, Arena.ofAuto()));
        SplittableRandom random = new SplittableRandom(1);
        double overflow = Math.log(dtype == DType.FLOAT32 ? Float.MAX_VALUE : Double.MAX_VALUE);
        return IntStream.range(0, COUNT)
                .mapToDouble(k -> switch (k % 6) {
                    case 0, 1 -> PlainFormula.realOf(special.element(dtype), dtype);
                    case 2 -> overflow * random.nextDouble(-1.2, 1.01);
                    case 3 -> Math.scalb(random.nextDouble(-1, 1), random.nextInt(-30, 6));
                    case 4 -> 1 + Math.scalb(random.nextDouble(-1, 1), -random.nextInt(50));
                    default -> overflow + Math.scalb(random.nextDouble(-1, 1), -random.nextInt(50));
                })
                .toArray();
    }
}
