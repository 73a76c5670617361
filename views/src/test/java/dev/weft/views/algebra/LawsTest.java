package dev.weft.views.algebra;

import static dev.weft.views.algebra.RandomLayouts.evaluated;
import static dev.weft.views.algebra.RandomLayouts.offsets;
import static dev.weft.views.algebra.RandomLayouts.sums;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Checks;
import dev.weft.views.Layout;
import dev.weft.views.index.IndexMap;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.lifecycle.AfterProperty;

/** Each operation obeys its law, point by point, as a closed form or as the chain that it offers instead. */
@PropertyDefaults(tries = 400)
class LawsTest {
    private int closedForms;
    private int chains;

    @Property(seed = "1")
    void everyEvaluationIsTheInnerProduct(@ForAll long seed) {
        RandomLayouts random = new RandomLayouts(seed);
        NestedLayout layout = random.any(4);
        long[] offsets = offsets(layout);
        assertArrayEquals(offsets, evaluated(layout));
        assertEquals(offsets.length, layout.size());
        assertEquals(Arrays.stream(offsets).max().orElseThrow() + 1, layout.cosize());

        int index = (int) random.below(offsets.length);
        IntTuple coordinate = layout.extents().coordinateOf(index);
        assertEquals(offsets[index], coordinate.innerProduct(layout.strides()));
        assertEquals(index, coordinate.innerProduct(layout.extents().suffixProduct()));
        assertEquals(offsets[index], layout.offsetAt(index));
        assertEquals(offsets[index], layout.offsetAt(random.coarsened(coordinate, layout.extents())));
        assertEquals(offsets[index], IndexMap.of(layout).elementAt(index));
    }

    @Property(seed = "2")
    void textsAndModesGiveTheLayoutBack(@ForAll long seed) {
        NestedLayout layout = new RandomLayouts(seed).any(4);
        assertEquals(layout, NestedLayout.parse(layout.toString()));
        assertEquals(layout, NestedLayout.fromCutlass(layout.toCutlass()));
        assertArrayEquals(offsets(layout), offsets(NestedLayout.concatenate(layout.modes())));
        assertArrayEquals(offsets(layout), offsets(layout.flatten()));
        // CUTLASS runs the first mode fastest, as a transpose does.
        assertArrayEquals(
                offsets(layout),
                evaluated(NestedLayout.parse(layout.toCutlass()).flatten().transpose()));
    }

    @Property(seed = "3")
    void aSectionIsTheViewAtAFixedIndex(@ForAll long seed) {
        RandomLayouts random = new RandomLayouts(seed);
        NestedLayout layout = NestedLayout.concatenate(random.any(2), random.any(2), random.any(1));
        long index = random.below(layout.shape().extent(1));
        Section section = layout.section(IntTuple.tuple(IntTuple.FREE, IntTuple.of(index), IntTuple.FREE));
        assertSameView(layout.slice(":, " + index), section.asLayout());
        assertArrayEquals(
                evaluated(layout.reshape(layout.shape().extent(0), -1).slice(":, " + index)),
                evaluated(layout.tileAt(index).asLayout()));
    }

    @Property(seed = "4")
    void coalescingKeepsTheMapInTheFewestModes(@ForAll long seed) {
        NestedLayout layout = new RandomLayouts(seed).any(4);
        NestedLayout coalesced = layout.coalesce();
        assertArrayEquals(offsets(layout), offsets(coalesced));
        long[] extents = coalesced.extents().toArray();
        long[] strides = coalesced.strides().toArray();
        for (int k = 1; k < extents.length; k++) {
            assertTrue(extents[k - 1] > 1 && extents[k] > 1 && strides[k - 1] != extents[k] * strides[k]);
        }
        assertSameView(layout, layout.coalesce(IntTuple.tuple(new long[layout.rank()])));
    }

    @Property(seed = "5")
    void aFilterDropsOnlyBroadcasts(@ForAll long seed) {
        NestedLayout layout = new RandomLayouts(seed).any(4);
        NestedLayout filtered = layout.filter();
        assertArrayEquals(
                Arrays.stream(offsets(layout)).distinct().toArray(),
                Arrays.stream(offsets(filtered)).distinct().toArray());
        assertTrue(filtered.size() == 1
                || Arrays.stream(filtered.strides().toArray()).allMatch(stride -> stride > 0));
        assertEquals(filtered, filtered.coalesce());
    }

