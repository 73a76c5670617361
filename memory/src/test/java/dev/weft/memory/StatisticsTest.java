package dev.weft.memory;

import static dev.weft.memory.PlainFormula.TYPES;
import static dev.weft.memory.PlainFormula.assertSameValues;
import static dev.weft.memory.PlainFormula.bitsOf;
import static dev.weft.memory.PlainFormula.order;
import static dev.weft.memory.PlainFormula.realOf;
import static java.lang.Double.NaN;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.memory.element.Conversions;
import dev.weft.memory.machine.Settings;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Means, variances, searches, rankings and truth tests, and the reductions of formulas, on every tier. */
class StatisticsTest {
    private static final List<Settings> TIERS = TestSettings.tiers();

    private final Arena arena = Arena.ofAuto();

    /** A random reduction, and for each of its results the elements behind it. */
    @SuppressWarnings("ArrayRecordComponent") // Nothing compares trials.
    private record Trial(Source source, int[] axes, boolean skips, Settings tier, List<long[]> lines) {
        static Trial of(int seed) {
            Samples samples = new Samples(seed, Arena.ofAuto());
            SplittableRandom random = samples.random();
            FormulaSamples formulas = new FormulaSamples(samples);
            long most = seed % 16 == 15 ? 20_000 : 700;
            Source source;
            Tensor values;
            if (random.nextInt(3) == 0) {
                PlainFormula plain = formulas.formula(most);
                source = plain.formula();
                values = plain.values();
            } else {
                values = formulas.tensor(samples.any(TYPES), samples.source(most));
                source = values;
            }
            int rank = source.rank();
            int chosen = random.nextInt(1, 1 << rank);
            int[] axes = IntStream.range(0, rank)
                    .filter(axis -> (chosen >> axis & 1) == 1)
                    .toArray();
            int[] kept = IntStream.range(0, rank)
                    .filter(axis -> (chosen >> axis & 1) == 0)
                    .toArray();
            long[] bits = bitsOf(values.permute(
                    IntStream.concat(IntStream.of(kept), IntStream.of(axes)).toArray()));
            int length = (int) IntStream.of(axes).mapToLong(source::extent).reduce(1, Math::multiplyExact);
            List<long[]> lines = IntStream.range(0, bits.length / length)
                    .mapToObj(line -> Arrays.copyOfRange(bits, line * length, (line + 1) * length))
                    .toList();
            return new Trial(source, axes, random.nextBoolean(), TIERS.get(seed % TIERS.size()), lines);
        }

        DType dtype() {
            return source.dtype();
        }

        boolean isNaN(long bits) {
            return Double.isNaN(realOf(bits, dtype()));
        }

        long[] counted(long[] line) {
            return Arrays.stream(line).filter(bits -> !skips || !isNaN(bits)).toArray();
        }

        <R> R on(Settings settings, int threads, BiFunction<Reduction, Arena, R> statistic) {
            Reduction reduction = Reduction.of(source, axes).threads(Threads.upTo(threads));
            return TestSettings.finelyCut(settings)
                    .call(() -> statistic.apply(skips ? reduction.skipNaN() : reduction, Arena.ofAuto()));
        }

        /** The result on the trial's tier, which has the bits that Java's scalars give on one thread. */
        Tensor run(BiFunction<Reduction, Arena, Tensor> statistic) {
            Tensor result = on(tier, 3, statistic);
            assertSameValues(on(TestSettings.at(0), 1, statistic), result, tier::toString);
            return result.reshape(-1);
        }

        long[] forLines(Function<long[], Number> result) {
            return lines.stream()
                    .mapToLong(line -> result.apply(line).longValue())
                    .toArray();
        }

        /** The positions of a line, best first. */
        IntStream ranked(long[] line, boolean greatest, boolean nanFirst) {
            Comparator<Integer> byNaN = Comparator.comparing(k -> isNaN(line[k]) != nanFirst);
            return IntStream.range(0, line.length)
                    .boxed()
                    .sorted(byNaN.thenComparing((i, j) ->
                            (greatest ? -1 : 1) * (int) Math.signum(order(line[i], dtype(), line[j], dtype()))))
                    .mapToInt(k -> k);
        }
    }

    private static void forTrials(int first, int count, Consumer<Trial> check) {
        assertAll(IntStream.range(first, first + count * Integer.getInteger("weft.rounds", 1))
                .mapToObj(seed -> () -> {
                    Trial trial = Trial.of(seed);
                    try {
                        check.accept(trial);
                    } catch (RuntimeException | AssertionError e) {
                        throw new AssertionError("seed " + seed + ", " + trial.source.describe() + ": " + e, e);
                    }
                }));
    }

