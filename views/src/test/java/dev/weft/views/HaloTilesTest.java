package dev.weft.views;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HaloTilesTest {
    private static final long OUTSIDE = -1;

    @ParameterizedTest
    @EnumSource
    void eachPositionShowsItsPlaceInTheExtendedSource(PadMode mode) {
        Random random = new Random(5);
        for (int trial = 0; trial < 200; trial++) {
            int rank = random.nextInt(4);
            long[] extents = random.longs(rank, 1, 7).toArray();
            long[] sizes = random.longs(rank, 1, 5).toArray();
            long[] halo = random.longs(rank, 0, rank == 1 ? 15 : 3).toArray();
            Layout source = Layout.identity(Shape.of(extents));
            Layout tiles = mode == PadMode.CONSTANT ? source.tiles(sizes, halo, 7) : source.tiles(sizes, halo, mode);
            for (int axis = 0; axis < rank; axis++) {
                assertEquals(
                        Math.ceilDiv(extents[axis], sizes[axis]), tiles.shape().extent(axis));
                assertEquals(sizes[axis] + 2 * halo[axis], tiles.shape().extent(rank + axis));
            }
            for (int sample = 0; sample < 100; sample++) {
                long[] at = Arrays.stream(tiles.shape().toArray())
                        .map(random::nextLong)
                        .toArray();
                long[] expected = new long[rank];
                Arrays.setAll(expected, k -> extended(mode, at[k] * sizes[k] + at[rank + k] - halo[k], extents[k]));
                long[] actual = new long[rank];
                if (Arrays.stream(expected).anyMatch(coordinate -> coordinate == OUTSIDE)) {
                    assertFalse(tiles.isInBounds(at));
                    assertEquals(7L, tiles.fillAt(at));
                } else {
                    assertTrue(tiles.toSourceChecked(at, actual));
                    assertArrayEquals(expected, actual);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void anEmptyAxisHasNoTiles(PadMode mode) {
        Layout tiles = Layout.identity(Shape.of(0, 5)).tiles(new long[] {2, 2}, new long[] {1, 0}, mode);
        assertEquals(Shape.of(0, 3, 4, 2), tiles.shape());
    }

    @Test
    void aRefusalNamesTheCallAndTheCause() {
        assertEquals("tiles [2], [-1] of [5]: the halo's width -1 is negative", refusal(new long[] {2}, -1));
        assertTrue(refusal(new long[] {0}, 1).endsWith("the tile size 0 is not positive"));
        assertTrue(refusal(new long[] {2, 2}, 1).endsWith("needs as many tile sizes, not 2"));
        assertTrue(refusal(new long[] {2}, 1, 1).endsWith("needs as many widths of the halo, not 2"));
        assertTrue(refusal(new long[] {2}, Long.MAX_VALUE / 2).endsWith("the limit of 2^63 - 1"));
    }

    private static String refusal(long[] sizes, long... halo) {
        Layout line = Layout.identity(Shape.of(5));
        return assertThrows(IllegalArgumentException.class, () -> line.tiles(sizes, halo))
                .getMessage();
    }

    private static long extended(PadMode mode, long index, long extent) {
        if (index >= 0 && index < extent) {
            return index;
        }
        return switch (mode) {
            case CONSTANT -> OUTSIDE;
            case EDGE -> Math.clamp(index, 0, extent - 1);
            case WRAP -> Math.floorMod(index, extent);
            case REFLECT -> extent == 1 ? 0 : extended(mode, index < 0 ? -index : 2 * extent - 2 - index, extent);
            case SYMMETRIC -> extended(mode, index < 0 ? -1 - index : 2 * extent - 1 - index, extent);
        };
    }
}