    @Property(seed = "6")
    void aCompositionMapsThroughBoth(@ForAll long seed) {
        RandomLayouts random = new RandomLayouts(seed);
        NestedLayout inner = random.any(4);
        NestedLayout outer = random.within(inner.size());
        Layout composed = exact(() -> inner.compose(outer));
        assertArrayEquals(through(offsets(inner), offsets(outer)), evaluated(composed));
        assertTrue(!outer.extents().isTuple() || composed.shape().equals(outer.shape()));
    }

    @Property(seed = "7")
    void aComplementCoversEachOffsetOnce(@ForAll long seed) {
        RandomLayouts random = new RandomLayouts(seed);
        NestedLayout layout = random.complementable(3);
        long extent = 1 + random.below(3 * layout.cosize());
        long[] starts = offsets(layout.complement(extent));
        assertArrayEquals(sorted(starts), starts);
        long[] covered = sorted(sums(starts, offsets(layout)));
        assertArrayEquals(indices(covered.length), covered);
        long round = layout.size() * layout.complement().size();
        assertEquals(Math.ceilDiv(extent, round) * round, covered.length);
    }

    @Property(seed = "8")
    void aRightInverseIsUndone(@ForAll long seed) {
        RandomLayouts random = new RandomLayouts(seed);
        NestedLayout any = random.any(4);
        assertArrayEquals(indices(any.rightInverse().size()), through(offsets(any), offsets(any.rightInverse())));
        NestedLayout apart = random.padded(4);
        long size = apart.rightInverse().size();
        assertFalse(Arrays.stream(offsets(apart)).anyMatch(offset -> offset == size));
    }

    @Property(seed = "9")
    void aLeftInverseUndoesAllThatIsOneToOne(@ForAll long seed) {
        RandomLayouts random = new RandomLayouts(seed);
        NestedLayout layout = random.below(2) == 0 ? random.any(3) : random.padded(3);
        long[] offsets = offsets(layout);
        if (Arrays.stream(offsets).distinct().count() < offsets.length) {
            String message = assertThrows(IllegalArgumentException.class, layout::leftInverse)
                    .getMessage();
            assertTrue(message.contains("share offset"), message);
        } else {
            assertArrayEquals(indices(offsets.length), through(evaluated(exact(layout::leftInverse)), offsets));
        }
    }

    @Property(seed = "10")
    void aDivideReadsEachTile(@ForAll long seed) {
        RandomLayouts random = new RandomLayouts(seed);
        NestedLayout layout = random.any(4);
        NestedLayout tile = random.complementable(2);
        long[] indices = sums(offsets(tile), offsets(tile.complement(layout.size())));
        Layout divided = exact(() -> layout.logicalDivide(tile));
        assertArrayEquals(through(offsets(layout), indices), evaluated(divided));
        assertEquals(tile.size(), divided.shape().extent(0));
        assertSameView(divided, exact(() -> layout.zippedDivide(tile)));
    }

    @Property(seed = "11")
    void aProductRepeatsItsBlock(@ForAll long seed) {
        RandomLayouts random = new RandomLayouts(seed);
        NestedLayout block = random.complementable(2);
        NestedLayout grid = random.any(2);
        long[] starts = through(offsets(block.complement(block.size() * grid.cosize())), offsets(grid));
        assertArrayEquals(sums(offsets(block), starts), evaluated(exact(() -> block.logicalProduct(grid))));
    }

    @Property(seed = "12")
    void copiesOfAPaddedBlockNeverMeet(@ForAll long seed) {
        RandomLayouts random = new RandomLayouts(seed);
        NestedLayout block = random.padded(2);
        NestedLayout grid = random.complementable(2);
        Layout product = exact(() -> block.logicalProduct(grid));
        assertArrayEquals(sums(offsets(block), evaluated(product.slice("0"))), evaluated(product));
        assertEquals(
                block.size() * grid.size(),
                Arrays.stream(evaluated(product)).distinct().count());
    }

