package dev.weft.memory;

import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.INT64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Reductions at the ends of rows, leaves and blocks, and of what a plan is remembered for. */
class ReductionEdgesTest {
    private final Arena arena = Arena.ofAuto();

    @Test
    void rowsOfAnyNumberAndLengthFoldAtEachWidth() {
        for (int rows = 1; rows <= 19; rows++) {
            int columns = 33 + 37 * rows * (rows % 4);
            IntStream values = new SplittableRandom(rows).ints((long) rows * columns, -99, 99);
            Tensor source = Tensor.wrap(values.toArray(), rows, columns);
            long[][] expected = {new long[columns], new long[rows]};
            Oracles.eachPosition(source.shape(), at -> {
                expected[0][(int) at[1]] += source.getLong(at);
                expected[1][(int) at[0]] += source.getLong(at);
            });
            Tensor floats = source.cast(arena, FLOAT32);
            for (int bits : TestSettings.WIDTHS) {
                TestSettings.at(bits).run(() -> {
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
            for (int bits : TestSettings.WIDTHS) {
                TestSettings.at(bits)
                        .run(() -> assertEquals(
                                (1 << 15) + 3, Reductions.sum(arena, ones, 1).getInt(rows - 1)));
            }
        }
    }

    /** A leaf holds 2^13 bytes. A block ends at 2^20, whether it is staged, as bools are, or not. */
    @Test
    void anExtremeIsFoundOnEitherSideOfALongLeafOrBlock() {
        byte[] bytes = new byte[(1 << 20) + 37];
        Tensor row = Tensor.wrap(bytes);
        for (int edge : new int[] {1 << 13, 1 << 20, bytes.length - 1}) {
            for (int at = edge - 1; at <= edge; at++) {
                bytes[at] = -3;
                assertEquals(-3, Reductions.min(row).getInt());
                assertEquals(1, Reductions.max(row.reinterpret(DType.BOOL)).getInt());
                bytes[at] = 0;
            }
        }
    }

    @Test
    void allOfANarrowOrAWideCropIsSummed() {
        Tensor ones = Tensor.wrap(new float[] {1}).broadcast(40, 50, 90).copy(arena);
        assertEquals(2000 * 33, Reductions.sum(ones.narrow(2, 1, 33)).getInt());
        assertEquals(40 * 49 * 90, Reductions.sum(ones.narrow(1, 1, 49)).getInt());
        assertEquals(40 * 17, Reductions.sum(arena, ones.narrow(1, 0, 17), 0, 1).getInt(89));
    }

    @Test
    void theLastOf64AxesCanBeReducedOrKept() {
        long[] extents = new long[64];
        Arrays.fill(extents, 1);
        extents[0] = 2;
        extents[63] = 3;
        Tensor source = Tensor.wrap(new int[] {1, 2, 3, 4, 5, 6}, extents);
        assertArrayEquals(new int[] {6, 15}, Reductions.sum(arena, source, 63).toIntArray());
        assertArrayEquals(new int[] {4, 5, 6}, Reductions.max(arena, source, 0).toIntArray());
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

    /** Only the last position of the last window holds the last byte. */
    @Test
    void theLastOfMoreThanAnIntOfPositionsIsReached() {
        byte[] bytes = new byte[3 << 15];
        bytes[bytes.length - 1] = 5;
        Tensor windows = Tensor.wrap(bytes).windows(0, 1 << 16);
        assertEquals((1L << 31) + (1 << 16), windows.size());
        assertEquals(5, Reductions.max(windows).getInt());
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
}
