package dev.weft.memory;

import static dev.weft.memory.BlockFormatTest.refused;
import static dev.weft.memory.PlainFormula.assertSameValues;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.util.SplittableRandom;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Known codes are packed as each format's makers pack them, and must come out again. */
class PackedWeightsTest {
    private static final int INPUTS = 320;
    private static final int OUTPUTS = 264;
    private static final int GROUPS = 5;

    /** The output that each nibble of an AWQ word holds, lowest first. */
    private static final int[] AWQ_ORDER = {0, 2, 4, 6, 1, 3, 5, 7};

    private final Arena arena = Arena.ofAuto();
    private final SplittableRandom random = new SplittableRandom(1);
    private final int[][] codes = nibbles(INPUTS);
    private final int[][] zeros = nibbles(GROUPS);
    private final Tensor scales = Tensor.wrap(
                    random.doubles(GROUPS * OUTPUTS, -1, 1).toArray(), GROUPS, OUTPUTS)
            .cast(arena, DType.FLOAT16);

    private int[][] nibbles(int rows) {
        return IntStream.range(0, rows)
                .mapToObj(_ -> random.ints(OUTPUTS, 0, 16).toArray())
                .toArray(int[][]::new);
    }

    /** The nibbles are given by the index of their word and their place in it. */
    private static Tensor packed(int rows, int columns, IntBinaryOperator nibble) {
        int[] words = new int[rows * columns];
        for (int k = 0; k < 8 * words.length; k++) {
            words[k / 8] |= nibble.applyAsInt(k / 8, k % 8) << (k % 8 * 4);
        }
        return Tensor.wrap(words, rows, columns);
    }

    private static Tensor alongRows(int[][] values, int[] order, int less) {
        int words = OUTPUTS / 8;
        return packed(
                values.length, words, (k, place) -> (values[k / words][k % words * 8 + order[place]] - less) & 15);
    }

    private void check(Formula weight, int[] groups) {
        float[] values = new float[OUTPUTS * INPUTS];
        for (int k = 0; k < values.length; k++) {
            int output = k / INPUTS;
            int group = groups[k % INPUTS];
            values[k] = (codes[k % INPUTS][output] - zeros[group][output]) * scales.getFloat(group, output);
        }
        Tensor expected = Tensor.wrap(values, OUTPUTS, INPUTS);
        assertSameValues(expected, weight.copy(arena), () -> "whole");
        assertSameValues(expected.transpose(), weight.transpose().copy(arena), () -> "as stored");
        assertSameValues(expected.slice("3:77, 61:"), weight.slice("3:77, 61:").copy(arena), () -> "a slice");
        long[] picks = {9, 128, 263, 0};
        for (int axis = 0; axis < 2; axis++) {
            assertSameValues(
                    expected.take(axis, picks), Indexing.take(arena, weight, axis, Tensor.wrap(picks)), () -> "a take");
        }
    }

    @Test
    void awq() {
        check(
                PackedWeights.awq(alongRows(codes, AWQ_ORDER, 0), alongRows(zeros, AWQ_ORDER, 0), scales),
                IntStream.range(0, INPUTS).map(input -> input / 64).toArray());
    }

    /** A size of 0 stands for groups in no order. */
    @ParameterizedTest
    @CsvSource({"64, 1", "64, 0", "72, 1", "0, 1"})
    void gptq(int size, int less) {
        Tensor qweight = packed(INPUTS / 8, OUTPUTS, (k, place) -> codes[k / OUTPUTS * 8 + place][k % OUTPUTS]);
        Tensor qzeros = alongRows(zeros, IntStream.range(0, 8).toArray(), less);
        int[] groups = IntStream.range(0, INPUTS)
                .map(input -> size > 0 ? input / size : random.nextInt(GROUPS))
                .toArray();
        check(
                less == 1
                        ? PackedWeights.gptq(qweight, qzeros, scales, Tensor.wrap(groups))
                        : PackedWeights.gptqV2(qweight, qzeros, scales, Tensor.wrap(groups)),
                groups);
    }

    @Test
    void gptqZeroPointsThatWereLoweredAWordAtATime() {
        Tensor qweight = packed(INPUTS / 8, OUTPUTS, (k, place) -> codes[k / OUTPUTS * 8 + place][k % OUTPUTS]);
        Tensor exact = alongRows(zeros, IntStream.range(0, 8).toArray(), 0);
        Tensor qzeros = Formula.of(exact).subtract(0x1111_1111).copy(arena);
        int[] groups = IntStream.range(0, INPUTS).map(input -> input / 64).toArray();
        check(PackedWeights.gptqV2(qweight, Formula.of(qzeros).add(0x1111_1111), scales, Tensor.wrap(groups)), groups);
    }

    @Test
    void mxfp4AtEveryScale() {
        Tensor exponents =
                Tensor.wrap(IntStream.range(0, 256).toArray(), 2, 128).cast(arena, DType.UINT8);
        Tensor blocks = new Samples(1, arena).dense(DType.UINT8, 2, 128, 16);
        int[] bytes = blocks.toIntArray();
        float[] values = new float[2 * bytes.length];
        for (int k = 0; k < values.length; k++) {
            int code = bytes[k / 2] >> (k % 2 * 4);
            int exponent = code >> 1 & 3;
            double size = exponent == 0 ? (code & 1) / 2.0 : Math.scalb(1 + (code & 1) / 2.0, exponent - 1);
            values[k] = k / 32 == 255 ? Float.NaN : (float) Math.scalb((code & 8) == 0 ? size : -size, k / 32 - 127);
        }
        Tensor expected = Tensor.wrap(values, 2, 4096);
        assertSameValues(expected, PackedWeights.mxfp4(blocks, exponents).copy(arena), () -> "in groups");
        assertSameValues(
                expected, PackedWeights.mxfp4(blocks.reshape(2, -1), exponents).copy(arena), () -> "in rows");
        assertEquals(
                Shape.of(0, 4096),
                PackedWeights.mxfp4(blocks.slice(":0"), exponents.slice(":0")).shape());
    }

    @Test
    void refusalsNameTheCause() {
        Tensor qweight = alongRows(codes, AWQ_ORDER, 0);
        Tensor qzeros = alongRows(zeros, AWQ_ORDER, 0);
        Tensor gptq = Tensor.allocate(arena, DType.INT32, INPUTS / 8, OUTPUTS);
        Tensor groups = Tensor.allocate(arena, DType.INT32, INPUTS);
        refused("must be int32", () -> PackedWeights.awq(scales, qzeros, scales));
        refused("qweight must be [inputs, 33]", () -> PackedWeights.awq(gptq, qzeros, scales));
        refused("5 groups do not divide 319", () -> PackedWeights.awq(qweight.slice("1:"), qzeros, scales));
        refused("codes of 4 bits", () -> PackedWeights.awq(qweight, qzeros.slice(":, 1:"), scales));
        refused("qweight must be [inputs / 8, 264]", () -> PackedWeights.gptq(qweight, qzeros, scales, groups));
        refused("g_idx must be 320 integers", () -> PackedWeights.gptq(gptq, qzeros, scales, groups.slice("1:")));
        refused(
                "the group 5 of 5",
                () -> PackedWeights.gptq(
                        gptq, qzeros, scales, Formula.of(groups).add(5)));
        Tensor bytes = Tensor.allocate(arena, DType.UINT8, 4, 8);
        refused("need the shape [4, 16] or [64]", () -> PackedWeights.mxfp4(bytes, bytes.slice(":, 0")));
    }
}
