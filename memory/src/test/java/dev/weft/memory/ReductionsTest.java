package dev.weft.memory;

import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.INT64;
import static dev.weft.memory.Oracles.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.memory.element.Conversions;
import dev.weft.memory.engine.Engine;
import dev.weft.memory.engine.Knob;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReductionsTest {
    private final Arena arena = Arena.ofAuto();

    private enum Kind {
        SUM,
        MIN,
        MAX;

        void run(Tensor source, int[] axes, Tensor target, Threads threads) {
            switch (this) {
                case SUM -> Reductions.sum(source, axes, target, threads);
                case MIN -> Reductions.min(source, axes, target, threads);
                case MAX -> Reductions.max(source, axes, target, threads);
            }
        }

        DoubleBinaryOperator ofFloats() {
            return this == SUM ? Double::sum : this == MIN ? Math::min : Math::max;
        }

        LongBinaryOperator ofIntegers(boolean unsigned) {
            return this == SUM
                    ? Long::sum
                    : (x, y) -> (unsigned ? Long.compareUnsigned(x, y) < 0 : x < y) == (this == MIN) ? x : y;
        }
    }

    @Test
    void randomViewsAgreeWithOneElementAtATime() {
        for (int seed = 0; seed < 150; seed++) {
            Samples samples = new Samples(seed, arena);
            Tensor source = sample(samples, samples.any(Oracles.REAL), samples.source(seed % 30 == 0 ? 60_000 : 2000));
            int[] axes = IntStream.range(0, source.shape().rank())
                    .filter(_ -> samples.random().nextBoolean())
                    .toArray();
            check(samples, samples.any(List.of(Kind.values())), source, axes);
        }
    }

    @Test
    void everyTypeFoldsAlongAndAcrossAtEachWidthInTurn() {
        Samples samples = new Samples(1, arena);
        int turn = 0;
        for (DType dtype : Oracles.REAL) {
            // The widths take turns, and move on by one for each type.
            turn += 2;
            Tensor source =
                    sample(samples, dtype, Layout.rowMajor(Shape.of(11, 141))).copy(arena);
            for (Kind kind : Kind.values()) {
                for (int axis = 0; axis < 2; axis++) {
                    int[] axes = {axis};
                    Tensor first = check(samples, kind, source, axes);
                    int bits = Engines.WIDTHS.get(turn++ / 2 % 3);
                    Tensor again = Oracles.twin(first);
                    again.fill(77);
                    Engines.with(Engines.at(bits), () -> kind.run(source, axes, again, Threads.one()));
                    Oracles.assertSameMemory(first, again, kind + " of " + dtype + " at " + bits);
                }
            }
        }
    }

    @Test
    void longRowsAndBundlesFoldInPlaceAndStaged() {
        Samples samples = new Samples(2, arena);
        for (Shape shape : List.of(Shape.of(1, 35, 4200), Shape.of(3, 1100, 21))) {
            Tensor source = sample(samples, FLOAT32, Layout.rowMajor(shape)).copy(arena);
            Tensor swapped = Tensor.allocate(arena, FLOAT32, shape).withOrder(ByteOrder.BIG_ENDIAN);
            source.copyTo(swapped);
            check(samples, Kind.SUM, source, new int[] {1});
            assertArrayEquals(
                    Reductions.sum(arena, source, 1).toFloatArray(),
                    Reductions.sum(arena, swapped, 1).toFloatArray());
        }
    }

    /** Integers have random bits. Floats are small whole numbers, whose sums are exact in any order. */
    private static Tensor sample(Samples samples, DType dtype, Layout layout) {
        Tensor tensor = Oracles.random(samples, dtype, layout);
        if (Conversions.isFloat(dtype)) {
            long size = layout.sourceShape().size();
            Tensor.wrap(samples.random().ints(size, -8, 9).toArray())
                    .castTo(Tensor.wrap(tensor.segment(), dtype, Shape.of(size)).withOrder(tensor.order()));
        }
        return tensor;
    }

    private static Tensor check(Samples samples, Kind kind, Tensor source, int[] axes) {
        long[] extents = source.shape().toArray();
        Arrays.stream(axes).forEach(axis -> extents[axis] = 1);
        Shape shape = Shape.of(extents);
        boolean isFloat = Conversions.isFloat(source.dtype());
        DType dtype = isFloat ? samples.any(List.of(FLOAT32, FLOAT64)) : INT64;
        Tensor results = Tensor.allocate(Arena.ofAuto(), isFloat ? FLOAT64 : INT64, shape);
        Tensor spread = results.broadcast(source.shape());
        DoubleBinaryOperator ofFloats = kind.ofFloats();
        LongBinaryOperator ofIntegers = kind.ofIntegers(source.dtype() == DType.UINT64);
        Oracles.eachPosition(source.shape(), at -> {
            boolean first = Arrays.stream(axes).allMatch(axis -> at[axis] == 0);
            if (isFloat) {
                double value = source.getDouble(at);
                spread.setDouble(first ? value : ofFloats.applyAsDouble(spread.getDouble(at), value), at);
            } else {
                long value = source.getLong(at);
                spread.setLong(first ? value : ofIntegers.applyAsLong(spread.getLong(at), value), at);
            }
        });
        Tensor target = Oracles.random(samples, dtype, samples.target(shape));
        Tensor expected = Oracles.twin(target);
        results.castTo(expected);
        kind.run(source, axes, target, Threads.one());
        Oracles.assertSameMemory(
                expected, target, kind + " of " + source.dtype() + source.layout() + " over " + Arrays.toString(axes));
        return target;
    }

    /**
     * The terms have few enough bits for a long to sum them exactly. On such terms NumPy's pairwise sum of a row is off by
     * up to 2.4 units in the last place, and a running sum by hundreds.
     */
    @Test
    void floatSumsAreAsNearTheExactAsNumpysBestOnEveryAxis() {
        for (long[] extents : new long[][] {{100_003, 3}, {3, 100_003}, {9001, 33}, {20, 130, 120}}) {
            for (DType dtype : List.of(FLOAT32, FLOAT64)) {
                Shape shape = Shape.of(extents);
                long bound = dtype == FLOAT32 ? 1L << 24 : 1L << 45;
                Tensor terms = Tensor.wrap(
                        new SplittableRandom(7).longs(shape.size(), 0, bound).toArray(), extents);
                Tensor source = Tensor.allocate(arena, dtype, shape);
                terms.castTo(source);
                for (int axis = 0; axis < extents.length; axis++) {
                    long[] exact = Reductions.sum(arena, terms, axis).toLongArray();
                    long[] sums = Reductions.sum(arena, source, axis).toLongArray();
                    for (int k = 0; k < exact.length; k++) {
                        double unit = dtype == FLOAT32 ? Math.ulp((float) exact[k]) : Math.ulp((double) exact[k]);
                        assertEquals(0, (double) (sums[k] - exact[k]), 2.4 * unit, source::describe);
                    }
                }
            }
        }
    }

    @Test
    void aConstantDoesNotDrift() {
        Tensor tenths = Tensor.wrap(new float[] {0.1f}).broadcast(1_000_003, 2);
        double exact = 1_000_003 * (double) 0.1f;
        assertEquals(exact, Reductions.sum(arena, tenths, 0).getDouble(1), 2 * Math.ulp((float) exact));
        Tensor row = tenths.select(1, 0).copy(arena);
        assertEquals(exact, Reductions.sum(row).getDouble(), 2 * Math.ulp((float) exact));
    }

    @Test
    void rowsOfAnyNumberAndLengthFoldAtEachWidth() {
        for (int rows = 1; rows <= 19; rows++) {
            int columns = 33 + 37 * rows * (rows % 4);
            Tensor source = Tensor.wrap(
                    new SplittableRandom(rows).ints(rows * columns, -99, 99).toArray(), rows, columns);
            long[][] expected = {new long[columns], new long[rows]};
            Oracles.eachPosition(source.shape(), at -> {
                expected[0][(int) at[1]] += source.getLong(at);
                expected[1][(int) at[0]] += source.getLong(at);
            });
            Tensor floats = source.cast(arena, FLOAT32);
            for (int bits : Engines.WIDTHS) {
                Engines.with(Engines.at(bits), () -> {
                    assertArrayEquals(
                            expected[0], Reductions.sum(arena, floats, 0).toLongArray());
                    assertArrayEquals(
                            expected[1], Reductions.sum(arena, floats, 1).toLongArray());
                });
            }
        }
    }

    @Test
    void theLastBlockOfARowMayBeShorterThanAStep() {
        for (int rows : new int[] {1, 2}) {
            Tensor ones =
                    Tensor.wrap(new float[] {1}).broadcast(rows, (1 << 15) + 3).copy(arena);
            for (int bits : Engines.WIDTHS) {
                Engines.with(
                        Engines.at(bits),
                        () -> assertEquals(
                                (1 << 15) + 3, Reductions.sum(arena, ones, 1).getInt(rows - 1)));
            }
        }
    }

    @Test
    void aPlanServesOtherOffsetsAndMemory() {
        Tensor heap = Tensor.wrap(IntStream.range(0, 400).toArray(), 4, 100);
        Tensor totals = Tensor.allocate(arena, INT64, 4, 2);
        for (Tensor source : List.of(heap, heap.copy(arena), heap.cast(arena, FLOAT32))) {
            totals.fill(0);
            for (int row = 0; row < 4; row++) {
                Reductions.sum(source.select(0, row).reshape(2, 50).flip(), new int[] {1}, totals.select(0, row));
            }
            assertArrayEquals(new long[] {3725, 1225, 8725, 6225, 13725, 11225, 18725, 16225}, totals.toLongArray());
        }
    }

    @Test
    void aSumOfNegativeZerosIsZeroAsInNumpy() {
        Tensor zeros = Tensor.wrap(new float[] {-0f}).broadcast(8, 40).copy(arena);
        assertEquals(0, Reductions.sum(arena, zeros, 0).getBits(39));
        assertEquals(0, Reductions.sum(arena, zeros, 1).getBits(7));
    }

    @Test
    void floatSumsHaveTheSameBitsForAnyThreadsAndWidthsAndMemory() {
        float[] values = new float[90_000];
        SplittableRandom random = new SplittableRandom(3);
        for (int k = 0; k < values.length; k++) {
            values[k] = (float) random.nextGaussian();
        }
        Engine threaded = new Engine(0, Map.of(Knob.THREAD_KIB, 64));
        for (long columns : new long[] {1, 3, 100, 4500}) {
            Tensor source = Tensor.wrap(values).reshape(-1, columns);
            for (int axis = 0; axis < 2; axis++) {
                int[] axes = {axis};
                Tensor first = Reductions.sum(arena, source.copy(arena), axis);
                for (int bits : Engines.WIDTHS) {
                    Tensor again = Tensor.allocate(arena, FLOAT32, first.shape());
                    Engine engine = bits == 0 ? threaded : Engines.at(bits);
                    Engines.with(engine, () -> Reductions.sum(source, axes, again, Threads.upTo(5)));
                    Oracles.assertSameMemory(first, again, source.describe() + " at " + bits);
                }
            }
        }
    }

    @Test
    void aJvmWithoutTheVectorApiGivesTheSameBits() throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process process = new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), Roots.class.getName())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (BufferedReader output = process.inputReader(UTF_8)) {
            assertEquals(Roots.checksum(), output.readLine());
        }
    }

    /** Sums enough square roots for vector loops to be wanted. */
    static final class Roots {
        private Roots() {}

        public static void main(String[] args) {
            System.out.println(checksum());
        }

        static String checksum() {
            Tensor row = Tensor.wrap(new float[5000]);
            Elementwise.mapDouble(Tensor.wrap(IntStream.range(0, 5000).toArray()), row, Math::sqrt);
            Tensor rows = row.broadcast(1000, 5000);
            return Reductions.sum(rows).getBits() + " "
                    + Arrays.hashCode(Reductions.sum(Arena.ofAuto(), rows, 0).toFloatArray());
        }
    }

    @Test
    void aNanPropagatesFromAnyPosition() {
        for (int bits : Engines.WIDTHS) {
            for (int at : new int[] {0, 40, 66}) {
                Tensor source = Tensor.allocate(arena, FLOAT32, 67, 67);
                source.setFloat(Float.NaN, at, at);
                Tensor target = Tensor.allocate(arena, FLOAT32, 67);
                float[] expected = new float[67];
                expected[at] = Float.NaN;
                for (Kind kind : Kind.values()) {
                    Engines.with(
                            Engines.at(bits), () -> kind.run(source, new int[] {at % 3 % 2}, target, Threads.one()));
                    assertArrayEquals(expected, target.toFloatArray());
                }
            }
        }
    }

    @Test
    void resultsHaveNumpysTypesAndDoNotOverflowOnTheWay() {
        Tensor bytes = Tensor.wrap(new byte[] {-1}).broadcast(1000);
        assertEquals("int64[]\n-1000", Reductions.sum(bytes).toString());
        assertEquals(
                "uint64[]\n255000",
                Reductions.sum(bytes.reinterpret(DType.UINT8)).toString());
        assertEquals(
                "int64[]\n1000", Reductions.sum(bytes.reinterpret(DType.BOOL)).toString());
        assertEquals(1, Reductions.max(bytes.reinterpret(DType.BOOL)).getBits());
        Tensor halves = Tensor.allocate(arena, DType.FLOAT16, 8192, 2);
        halves.fill(1);
        Tensor sums = Reductions.sum(arena, halves, 0);
        assertEquals(DType.FLOAT16, sums.dtype());
        assertEquals(8192, sums.getInt(0));
        assertEquals(-0.0, Reductions.min(Tensor.wrap(new double[] {0.0, -0.0})).getDouble());
    }

    @Test
    void moreThanAnIntOfElementsAreAllCounted() {
        Tensor row = Tensor.wrap(new int[4096]);
        row.fill(1);
        assertEquals(
                (1L << 31) + 4096,
                Reductions.sum(row.broadcast((1 << 19) + 1, 4096)).getLong());
    }

    @Test
    void emptyAxesAndRankZeroAreOrdinary() {
        Tensor empty = Tensor.allocate(arena, FLOAT32, 0, 3);
        Tensor target = Tensor.wrap(new float[] {1, 1, 1});
        Reductions.sum(empty, new int[] {0}, target);
        assertArrayEquals(new float[3], target.toFloatArray());
        assertEquals(Shape.of(0), Reductions.min(arena, empty, -1).shape());
        assertEquals(7, Reductions.max(Tensor.wrap(new int[] {7}).reshape()).getInt());
    }

    @Test
    void aTargetMayOverlapTheSource() {
        Tensor matrix = Tensor.wrap(IntStream.range(0, 3 * 5000).toArray(), 3, 5000);
        int[] expected = Reductions.sum(arena, matrix, 0).toIntArray();
        Reductions.sum(matrix, new int[] {0}, matrix.slice("1, ::-1"));
        assertArrayEquals(expected, matrix.slice("1, ::-1").toIntArray());
    }

    @Test
    void misfitsAreRefused() {
        Tensor matrix = Tensor.allocate(arena, FLOAT32, 2, 3);
        assertRefused(
                "sum of float32[2, 3] over axes [2]: axis 2 is outside rank 2", () -> Reductions.sum(arena, matrix, 2));
        assertRefused(
                "max of float32[2, 3] over axes [1, -1]: axis 1 is named twice",
                () -> Reductions.max(arena, matrix, 1, -1));
        assertRefused(
                "min of float32[0, 3] over axes [0, 1]: axis 0 is empty, and there is no min of no elements",
                () -> Reductions.min(matrix.slice(":0")));
        assertRefused(
                "sum of complex64[] over axes []: only real types can be reduced",
                () -> Reductions.sum(Tensor.allocate(arena, DType.COMPLEX64)));
        assertRefused(
                "sum of float32[2, 3] over axes [0]: the target is float32[2], and must have the shape [3] or [1, 3]",
                () -> Reductions.sum(matrix, new int[] {0}, Tensor.wrap(new float[2])));
        assertRefused(
                "sum of float32[2, 3] over axes [0]: the target repeats elements, through a broadcast, windows or a pad",
                () -> Reductions.sum(
                        matrix, new int[] {0}, Tensor.wrap(new float[1]).broadcast(3)));
    }
}
