package dev.weft.memory;

import static dev.weft.memory.BlockFormatTest.refused;
import static dev.weft.memory.PlainFormula.assertSameValues;
import static dev.weft.memory.PlainFormula.bitsOf;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.machine.Settings;
import java.lang.foreign.Arena;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The parts of which quantised formats are made: {@code unpack}, {@code lookup} and {@code reinterpret}. */
class CodesTest {
    private final Arena arena = Arena.ofAuto();
    private final Samples samples = new Samples(1, arena);

    private void onEveryTier(Tensor expected, Formula formula) {
        for (Settings tier : TestSettings.tiers()) {
            assertSameValues(expected, tier.call(() -> formula.copy(arena)), tier::toString);
        }
    }

    @ParameterizedTest
    @CsvSource({"INT8, 1", "UINT8, 8", "INT16, 5", "UINT16, 4", "INT32, 3", "UINT32, 31", "INT64, 7", "UINT64, 16"})
    void fieldsComeLowestFirst(DType dtype, int bits) {
        Tensor words = samples.dense(dtype, 37);
        long[] stored = bitsOf(words);
        int count = Byte.SIZE * dtype.byteSize() / bits;
        int[] fields = IntStream.range(0, 37 * count)
                .map(k -> (int) (stored[k / count] >>> (k % count * bits) & ((1L << bits) - 1)))
                .toArray();
        onEveryTier(Tensor.wrap(fields, 37, count), Formula.of(words).unpack(bits));
    }

    @ParameterizedTest
    @CsvSource({"INT8, 16", "UINT16, 4", "INT32, 1", "INT32, 8", "INT64, 16"})
    void lowBitsNameAnEntry(DType dtype, int length) {
        Tensor codes = samples.dense(dtype, 67);
        SplittableRandom random = new SplittableRandom(length);
        float[] one = new float[length];
        float[] other = new float[length];
        for (int k = 0; k < length; k++) {
            one[k] = random.nextFloat(-9, 9);
            other[k] = random.nextFloat(-9, 9);
        }
        long[] stored = bitsOf(codes);
        float[] expected = new float[stored.length];
        for (int k = 0; k < expected.length; k++) {
            int index = (int) stored[k] & (length - 1);
            expected[k] = one[index] * 3 - other[index] + one[index];
        }
        Formula x = Formula.of(codes);
        onEveryTier(
                Tensor.wrap(expected),
                x.lookup(one).multiply(3).subtract(x.lookup(other)).add(x.lookup(one)));
    }

    @Test
    void aPlanServesAnotherTable() {
        Formula codes = Formula.of(Tensor.wrap(new int[] {0, 1, 1}));
        Tensor target = Tensor.wrap(new float[3]);
        CopyPlan.of(codes.lookup(1, 2), target).run(codes.lookup(5, 6), target);
        assertArrayEquals(new float[] {5, 6, 6}, target.toFloatArray());
        assertTrue(codes.lookup(5, 6).toString().contains("lookup(x0, [5.0, 6.0, 5.0"));
    }

    @Test
    void reinterpretKeepsTheBits() {
        int turn = 0;
        for (DType from : PlainFormula.TYPES) {
            Tensor stored = samples.dense(from, 19);
            for (DType to : PlainFormula.TYPES) {
                if (from != DType.BOOL && to != DType.BOOL && from.byteSize() == to.byteSize()) {
                    Formula wide = Formula.of(stored).reinterpret(to).cast(DType.FLOAT64);
                    Settings tier = TestSettings.tiers().get(turn++ % 4);
                    assertSameValues(
                            stored.reinterpret(to).cast(arena, DType.FLOAT64),
                            tier.call(() -> wide.copy(arena)),
                            () -> from + " as " + to);
                }
            }
        }
    }

    @Test
    void refusalsNameTheCause() {
        Formula bytes = Formula.of(Tensor.wrap(new byte[4]));
        refused("unpack(9) of int8[4]: a field has 1 to 8 bits", () -> bytes.unpack(9));
        refused("1 to 31 bits", () -> bytes.cast(DType.INT64).unpack(0));
        refused("integers", () -> bytes.cast(DType.FLOAT16).unpack(4));
        refused("integers", () -> bytes.cast(DType.BOOL).lookup(1, 2));
        refused("entries, not 3", () -> bytes.lookup(1, 2, 3));
        refused("entries, not 32", () -> bytes.lookup(new float[32]));
        refused("sizes differ", () -> bytes.reinterpret(DType.FLOAT32));
        refused("bool", () -> bytes.reinterpret(DType.BOOL));
    }
}