    @Test
    void positionsAndExtremes() {
        forTrials(0, 96, trial -> {
            boolean greatest = trial.source.size() % 2 == 0;
            long[] positions = trial.forLines(line ->
                    trial.ranked(line, greatest, !trial.skips).findFirst().orElseThrow());
            Tensor extremes = trial.run(greatest ? Reduction::max : Reduction::min);
            long[] found = bitsOf(extremes);
            for (int k = 0; k < positions.length; k++) {
                long best = trial.lines.get(k)[(int) positions[k]];
                assertEquals(trial.isNaN(best) ? NaN : 0, order(best, trial.dtype(), found[k], trial.dtype()), 0);
                // Then all else is that infinity or a NaN, which ties with it.
                if (realOf(best, trial.dtype()) == (greatest ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY)) {
                    positions[k] = 0;
                }
            }
            BiFunction<Reduction, Arena, Tensor> search = greatest ? Reduction::argmax : Reduction::argmin;
            if (trial.lines.stream().anyMatch(line -> trial.counted(line).length == 0)) {
                assertThrows(IllegalArgumentException.class, () -> trial.run(search));
            } else {
                assertArrayEquals(positions, trial.run(search).toLongArray());
            }
        });
    }

    @Test
    void anyAndAll() {
        forTrials(1000, 48, trial -> {
            Function<long[], long[]> truths = line -> Arrays.stream(trial.counted(line))
                    .map(bits -> Conversions.convert(bits, trial.dtype(), DType.BOOL))
                    .toArray();
            assertArrayEquals(
                    trial.forLines(
                            line -> Arrays.stream(truths.apply(line)).max().orElse(0)),
                    trial.run(Reduction::any).toLongArray());
            assertArrayEquals(
                    trial.forLines(
                            line -> Arrays.stream(truths.apply(line)).min().orElse(1)),
                    trial.run(Reduction::all).toLongArray());
        });
    }

    @Test
    void sumsMeansAndVariances() {
        forTrials(2000, 64, trial -> {
            long[] sums = bitsOf(trial.run(Reduction::sum));
            double[] means = trial.run(Reduction::mean).toDoubleArray();
            double[] variances = trial.run(Reduction::variance).toDoubleArray();
            for (int k = 0; k < means.length; k++) {
                long[] line = trial.counted(trial.lines.get(k));
                double[] x = Arrays.stream(line)
                        .mapToDouble(bits -> realOf(bits, trial.dtype()))
                        .toArray();
                if (!Conversions.isFloat(trial.dtype())) {
                    assertEquals(
                            Arrays.stream(line)
                                    .map(bits -> Conversions.convert(bits, trial.dtype(), DType.INT64))
                                    .sum(),
                            sums[k]);
                }
                double size = Arrays.stream(x).map(Math::abs).max().orElse(0);
                double mean = Arrays.stream(x).sum() / x.length;
                double variance = Arrays.stream(x)
                                .map(each -> (each - mean) * (each - mean))
                                .sum()
                        / x.length;
                // Beyond this, a square may overflow float32.
                if (size < 1e19 || Double.isNaN(size)) {
                    assertEquals(mean, means[k], Double.isNaN(size) ? 0 : 1e-6 * size + 1e-44);
                    assertEquals(variance, variances[k], variance > 0 ? 1e-5 * variance + 1e-44 : 1e-44);
                }
            }
        });
    }

    @Test
    void rankings() {
        forTrials(3000, 96, trial -> {
            if (trial.axes.length > 1) {
                assertThrows(IllegalArgumentException.class, () -> trial.on(trial.tier, 1, (r, a) -> r.topK(a, 1)));
                return;
            }
            int axis = trial.axes[0];
            boolean greatest = trial.source.size() % 2 == 0;
            int k = (int) Math.min(trial.source.extent(axis), trial.source.size() % 7 * 3);
            Reduction.Ranked ranked = trial.on(trial.tier, 3, (r, a) -> greatest ? r.topK(a, k) : r.bottomK(a, k));
            int[] last = IntStream.concat(
                            IntStream.range(0, trial.source.rank()).filter(each -> each != axis), IntStream.of(axis))
                    .toArray();
            long[] indices = trial.lines.stream()
                    .flatMapToLong(line -> trial.ranked(line, greatest, greatest && !trial.skips)
                            .limit(k)
                            .asLongStream())
                    .toArray();
            assertArrayEquals(indices, ranked.indices().permute(last).toLongArray());
            long[] values = IntStream.range(0, indices.length)
                    .mapToLong(at -> trial.lines.get(at / k)[(int) indices[at]])
                    .toArray();
            Tensor found = ranked.values().permute(last);
            assertSameValues(PlainFormula.tensorOf(trial.dtype(), found.shape(), values), found, () -> "the values");
        });
    }

