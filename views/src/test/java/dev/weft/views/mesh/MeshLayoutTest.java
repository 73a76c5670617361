package dev.weft.views.mesh;

import static dev.weft.views.Checks.assertRefused;
import static dev.weft.views.mesh.MeshLayout.parse;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Checks;
import dev.weft.views.algebra.IntTuple;
import dev.weft.views.algebra.NestedLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MeshLayoutTest {
    @Property(tries = 1000, seed = "1")
    void groupsFormExactlyWhereShiftedCopiesTile(@ForAll long seed) {
        MeshLayout layout = random(seed);
        int[] offsets = layout.ranksFromZero();
        assertEquals(Arrays.stream(offsets).distinct().count() < offsets.length, layout.isOverlapping());
        for (int size : new int[] {layout.size(), 12, 24, 36, 72}) {
            int[] ranks = IntStream.range(0, size).toArray();
            int[][] tiling = tile(offsets, size);
            if (tiling == null) {
                assertThrows(IllegalArgumentException.class, () -> layout.groups(ranks), layout::toString);
            } else {
                assertArrayEquals(tiling, layout.groups(ranks), layout::toString);
            }
        }
    }

    /** The lowest free rank must start the next group, so there is only one way to try. */
    private static int[][] tile(int[] offsets, int size) {
        BitSet taken = new BitSet();
        List<int[]> groups = new ArrayList<>();
        while (taken.nextClearBit(0) < size) {
            int start = taken.nextClearBit(0);
            groups.add(Arrays.stream(offsets).map(offset -> start + offset).toArray());
            for (int rank : groups.getLast()) {
                if (rank >= size || taken.get(rank)) {
                    return null;
                }
                taken.set(rank);
            }
        }
        return groups.toArray(int[][]::new);
    }

    @Property(tries = 200, seed = "1")
    void regroupingKeepsTheRanks(@ForAll long seed) {
        MeshLayout layout = random(seed);
        for (MeshLayout same : List.of(layout.canonical(), layout.coalesce(), layout.nest(), layout.collapse())) {
            assertArrayEquals(layout.ranksFromZero(), same.ranksFromZero(), layout::toString);
            assertEquals(layout.collapse(), same.collapse());
            assertEquals(same, parse(same.toString()));
        }
    }

    private static MeshLayout random(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        long[] strides = {0, 1, 1, 2, 2, 3, 4, 6, 12};
        int rank = random.nextInt(1, 4);
        return MeshLayout.of(NestedLayout.of(
                IntTuple.tuple(random.longs(rank, 1, 5).toArray()),
                IntTuple.tuple(random.ints(rank, 0, strides.length)
                        .mapToLong(k -> strides[k])
                        .toArray())));
    }

    @Test
    void eachFormHasItsOwnAxes() {
        MeshLayout layout = parse("((2,1,2),(2,2)):((16,5,8),(4,1))");
        assertEquals(parse("(4,(2,2)):(8,(4,1))"), layout.canonical());
        assertEquals(parse("(4):(8)"), layout.axis(0));
        assertEquals(parse("(8,2):(4,1)"), layout.coalesce());
        assertEquals(parse("((8,2)):((4,1))"), layout.collapse());
        assertEquals(parse("(((2,1,2),(2,2))):(((16,5,8),(4,1)))"), layout.nest());
        assertArrayEquals(new int[] {0, 2, 4, 1, 3, 5}, parse("(2,3):(1,2)").ranksFromZero());
    }

    @Test
    void composeAndSpliceSplitAnAxis() {
        MeshLayout layout = parse("(3,8):(1,3)");
        MeshLayout parts = layout.axis(-1).compose(parse("(2,4)"));
        assertEquals(parse("(2,4):(12,3)"), parts);
        assertEquals(parse("(3,2,4):(1,12,3)"), layout.splice(1, 2, parts));
        assertEquals(parse("(5,3,8):(24,1,3)"), layout.splice(0, 0, parse("5:24")));
        assertEquals(parse("((2,2)):((4,1))"), parse("(2,2):(4,1)").compose(parse("4:1")));
        assertEquals(parse("(2,2):(8,1)"), parse("(2,(2,2)):(8,(4,1))").compose(parse("(2,2):(4,1)")));
        Checks.assertOutside(
                "splice 1, 3 of (3,8):(1,3): that is no range of its 2 axes", () -> layout.splice(1, 3, parts));
    }

    @Test
    void theThreeTestsDiffer() {
        assertTrue(parse("(2,1,3):(6,99,1)").isSorted());
        assertFalse(parse("(3,2):(1,6)").isSorted());
        assertTrue(parse("(3,2):(1,6)").isOrthogonal());
        assertFalse(parse("(2,3):(3,2)").isOrthogonal());
        assertFalse(parse("(2,3):(3,2)").isOverlapping());
        assertTrue(parse("(2,3):(2,1)").isOverlapping());
        assertTrue(parse("2:0").isOverlapping());
    }

    @Test
    void aRefusalOfGroupsNamesItsCause() {
        assertNoGroups("2:2", "they partition only a multiple of 4 ranks", 0, 1, 2, 3, 4, 5);
        assertNoGroups("(2,2):(1,1)", "the layout overlaps, so a group would have a rank twice", 0, 1, 2, 3);
        assertNoGroups("(2,2):(3,1)", "the layout is not orthogonal, so no other group can fill its gaps", 0, 1, 2, 3);
        assertNoGroups("2:1", "rank 7 is listed twice", 7, 7);
        assertNoGroups("2:1", "there are no ranks");
    }

    @Test
    void theLimitHoldsForSizeAndReach() {
        assertRefused(
                "mesh layout 1099511627776:0: 1099511627776 ranks are past the limit of 1048576",
                () -> parse("1099511627776:0"));
        assertRefused("mesh layout 2:1048576: 1048577 ranks are past the limit of 1048576", () -> parse("2:1048576"));
        assertRefused("mesh layout 0:1: there are no ranks", () -> parse("0:1"));
    }

    private static void assertNoGroups(String layout, String cause, int... ranks) {
        assertRefused(
                "groups of " + layout + " over " + ranks.length + " ranks: " + cause,
                () -> parse(layout).groups(ranks));
    }
}
