package dev.weft.memory;

import static dev.weft.memory.PlainFormula.TYPES;
import static dev.weft.memory.PlainFormula.assertSameValues;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.memory.element.Conversions;
import dev.weft.memory.machine.Settings;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Reductions over short axes of tensors that are large enough to get a formula of their slices. */
class PoolingTest {
    private static final List<Settings> TIERS = TestSettings.tiers();
    private static final double[] SPECIAL = {Double.NaN, -0.0, 0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    private final Arena arena = Arena.ofAuto();
    private final SplittableRandom random = new SplittableRandom(5);
    private int turn;

    /** Whole numbers, so that sums are exact in any order. Integers wrap, and so reach both ends of unsigned types. */
    private Tensor noise(DType dtype, long... extents) {
        int size = (int) Arrays.stream(extents).reduce(1, Math::multiplyExact);
        if (!Conversions.isFloat(dtype)) {
            long most = dtype == DType.BOOL ? 2 : 1L << 40;
            return Tensor.wrap(random.longs(size, 1 - most, most).toArray(), extents)
                    .cast(arena, dtype);
        }
        double[] values = new double[size];
        Arrays.setAll(values, _ -> random.nextInt(8) == 0 ? SPECIAL[random.nextInt(5)] : random.nextInt(-3, 4));
        return Tensor.wrap(values, extents).cast(arena, dtype);
    }

    /** Compares with the folds, which take the same elements once they lie in rows. */
    private void check(Source source, List<BiFunction<Reduction, Arena, Tensor>> statistics, int... axes) {
        IntStream kept = IntStream.range(0, source.rank()).filter(axis -> Arrays.binarySearch(axes, axis) < 0);
        int[] order = IntStream.concat(kept, IntStream.of(axes)).toArray();
        long count = IntStream.of(axes).mapToLong(source::extent).reduce(1, Math::multiplyExact);
        Tensor rows = Formula.of(source).permute(order).copy(arena).reshape(-1, count);
        for (BiFunction<Reduction, Arena, Tensor> statistic : statistics) {
            Tensor expected = TestSettings.at(0).call(() -> statistic.apply(Reduction.of(rows, 1), arena));
            Settings tier = TIERS.get(turn++ % TIERS.size());
            Reduction pooling = Reduction.of(source, axes).threads(Threads.upTo(2));
            Tensor found = TestSettings.finelyCut(tier).call(() -> statistic.apply(pooling, arena));
            assertSameValues(expected, found.reshape(-1), () -> source.describe() + " on " + tier);
        }
    }

    @Test
    void everyTypePools() {
        for (DType dtype : TYPES) {
            check(noise(dtype, 15, 2, 13, 2, 23), List.of(Reduction::sum, Reduction::min, Reduction::max), 1, 3);
        }
    }

    @Test
    void windowsPadsAndVolumes() {
        List<BiFunction<Reduction, Arena, Tensor>> statistics = List.of(
                Reduction::sum,
                Reduction::max,
                Reduction::mean,
                Reduction::any,
                Reduction::all,
                Reduction::argmax,
                (reduction, memory) -> reduction.skipNaN().min(memory));
        for (DType dtype : List.of(DType.FLOAT32, DType.UINT8)) {
            check(noise(dtype, 11, 2, 9, 2, 21, 2), statistics, 1, 3, 5);
            check(noise(dtype, 50, 45).windows(0, 3, 1, 1).windows(1, 3, 1, 1), statistics, 2, 3);
            Tensor padded = noise(dtype, 20, 22, 19).pad(0, 1, 1, 2).pad(1, 1, 1, 2);
            check(padded.windows(0, 3, 2, 1).windows(1, 3, 2, 1), statistics, 3, 4);
            check(Formula.of(noise(dtype, 70, 5, 51).flip(1)).add(1), statistics, 1);
        }
    }

    @Test
    void theBetterOfTwoPlanes() {
        for (DType dtype : TYPES) {
            check(noise(dtype, 2, 91, 93), List.of(Reduction::argmax, Reduction::argmin), 0);
        }
    }

    @Test
    void sumsHaveTheSameBitsOnEveryTier() {
        Tensor volume = Tensor.wrap(random.doubles(24 * 24 * 40, -1, 1).toArray(), 12, 2, 12, 2, 20, 2)
                .cast(arena, DType.FLOAT32);
        for (Reduction pooling : List.of(Reduction.of(volume, 1, 3), Reduction.of(volume, 1, 3, 5))) {
            for (Function<Arena, Tensor> statistic :
                    List.<Function<Arena, Tensor>>of(pooling::sum, pooling::variance)) {
                Tensor expected = TestSettings.at(0).call(() -> statistic.apply(arena));
                for (Settings tier : TIERS) {
                    assertSameValues(expected, tier.call(() -> statistic.apply(arena)), tier::toString);
                }
            }
        }
    }

    @Test
    void aSumIsWideAndNeverNegativeZero() {
        Tensor terms = Tensor.allocate(arena, DType.FLOAT32, 300, 3, 20);
        terms.fill(-0.0);
        assertArrayEquals(new float[6000], Reductions.sum(arena, terms, 1).toFloatArray());
        terms.fill(1);
        terms.select(1, 1).fill(1 << 30);
        Tensor wide = Tensor.allocate(arena, DType.FLOAT64, 300, 20);
        Reduction.of(terms, 1).sum(wide);
        assertEquals((1 << 30) + 2, wide.getDouble(299, 19));
    }

    @Test
    void theTargetMayOverlapTheSource() {
        Tensor terms = noise(DType.INT64, 300, 3, 20);
        long[] expected = Reductions.sum(arena, terms, 1).toLongArray();
        Tensor target = terms.select(1, 2).flip(0);
        Reduction.of(terms, 1).sum(target);
        assertArrayEquals(expected, target.toLongArray());
    }
}