    @Property(seed = "13", tries = 100)
    void aTilerByModeDividesEachMode(@ForAll long seed) {
        RandomLayouts random = new RandomLayouts(seed);
        NestedLayout layout = NestedLayout.concatenate(random.any(2), random.any(1), NestedLayout.strided(2, 7));
        NestedLayout[] tiles = {random.complementable(1), random.complementable(1)};
        Tiler tiler = Tiler.byMode(tiles);
        assertGroupings(
                exact(() -> layout.mode(0).logicalDivide(tiles[0])),
                exact(() -> layout.mode(1).logicalDivide(tiles[1])),
                exact(() -> layout.logicalDivide(tiler)),
                exact(() -> layout.zippedDivide(tiler)),
                exact(() -> layout.tiledDivide(tiler)));
    }

    @Property(seed = "14", tries = 100)
    void aTilerByModeRepeatsEachMode(@ForAll long seed) {
        RandomLayouts random = new RandomLayouts(seed);
        NestedLayout layout = NestedLayout.concatenate(random.padded(1), random.padded(1), NestedLayout.strided(2, 7));
        NestedLayout[] grids = {random.any(2), random.any(1)};
        Tiler tiler = Tiler.byMode(grids);
        assertGroupings(
                exact(() -> layout.mode(0).logicalProduct(grids[0])),
                exact(() -> layout.mode(1).logicalProduct(grids[1])),
                exact(() -> layout.logicalProduct(tiler)),
                exact(() -> layout.zippedProduct(tiler)),
                exact(() -> layout.tiledProduct(tiler)));
    }

    @Property(seed = "15")
    void layoutsNearTheLimitOfLongComposeExactly(@ForAll long seed) {
        RandomLayouts random = new RandomLayouts(seed);
        long rows = 1L << (28 + random.below(4));
        long columns = (1L << 31) - random.below(2);
        NestedLayout inner = NestedLayout.of(IntTuple.tuple(rows, columns), IntTuple.tuple(1, rows));
        NestedLayout outer = NestedLayout.of(
                IntTuple.tuple(1L << random.below(20), 1L << random.below(40)),
                IntTuple.tuple(1L << random.below(38), 1L << random.below(18)));
        long index = random.below(outer.size());
        assertEquals(inner.offsetAt(outer.offsetAt(index)), Checks.elementAt(exact(() -> inner.compose(outer)), index));
    }

    /** The three groupings of two modes that became pairs, and a third mode {@code 2:7} that stayed. */
    private static void assertGroupings(Layout first, Layout second, Layout logical, Layout zipped, Layout tiled) {
        long masked = Integer.MIN_VALUE;
        long[] firsts =
                Arrays.stream(evaluated(first)).map(x -> x < 0 ? masked : x).toArray();
        long[] seconds =
                Arrays.stream(evaluated(second)).map(x -> x < 0 ? masked : x).toArray();
        long[] all = sums(sums(firsts, seconds), new long[] {0, 7});
        assertArrayEquals(Arrays.stream(all).map(x -> Math.max(x, -1)).toArray(), evaluated(logical));

        long[] a = first.shape().toArray();
        long[] b = second.shape().toArray();
        assertArrayEquals(
                new long[] {a[0] * a[1], b[0] * b[1], 2}, logical.shape().toArray());
        Layout regrouped = logical.reshape(a[0], a[1], b[0], b[1], 2).permute(0, 2, 1, 3, 4);
        assertSameView(regrouped.reshape(a[0] * b[0], -1), zipped);
        assertSameView(regrouped.reshape(a[0] * b[0], a[1], b[1], 2), tiled);
    }

    /** The closed form, or else the chain. */
    private Layout exact(Supplier<NestedLayout> operation) {
        try {
            NestedLayout closed = operation.get();
            closedForms++;
            return closed;
        } catch (NoClosedFormException e) {
            chains++;
            return e.chain();
        }
    }

    @AfterProperty
    void bothKindsOfAnswerWereMet() {
        assertTrue(closedForms + chains == 0 || Math.min(closedForms, chains) > 5, closedForms + " and " + chains);
    }

    private static void assertSameView(Layout expected, Layout actual) {
        assertEquals(expected.shape(), actual.shape());
        assertArrayEquals(evaluated(expected), evaluated(actual));
    }

    /** The table at each index, or -1 past its end. */
    private static long[] through(long[] table, long[] indices) {
        return Arrays.stream(indices)
                .map(index -> index < table.length ? table[(int) index] : -1)
                .toArray();
    }

    private static long[] indices(long count) {
        return LongStream.range(0, count).toArray();
    }

    private static long[] sorted(long[] values) {
        return Arrays.stream(values).sorted().toArray();
    }
}
