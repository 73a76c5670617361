package dev.weft.views.index;

import static dev.weft.views.Checks.dense;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Layout;
import dev.weft.views.PadMode;
import dev.weft.views.Shape;
import dev.weft.views.UserLayouts;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class SimplifierTest {
    private final Layout grid = dense(6, 8);

    @Test
    void foldsStridedStepsIntoOneOffsetAndStrides() {
        assertStrides(grid.slice("1:5, ::-2").transpose().flip(1), 39, -2, -8);
        assertStrides(grid.slice("1, None").broadcast(3, 8), 8, 0, 1);
        assertStrides(grid.diagonal(1, 0, 1), 1, 9);
        assertStrides(grid.windows(1, 3, 2, 2), 0, 8, 2, 2);
        assertStrides(grid.tiles(3, 4), 0, 24, 4, 8, 1);
        assertStrides(grid.take(0, 5, 3, 1), 40, -16, 1);
        assertStrides(
                dense(1L << 20, 1L << 40).slice("::-2, 1:").transpose(), (1L << 60) - (1L << 40) + 1, 1, -2L << 40);
    }

    @Test
    void splitsAxesToReshapeAPermutedView() {
        assertStrides(grid.transpose().reshape(2, 4, 3, 2), 0, 4, 1, 16, 8);
        IndexMap flat = IndexMap.of(grid.transpose().reshape(-1));
        assertInstanceOf(Strided.class, flat.stages().getFirst());
        assertEquals(1, flat.stages().size());
        assertNull(flat.strides());
    }

    @Test
    void leavesNoStageForADenseView() {
        assertEquals(
                List.of(),
                IndexMap.of(grid.transpose().flip().transpose().flip()).stages());
        assertEquals(
                List.of(),
                IndexMap.of(grid.slice("2:4").reshape(4, 4).roll(0, 4)).stages());
    }

    @Test
    void givesTheViewsOfASlidingCropEqualMaps() {
        IndexMap first = IndexMap.of(grid.slice("0:3, 0:4"));
        IndexMap second = IndexMap.of(grid.slice("2:5, 3:7"));
        assertEquals(first, second);
        assertEquals(first.hashCode(), second.hashCode());
        assertEquals(19, second.base());
        assertNotEquals(first, IndexMap.of(grid.slice("0:3, ::2")));
    }

    @Test
    void cutsPadsRollsAndRaggedTilesIntoAFewBoxes() {
        assertEquals(2, boxes(dense(1L << 40).roll(0, 5)).size());
        assertEquals(5, boxes(grid.pad(new long[][] {{1, 1}, {2, 2}}, 0)).size());
        assertEquals(
                3,
                boxes(grid.pad(new long[][] {{0, 0}, {2, 2}}, PadMode.REFLECT)).size());
        assertTrue(boxes(dense(1001, 1001).tiles(8, 8)).size() <= 9);
    }

    @Test
    void keepsRangesByAxis() {
        long[] extents = new long[20];
        long[][] widths = new long[20][];
        Arrays.fill(extents, 2);
        Arrays.fill(widths, new long[] {1, 1});
        Layout padded = dense(extents).pad(widths, PadMode.WRAP);
        assertEquals(20, IndexMap.of(padded).stages().size());
        assertNull(boxes(padded));
    }

    @Test
    void makesAnIndexListATableForOneAxis() {
        List<Box> boxes = boxes(grid.take(0, 4, 0, 5, 1));
        assertEquals(1, boxes.size());
        assertEquals(
                "[4 x (table -> 8), 8 x (1 -> 1)]",
                boxes.getFirst().merged().loops().toString());
    }

    @Test
    void findsRunsInAUsersLayout() {
        Layout sheared = grid.view(new UserLayouts.Sheared(grid.shape()));
        assertNull(boxes(sheared));
        Runs runs = new Evaluator(IndexMap.of(sheared)).evaluate(16, 8);
        assertEquals(List.of(2, 6, 2), List.of(runs.size(), runs.count(0), runs.count(1)));
    }

    @Test
    void letsTheStepsDecideAliasing() {
        assertAliasing(Aliasing.CERTAIN, grid.broadcast(2, 6, 8).slice("0"));
        assertAliasing(Aliasing.CERTAIN, grid.windows(0, 3, 2, 1));
        assertAliasing(Aliasing.CERTAIN, dense(3).pad(new long[][] {{1, 0}}, PadMode.EDGE));
        assertAliasing(Aliasing.POSSIBLE, grid.take(0, 1, 1));
        assertAliasing(Aliasing.POSSIBLE, Layout.strided(Shape.of(2, 2), new long[] {1, 1}, 0));
        assertAliasing(Aliasing.AS_DECLARED, new UserLayouts.Sheared(grid.shape()));
        assertAliasing(Aliasing.POSSIBLE, new UserLayouts.Sheared(grid.shape()).take(0, 1, 1));
        assertAliasing(Aliasing.NONE, grid.broadcast(1, 6, 8).windows(1, 2, 2, 1));
        assertAliasing(Aliasing.NONE, grid.take(0, 3, 0, 1).tiles(2, 3));
    }

    private static void assertAliasing(Aliasing expected, Layout layout) {
        assertEquals(expected, IndexMap.of(layout).aliasing(), layout::toString);
    }

    private static void assertStrides(Layout layout, long offset, long... strides) {
        IndexMap map = IndexMap.of(layout);
        assertArrayEquals(strides, map.strides(), layout::toString);
        assertEquals(offset, map.elementAt(0), layout::toString);
    }

    private static List<Box> boxes(Layout source) {
        return Box.cover(IndexMap.of(source), IndexMap.of(Layout.rowMajor(source.shape())), 1000);
    }
}