    /** Long rows and many of them, so that every loop of a fold runs with its tail. */
    @Test
    void sumsHaveTheSameBitsOnEveryTier() {
        for (DType dtype : List.of(DType.FLOAT32, DType.FLOAT64, DType.BFLOAT16)) {
            double[] noise = new SplittableRandom(1).doubles(23 * 1301, -1, 1).toArray();
            Tensor matrix =
                    TestSettings.at(0).call(() -> Tensor.wrap(noise, 23, 1301).cast(arena, dtype));
            for (int[] axes : new int[][] {{0}, {1}, {0, 1}}) {
                Reduction reduction = Reduction.of(matrix, axes);
                for (Function<Arena, Tensor> statistic :
                        List.<Function<Arena, Tensor>>of(reduction::sum, reduction::mean)) {
                    Tensor expected = TestSettings.at(0).call(() -> statistic.apply(arena));
                    for (Settings tier : TIERS) {
                        assertSameValues(expected, tier.call(() -> statistic.apply(arena)), tier::toString);
                    }
                }
            }
        }
    }

    @Test
    void aVarianceIsStableWhereTheMeanDwarfsTheSpread() {
        Formula spread = Formula.of(Tensor.wrap(new int[] {0, 1, 1, 3}).broadcast(5000, 4));
        for (Formula x : List.of(
                spread.cast(DType.FLOAT32).add(16_000_000),
                spread.cast(DType.FLOAT64).add(1e11),
                spread.add(2_000_000_000))) {
            assertEquals(1.1875, Reductions.variance(x).getDouble(), 1e-6);
            assertEquals(
                    4.75 / 3, Reduction.of(x, 1).correction(1).variance(arena).getDouble(7), 1e-6);
        }
        assertEquals(
                Double.POSITIVE_INFINITY,
                Reduction.of(spread, 1).correction(5).variance(arena).getDouble(0));
    }

    @Test
    void aVarianceNeitherOverflowsNorVanishesOnTheWay() {
        Tensor large = Tensor.wrap(new float[] {2e19f, -2e19f, 0, 0, 0, 0, 0, 0, 0, 0});
        assertEquals(8e37, Reductions.variance(large).getDouble(), 1e32);
        Tensor wide = Tensor.wrap(new double[1]).reshape();
        Reduction.of(Tensor.wrap(new float[] {0, 2e-25f}), 0).variance(wide);
        assertEquals(1e-50, wide.getDouble(), 1e-56);
    }

    @Test
    void aLongSearchFindsTheFirstOfEqualsAndTheFirstNaN() {
        for (Settings tier : TIERS) {
            for (int place : new int[] {0, 511, 512, 3000, 5001}) {
                float[] row = new float[5003];
                row[place] = 2;
                row[5002] = 2;
                Reduction search = Reduction.of(Tensor.wrap(row), 0);
                assertEquals(place, tier.call(() -> search.argmax(arena)).getLong());
                row[place + 1] = Float.NaN;
                row[5002] = Float.NaN;
                assertEquals(place + 1, tier.call(() -> search.argmax(arena)).getLong());
            }
        }
    }

    /** Row k has its first best element at k, and equals of it further on, in other lanes and in the same one. */
    @Test
    void aSearchFindsTheFirstOfEqualsAtEveryPlace() {
        for (int length : new int[] {33, 64, 157}) {
            int[] values = new int[length * length];
            Arrays.setAll(
                    values, at -> at % length >= at / length && (at % length - at / length) % 3 == 0 ? 9 : at % 7);
            long[] places = IntStream.range(0, length).asLongStream().toArray();
            for (DType dtype : List.of(DType.INT32, DType.INT64, DType.FLOAT32, DType.FLOAT64)) {
                Tensor rows = Tensor.wrap(values, length, length).cast(arena, dtype);
                Tensor negated = Formula.of(rows).negative().copy(arena);
                for (Settings tier : TIERS) {
                    assertArrayEquals(
                            places,
                            tier.call(() -> Reductions.argmax(arena, rows, 1)).toLongArray());
                    assertArrayEquals(
                            places,
                            tier.call(() -> Reductions.argmin(arena, negated, 1))
                                    .toLongArray());
                }
            }
        }
    }

