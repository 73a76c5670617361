package dev.weft.memory.tile;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class TilesTest {
    @Property(tries = 200, seed = "1")
    void tilesInOrderVisitEveryPositionInRowMajorOrder(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Shape shape = Shape.of(random.longs(random.nextInt(5), 0, 7).toArray());
        long most = random.nextLong(1, 60);
        Tiles tiles = Tiles.inOrder(shape, most);
        long[] strides = Extents.rowMajor(shape.toArray(), 1);
        long next = 0;
        for (long number = 0; number < tiles.count(); number++) {
            Tile tile = tiles.get(number);
            assertTrue(tile.shape().size() <= most);
            long[] offset = {tile.offset(strides)};
            Odometer positions = new Odometer(tile.extents(), shape.rank(), new long[][] {strides}, offset);
            do {
                assertEquals(next++, offset[0]);
            } while (positions.advance());
        }
        assertEquals(shape.size(), next);
    }

    @Example
    void aTileGrowsAlongOneOrderAndThenAnother() {
        long[] extents = {1000, 1000};
        int[] across = {1, 0};
        assertArrayEquals(
                new long[] {100, 50},
                TileSize.exact(extents).grow(across, 100).grow(5000).sizes());
        assertArrayEquals(
                new long[] {64, 64},
                TileSize.rounded(extents).grow(across, 100).grow(5000).sizes());
        assertArrayEquals(
                new long[] {1, 1000}, TileSize.rounded(extents).grow(700).sizes());
    }

    @Example
    void tilesAreNumberedInTheGivenOrderAndShortAtTheEdges() {
        Tiles tiles = new Tiles(new long[] {5, 4}, new long[] {2, 3}, new int[] {1, 0});
        assertEquals(6, tiles.count());
        assertEquals(List.of(4L, 0L), List.of(tiles.start(2, 0), tiles.start(2, 1)));
        assertEquals(Shape.of(1, 1), tiles.get(5).shape());
    }

    @Example
    void aBroadcastAxisAndAnExtraOneStayWhole() {
        Tile tile = new Tiles(new long[] {5, 4}, new long[] {2, 3}).get(2);
        assertEquals(Shape.of(2, 1), tile.of(Layout.identity(Shape.of(5, 1))).shape());
        assertEquals(
                Shape.of(2, 9, 3),
                tile.of(Layout.identity(Shape.of(5, 9, 4)), 1).shape());
    }

    @Example
    void axesThatStandStillAreSlowest() {
        assertArrayEquals(new int[] {2, 3, 0, 1}, AxisOrder.slowestFirst(new long[] {-8, 1, 0, 64}));
    }
}
