package dev.weft.memory;

import static dev.weft.memory.BlockFormatTest.refused;
import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT8_E4M3FN;
import static dev.weft.memory.DType.FLOAT8_E5M2;
import static dev.weft.memory.DType.INT8;
import static dev.weft.memory.PlainFormula.assertSameValues;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ScalingTest {
    private static final int ROWS = 37;
    private static final int COLUMNS = 300;

    private final Arena arena = Arena.ofAuto();

    /** Each with the rows and the columns that share a scale. */
    static Stream<Arguments> scalings() {
        return Stream.of(
                Arguments.of(Scaling.perTensor(), ROWS, COLUMNS),
                Arguments.of(Scaling.perChannel(0), 1, COLUMNS),
                Arguments.of(Scaling.perChannel(-1), ROWS, 1),
                Arguments.of(Scaling.perBlock(60), 1, 60),
                Arguments.of(Scaling.perBlock(16, 128), 16, 128),
                Arguments.of(Scaling.perBlock(Long.MAX_VALUE, 7), ROWS, 7));
    }

    @ParameterizedTest
    @MethodSource("scalings")
    void bothWaysAgreeWithLoops(Scaling scaling, int height, int width) {
        SplittableRandom random = new SplittableRandom(width);
        float[] values = new float[ROWS * COLUMNS];
        int across = Math.ceilDiv(COLUMNS, width);
        float[] largest = new float[Math.ceilDiv(ROWS, height) * across];
        int[] blocks = new int[values.length];
        for (int k = 0; k < values.length; k++) {
            values[k] = (float) Math.scalb(random.nextGaussian(), random.nextInt(-6, 3));
            blocks[k] = k / COLUMNS / height * across + k % COLUMNS / width;
            largest[blocks[k]] = Math.max(largest[blocks[k]], Math.abs(values[k]));
        }
        Tensor given = Tensor.wrap(values, ROWS, COLUMNS);
        for (DType type : List.of(INT8, FLOAT8_E4M3FN, FLOAT8_E5M2)) {
            float limit = type == INT8 ? 127 : type == FLOAT8_E4M3FN ? 448 : 57344;
            Tensor scales = scaling.scales(arena, given, type);
            assertEquals(Shape.of(largest.length / across, across), scales.shape());
            Tensor codes = scaling.encode(given, scales, type).copy(arena);
            float[] quotients = new float[values.length];
            float[] decoded = codes.toFloatArray();
            for (int k = 0; k < values.length; k++) {
                float scale = largest[blocks[k]] / limit;
                quotients[k] = type == INT8 ? (float) Math.rint(values[k] / scale) : values[k] / scale;
                decoded[k] *= scale;
            }
            assertSameValues(Tensor.wrap(quotients, ROWS, COLUMNS).cast(arena, type), codes, type::toString);
            Formula weight = scaling.decode(codes, scales.squeeze());
            assertArrayEquals(decoded, weight.toFloatArray());
            long[] rows = {36, 16, 3, 0};
            assertSameValues(
                    Tensor.wrap(decoded, ROWS, COLUMNS).take(0, rows),
                    Indexing.take(arena, weight, 0, Tensor.wrap(rows)),
                    type::toString);
        }
    }

    @Test
    void valuesOfTheHighestRankGetScales() {
        long[] extents = new long[64];
        Arrays.fill(extents, 1);
        assertArrayEquals(
                new float[] {2},
                Scaling.perTensor()
                        .scales(arena, Tensor.wrap(new float[] {-254}, extents), INT8)
                        .toFloatArray());
        extents[20] = 2;
        extents[63] = 3;
        Tensor values = Tensor.wrap(new float[] {127, 1, 254, 5, -381, 508}, extents);
        assertArrayEquals(
                new float[] {1, 2, 3, 4},
                Scaling.perBlock(2).scales(arena, values, INT8).toFloatArray());
    }

    @Test
    void codesRoundToEvenAndSaturate() {
        float inf = Float.POSITIVE_INFINITY;
        Tensor values = Tensor.wrap(new float[] {1, 3, -5, 34, 38, 1e6f, -inf, Float.NaN});
        Formula two = Formula.of(2f);
        assertArrayEquals(
                new float[] {0, 2, -2, 17, 19, 127, -128, 0},
                Scaling.perTensor().encode(values, two, INT8).toFloatArray());
        assertArrayEquals(
                new float[] {0.5f, 1.5f, -2.5f, 16, 20, 448, -448, Float.NaN},
                Scaling.perTensor().encode(values, two, FLOAT8_E4M3FN).toFloatArray());
        assertArrayEquals(
                new float[] {0.5f, 1.5f, -2.5f, 16, 20, 57344, -57344, Float.NaN},
                Scaling.perTensor().encode(values, two, FLOAT8_E5M2).toFloatArray());
    }

    @Test
    void blocksOfZerosAndOfTinyValuesStayFinite() {
        Tensor values = Tensor.wrap(new float[] {0, 0, Float.MIN_VALUE, 0, -Float.MAX_VALUE});
        Scaling pairs = Scaling.perBlock(2);
        Tensor scales = pairs.scales(arena, values, FLOAT8_E4M3FN);
        assertArrayEquals(new float[] {1, Float.MIN_NORMAL, Float.MAX_VALUE / 448}, scales.toFloatArray());
        assertArrayEquals(
                new float[] {0, 0, 0, 0, -448},
                pairs.encode(values, scales, FLOAT8_E4M3FN).toFloatArray());
    }

    @Test
    void theLargestFloatDecodesToAFiniteOne() {
        Tensor values = Tensor.wrap(new float[] {Float.MAX_VALUE, -Float.MAX_VALUE});
        Scaling all = Scaling.perTensor();
        for (DType type : List.of(INT8, FLOAT8_E4M3FN, FLOAT8_E5M2)) {
            Tensor scales = all.scales(arena, values, type);
            Formula decoded = all.decode(all.encode(values, scales, type), scales);
            assertArrayEquals(values.toFloatArray(), decoded.toFloatArray(), 2 * Math.ulp(Float.MAX_VALUE));
        }
    }

    @Test
    void zeroPointsDoNotWrap() {
        Tensor codes = Tensor.wrap(new byte[] {127, -128, 0, 5}, 2, 2);
        Formula weight = Scaling.perChannel(0)
                .decode(codes, Tensor.wrap(new float[] {2, 0.5f}), Tensor.wrap(new byte[] {-100, 7}, 2, 1));
        assertArrayEquals(new float[] {454, -56, -3.5f, -1}, weight.toFloatArray());
    }

    @Test
    void emptyAndScalarTensors() {
        Tensor empty = Tensor.allocate(arena, FLOAT32, 3, 0);
        assertArrayEquals(
                new float[] {1, 1, 1},
                Scaling.perChannel(0).scales(arena, empty, INT8).toFloatArray());
        Tensor none = Scaling.perBlock(2, 2).scales(arena, empty, INT8);
        assertEquals(Shape.of(2, 0), none.shape());
        assertEquals(
                empty.shape(),
                Scaling.perBlock(2, 2).encode(empty, none, INT8).copy(arena).shape());
        assertEquals(
                2, Scaling.perTensor().scales(arena, Formula.of(-254), INT8).getFloat());
    }

    @Test
    void refusalsNameTheCause() {
        Tensor codes = Tensor.allocate(arena, INT8, 300, 200);
        Tensor scales = Tensor.allocate(arena, FLOAT32, 2, 3);
        refused(
                "need the shape [3, 2], not [2, 3]",
                () -> Scaling.perBlock(128, 128).decode(codes, scales));
        refused("axis 2 is outside rank 2", () -> Scaling.perChannel(2).decode(codes, scales));
        refused("too few axes", () -> Scaling.perBlock(1, 1, 1).decode(codes, scales));
        refused("positive extents", () -> Scaling.perBlock(128, 0));
        refused("not int16", () -> Scaling.perTensor().scales(arena, codes, DType.INT16));
        refused("NaN", () -> Scaling.perBlock(1).scales(arena, Tensor.wrap(new float[] {1, Float.NaN}), INT8));
        refused("infinite", () -> Scaling.perTensor().scales(arena, Tensor.wrap(new double[] {1e300}), INT8));
    }
}
