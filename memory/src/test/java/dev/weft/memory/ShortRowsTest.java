package dev.weft.memory;

import static dev.weft.memory.PlainFormula.assertSameValues;

import dev.weft.memory.machine.Settings;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Formulas on many small blocks, whose kernels take several rows in a step, gather scales, and run out of registers. */
class ShortRowsTest {
    private static final List<DType> TYPES = List.of(
            DType.INT8,
            DType.UINT8,
            DType.INT16,
            DType.UINT16,
            DType.FLOAT16,
            DType.BFLOAT16,
            DType.INT32,
            DType.FLOAT32,
            DType.FLOAT64);

    private final Arena arena = Arena.ofAuto();

    @Test
    void blocksWithScalesOfAnyTypeAndSpacing() {
        List<Settings> tiers = TestSettings.tiers();
        for (int seed = 0; seed < 60 * Integer.getInteger("weft.rounds", 1); seed++) {
            Samples samples = new Samples(seed, arena);
            SplittableRandom random = samples.random();
            long[] extents = {
                random.nextInt(14, 36), random.nextInt(1, 5), random.nextInt(1, 4), 16L << random.nextInt(2)
            };
            PlainFormula scale =
                    leaf(samples, extents, 0b0001).binary("multiply", leaf(samples, extents, random.nextInt(8)));
            for (int more = random.nextInt(4); more > 0; more--) {
                scale = scale.binary("maximum", leaf(samples, extents, random.nextInt(8)));
            }
            PlainFormula result = leaf(samples, extents, random.nextInt(8, 16))
                    .binary("multiply", scale.unary("abs").unary("sqrt"))
                    .binary("subtract", leaf(samples, extents, 0b1111));
            Settings tier = tiers.get(seed % tiers.size());
            assertSameValues(
                    result.values(),
                    tier.call(() -> result.formula().copy(arena)),
                    () -> result.formula() + " " + tier);
        }
    }

    /** It moves along the axes whose bits are set, and has a gap after each block. */
    private static PlainFormula leaf(Samples samples, long[] extents, int axes) {
        long[] own = extents.clone();
        long[] strides = new long[own.length];
        long stride = 1;
        for (int axis = own.length - 1; axis >= 0; axis--) {
            own[axis] = (axes >> axis & 1) == 0 ? 1 : own[axis];
            strides[axis] = axis == 0 ? stride + samples.random().nextInt(6) : stride;
            stride *= own[axis];
        }
        DType dtype = TYPES.get(samples.random().nextInt(TYPES.size()));
        return PlainFormula.of(new FormulaSamples(samples).tensor(dtype, Layout.strided(Shape.of(own), strides, 0)));
    }
}
