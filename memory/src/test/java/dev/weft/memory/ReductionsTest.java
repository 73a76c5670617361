package dev.weft.memory;

import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.INT64;
import static dev.weft.memory.Oracles.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.memory.element.Conversions;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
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
        for (int seed = 0; seed < 90; seed++) {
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
                    int bits = TestSettings.WIDTHS.get(turn++ / 2 % 3);
                    Tensor again = Oracles.twin(first);
                    again.fill(77);
                    TestSettings.at(bits).run(() -> kind.run(source, axes, again, Threads.one()));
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
            check(samples, Kind.SUM, swapped, new int[] {1});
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

    @Test
    void aNanPropagatesFromAnyPosition() {
        for (int bits : TestSettings.WIDTHS) {
            for (int at : new int[] {0, 40, 66}) {
                Tensor source = Tensor.allocate(arena, FLOAT32, 67, 67);
                source.setFloat(Float.NaN, at, at);
                Tensor target = Tensor.allocate(arena, FLOAT32, 67);
                float[] expected = new float[67];
                expected[at] = Float.NaN;
                for (Kind kind : Kind.values()) {
                    TestSettings.at(bits).run(() -> kind.run(source, new int[] {at % 3 % 2}, target, Threads.one()));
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
        assertEquals(DType.FLOAT32, sums.dtype());
        assertEquals(8192, sums.getInt(0));
        assertEquals(-0.0, Reductions.min(Tensor.wrap(new double[] {0.0, -0.0})).getDouble());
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
                "max of complex64[] over axes []: complex numbers have no order",
                () -> Reductions.max(Tensor.allocate(arena, DType.COMPLEX64)));
        assertRefused(
                "sum of float32[2, 3] over axes [0]: the target is float32[2], and must have the shape [3] or [1, 3]",
                () -> Reductions.sum(matrix, new int[] {0}, Tensor.wrap(new float[2])));
        assertRefused(
                "sum of float32[2, 3] over axes [0]: the target repeats elements, through a broadcast, windows or a pad",
                () -> Reductions.sum(
                        matrix, new int[] {0}, Tensor.wrap(new float[1]).broadcast(3)));
    }
}