    @Test
    void aRememberedPlanServesOtherOffsetsAndNumbers() {
        int[] values = new int[6 * 40_000];
        Arrays.setAll(values, k -> k / 40_000);
        Tensor rows = Tensor.wrap(values, 6, 40_000).flip(1);
        Tensor sums = Tensor.allocate(arena, DType.FLOAT64, 6);
        for (int first = 0; first < 6; first += 2) {
            Reduction.of(Formula.of(rows.narrow(0, first, 2)).add(first), 1)
                    .sum(sums.narrow(0, first, 2).flip());
        }
        assertArrayEquals(new double[] {4e4, 0, 20e4, 16e4, 36e4, 32e4}, sums.toDoubleArray());
    }

    @Test
    void theMeanOfLongsDoesNotWrap() {
        Tensor longs = Tensor.wrap(new long[] {Long.MAX_VALUE, Long.MAX_VALUE});
        assertEquals(0x1p63, Reductions.mean(longs).getDouble());
    }

    @Test
    void theFirstOfEqualsWinsInAFlippedView() {
        Tensor x = Tensor.wrap(new double[] {0.0, -1, -0.0, -1, -0.5}).flip();
        assertEquals(2, Reductions.argmax(x).getLong());
        assertEquals(1, Reductions.argmin(x).getLong());
    }

    @Test
    void aSkippedNaNTiesWithAnInfinityAsInNumpy() {
        Tensor x = Tensor.wrap(new double[] {NaN, Double.POSITIVE_INFINITY, NaN});
        assertEquals(0, Reduction.of(x).skipNaN().argmin(arena).getLong());
        assertEquals(
                0,
                Reduction.of(Formula.of(x).negative()).skipNaN().argmax(arena).getLong());
    }

    @Test
    void ofNoElements() {
        Tensor empty = Tensor.allocate(arena, DType.FLOAT32, 2, 0);
        for (Source source : List.of(empty, Formula.of(empty).add(1))) {
            for (Reduction rows :
                    List.of(Reduction.of(source, 1), Reduction.of(source, 1).skipNaN())) {
                assertArrayEquals(new double[] {0, 0}, rows.sum(arena).toDoubleArray());
                assertArrayEquals(new double[] {NaN, NaN}, rows.mean(arena).toDoubleArray());
                assertArrayEquals(new double[] {NaN, NaN}, rows.variance(arena).toDoubleArray());
                assertArrayEquals(new boolean[] {false, false}, rows.any(arena).toBooleanArray());
                assertArrayEquals(new boolean[] {true, true}, rows.all(arena).toBooleanArray());
                assertThrows(IllegalArgumentException.class, () -> rows.argmax(arena));
                assertThrows(IllegalArgumentException.class, () -> rows.topK(arena, 1));
                assertEquals(Shape.of(2, 0), rows.topK(arena, 0).values().shape());
            }
            assertEquals(Shape.of(0), Reductions.argmin(arena, source, 0).shape());
        }
    }

    @Test
    void overNoAxesAndOfRankZero() {
        Tensor x = Tensor.wrap(new float[] {3, 0});
        Reduction each = Reduction.of(x, new int[0]);
        assertArrayEquals(new long[] {0, 0}, each.argmax(arena).toLongArray());
        assertArrayEquals(new float[] {0, 0}, each.variance(arena).toFloatArray());
        assertEquals(0, Reductions.argmin(x.select(0, 0)).getLong());
        assertEquals(7, Reductions.mean(Formula.of(7)).getDouble());
        assertEquals(42, Reductions.sum(Formula.of(7).broadcast(2, 3)).getLong());
    }

    @Test
    void keptAxesBroadcastAgainstTheSource() {
        Tensor x = Tensor.wrap(new int[] {1, 3, 10, 20}, 2, 2);
        Tensor means = Reduction.of(x, -1).keepAxes().mean(arena);
        assertEquals("float64[2, 1]", means.describe());
        assertArrayEquals(
                new double[] {-1, 1, -5, 5}, Formula.of(x).subtract(means).toDoubleArray());
    }

    @Test
    void aTargetMayOverlapALeaf() {
        Tensor x = Tensor.wrap(new float[] {1, 3, 20, 10}, 2, 2);
        Reduction.of(Formula.of(x).add(1), 1).variance(x.slice("1"));
        assertArrayEquals(new float[] {1, 3, 1, 25}, x.toFloatArray());
        Reduction.of(x, 1).argmin(x.slice("0").flip());
        assertArrayEquals(new float[] {0, 0, 1, 25}, x.toFloatArray());
    }
}
