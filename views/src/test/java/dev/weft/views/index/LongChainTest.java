package dev.weft.views.index;

import static dev.weft.views.Checks.dense;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.weft.views.Checks;
import dev.weft.views.Layout;
import dev.weft.views.PadMode;
import dev.weft.views.Shape;
import dev.weft.views.Slice;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A loop that adds a step and reads on each turn does work in proportion to its turns. */
class LongChainTest {
    private static final int MOST_STAGES = 3 * DeepStages.DEEP;

    /** A turn on a matrix with even extents, which keeps its size. Those from {@code RESHAPE} on mix its axes. */
    enum Turn {
        ROLL((t, _) -> t.roll(0, 1)),
        ROLL_BOTH((t, k) -> t.roll(0, k).roll(1, -3)),
        FLIP((t, _) -> t.roll(1, 1).flip().roll(0, 2).flip(1)),
        TRANSPOSE((t, k) -> t.roll(0, k).transpose()),
        SHIFT((t, k) -> k % 100 > 0 ? t.roll(1, 1) : t.pad(1, 1, 0, k).slice(":, :-1")),
        PAD_AND_CROP((t, k) -> t.pad(new long[][] {{1, 1}, {2, 2}}, k).slice("1:-1, 2:-2")),
        PAD_AND_MOVE((t, k) -> t.pad(new long[][] {{1, 1}, {1, 1}}, 7).slice(k % 2 == 0 ? "2:, :-2" : ":-2, 2:")),
        REFLECT((t, _) -> t.pad(0, 2, 0, PadMode.REFLECT).slice(":-2")),
        EDGE((t, _) -> t.pad(1, 0, 1, PadMode.EDGE).slice(":, 1:")),
        TAKE((t, k) -> t.take(0, shuffled(t.shape().extent(0), k)).roll(1, 1)),
        TILES((t, _) -> t.tiles(2, 2).roll(0, 1).permute(0, 2, 1, 3).reshape(t.shape())),
        WINDOWS((t, _) -> t.pad(1, 0, 2, PadMode.WRAP).windows(1, 3).select(-1, 2)),
        BROADCAST((t, _) -> t.repeat("h w -> h w 2").roll(0, 1).select(2, 1)),
        FLAT_ROLL((t, k) -> t.reshape(-1).roll(0, k).reshape(t.shape())),
        SWIZZLE((t, _) -> t.reshape(-1).view(Layout.swizzled(t.shape(), 2, 0, 2))),
        RESHAPE((t, _) -> t.transpose().reshape(t.shape())),
        PATTERN((t, _) -> t.roll(0, 1).rearrange("(h p) w -> (p h) w", Map.of("p", 2))),
        TWO_FILLS((t, k) -> t.roll(k % 2, 3).pad(k % 2, 1, 0, k % 5).slice(k % 2 == 0 ? ":-1" : ":, :-1")),
        MIXTURE((t, k) -> Turn.values()[new SplittableRandom(k).nextInt(Turn.values().length - 1)].step.apply(t, k));

        @SuppressWarnings("ImmutableEnumChecker")
        final BiFunction<Layout, Integer, Layout> step;

        Turn(BiFunction<Layout, Integer, Layout> step) {
            this.step = step;
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSmallViewKeepsFewStages(Turn turn) {
        assertShallow(turn, dense(6, 8), 1000, MOST_STAGES);
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"RESHAPE", "PATTERN", "TWO_FILLS", "MIXTURE"})
    void aHugeViewKeepsFewStagesIfItsAxesStayApart(Turn turn) {
        assertShallow(turn, dense(turn == Turn.TAKE ? 1200 : 6L << 20, 10L << 20), 300, MOST_STAGES);
    }

    private static void assertShallow(Turn turn, Layout start, int turns, int mostStages) {
        Layout chain = start;
        for (int k = 0; k < turns; k++) {
            chain = turn.step.apply(chain, k);
            int stages = IndexMap.of(chain).stages().size();
            assertTrue(stages <= mostStages, stages + " stages in turn " + k);
            if (k % 97 == 0) {
                assertAgrees(chain, IndexMap.of(chain));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"RESHAPE", "PATTERN", "TWO_FILLS", "MIXTURE"})
    void copiesOfALargeViewEarnItATable(Turn turn) {
        Layout chain = dense(24, 50);
        for (int k = 0; k < 300; k++) {
            chain = turn.step.apply(chain, k);
            IndexMap map = IndexMap.of(chain);
            new Evaluator(map).evaluate(0, 24 * 50);
            assertTrue(map.stages().size() <= MOST_STAGES, "turn " + k);
        }
        assertAgrees(chain, IndexMap.of(chain));
    }

    @Test
    void aFewReadsOfALargeViewMakeNoTable() {
        Layout chain = dense(600, 1000);
        long before = allocated();
        for (int k = 0; k < 200; k++) {
            chain = Turn.RESHAPE.step.apply(chain, k);
            IndexMap.of(chain).elementAt(k);
        }
        assertTrue(allocated() - before < 600 * 1000 * Long.BYTES);
    }

    @Test
    void aLongIndexListIsNotComposedAgainByLaterSteps() {
        Layout chain = dense(200_000).slice("::2").take(0, shuffled(100_000, 1));
        long before = allocated();
        for (int k = 0; k < 200; k++) {
            chain = chain.roll(0, 1);
            IndexMap.of(chain).elementAt(k);
        }
        assertTrue(allocated() - before < 4 * 100_000 * Long.BYTES);
        assertAgrees(chain, IndexMap.of(chain));
    }

    @Test
    void rollsStayAFewBoxes() {
        Layout chain = dense(5000, 5000);
        for (int k = 0; k < 500; k++) {
            chain = chain.roll(k % 2, k);
        }
        assertNotNull(Box.cover(IndexMap.of(chain), IndexMap.of(dense(5000, 5000)), 256));
    }

    /** Every layer that is simplified allocates, so the bytes count the layers visited. */
    @ParameterizedTest
    @EnumSource(names = {"ROLL", "RESHAPE"})
    void theLastOfManyTurnsCostNoMoreThanTheFirst(Turn turn) {
        Layout chain = dense(6, 10);
        long[] costs = new long[100];
        for (int k = 0; k < 100_000; k++) {
            long before = allocated();
            chain = turn.step.apply(chain, k);
            IndexMap.of(chain).elementAt(0);
            costs[k / 1000] += allocated() - before;
        }
        assertTrue(costs[99] < 2 * costs[1], costs[99] + " bytes against " + costs[1]);
        assertEquals(Checks.elementAt(chain, 7), IndexMap.of(chain).elementAt(7));
    }

    @Test
    void viewsThatWereBuiltFirstMayBeReadInAnyOrder() {
        long[] costs = new long[2];
        for (int round = 0; round < costs.length; round++) {
            List<Layout> views = new ArrayList<>(List.of(dense(64)));
            while (views.size() < 1000 << (2 * round)) {
                views.add(views.getLast().roll(0, 1));
            }
            long before = allocated();
            for (int k = views.size() - 1; k >= 0; k--) {
                assertEquals(Math.floorMod(-k, 64), IndexMap.of(views.get(k)).elementAt(0));
            }
            costs[round] = allocated() - before;
        }
        assertTrue(costs[1] < 6 * costs[0], costs[1] + " bytes against " + costs[0]);
    }

    @Test
    void stagesThatNeverFoldAreBuiltInLinearWork() {
        long[] costs = new long[2];
        for (int round = 0; round < costs.length; round++) {
            Layout chain = dense(6 << 10, 10 << 10);
            for (int k = 0; k < 5000 << (2 * round); k++) {
                chain = Turn.RESHAPE.step.apply(chain, k);
            }
            long before = allocated();
            IndexMap map = IndexMap.of(chain);
            costs[round] = allocated() - before;
            assertEquals(Checks.elementAt(chain, 12345), map.elementAt(12345));
        }
        assertTrue(costs[1] < 6 * costs[0], costs[1] + " bytes against " + costs[0]);
    }

    @Test
    void aLongChainDoesNotKeepTheMapsOfTheViewsBeforeIt() {
        Layout chain = dense(64);
        WeakReference<IndexMap> early = null;
        for (int k = 0; k < 200; k++) {
            chain = chain.roll(0, 1).flip().roll(0, 2);
            IndexMap map = IndexMap.of(chain);
            early = k == 100 ? new WeakReference<>(map) : early;
        }
        System.gc();
        assertNull(early.get());
        assertAgrees(chain, IndexMap.of(chain));
    }

    @Test
    void threadsAgreeOnTheMapOfALongChain() {
        List<Layout> views = new ArrayList<>(List.of(dense(24, 50)));
        for (int k = 0; k < 500; k++) {
            views.add(Turn.MIXTURE.step.apply(views.getLast(), k));
        }
        List<IndexMap> maps = IntStream.range(0, 4 * views.size())
                .parallel()
                .mapToObj(k -> IndexMap.of(views.get(k % views.size())))
                .toList();
        for (int k = 0; k < maps.size(); k++) {
            assertTrue(IndexMap.of(views.get(k % views.size())).isSameAs(maps.get(k)));
        }
    }

    @Test
    void theAnswersOfAUsersLayoutAreNeverRemembered() {
        record Paged(Shape shape, List<Long> pages) implements Layout {
            @Override
            public Shape sourceShape() {
                return shape;
            }

            @Override
            public void toSource(long[] position, long[] source) {
                source[0] = pages.get((int) position[0]);
                source[1] = position[1];
            }
        }
        List<Long> pages = new ArrayList<>(List.of(0L, 1L, 2L, 3L, 4L, 5L));
        Layout chain = dense(6, 8).view(new Paged(Shape.of(6, 8), pages));
        for (int k = 0; k < 200; k++) {
            chain = Turn.PATTERN.step.apply(chain, k);
            assertTrue(IndexMap.of(chain).stages().size() <= MOST_STAGES);
        }
        pages.replaceAll(page -> 5 - page);
        assertAgrees(chain, IndexMap.of(chain));
    }

    @Property(tries = 5000, seed = "5")
    void foldedStagesAgree(@ForAll long seed) {
        Layout chain = new RandomChains(seed, false).next(10);
        IndexMap map = IndexMap.of(chain);
        List<Stage> stages = Simplifier.joined(AxisFolder.fold(map.stages().reversed()));
        if (map.base() != 0) {
            stages.addFirst(Strided.of(map.base(), new long[] {map.span()}, new long[] {1}));
        }
        assertAgrees(
                chain,
                IndexMap.of(
                        chain.shape(), stages, List.of(), chain.sourceShape().size(), map.aliasing()));
    }

    @Property(tries = 400, seed = "6")
    void longRandomChainsAgree(@ForAll long seed) {
        Layout chain = new RandomChains(seed, seed % 4 == 0).next(120);
        assertAgrees(chain, IndexMap.of(chain));
    }

    /** Each axis has its own history, and so its own long list of ranges. */
    @Property(tries = 300, seed = "7")
    void longChainsAlongAxesAgree(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Layout chain = dense(random.longs(3, 2, 40).toArray());
        for (int k = 0; k < 80; k++) {
            int axis = random.nextInt(3);
            long extent = chain.shape().extent(axis);
            chain = switch (random.nextInt(7)) {
                case 0, 1 -> chain.roll(axis, random.nextLong(extent));
                case 2 -> chain.flip(axis).swapAxes(axis, random.nextInt(3));
                case 3 -> chain.take(axis, shuffled(extent, random.nextInt()));
                case 4 -> chain.pad(axis, 1, 1, seed % 2 == 0 ? 3 : k).narrow(axis, random.nextLong(3), extent);
                case 5 ->
                    chain.pad(axis, 3, 3, List.of(PadMode.values()).get(random.nextInt(5)))
                            .narrow(axis, random.nextLong(7), extent);
                default ->
                    chain.pad(0, 0, chain.shape().extent(0), PadMode.WRAP)
                            .slice(Slice.from(1).step(2));
            };
        }
        assertAgrees(chain, IndexMap.of(chain));
    }

    /** Compares reads, runs and boxes with the plain evaluation: at every index of a small view, or at some. */
    private static void assertAgrees(Layout chain, IndexMap map) {
        long size = chain.shape().size();
        LongStream indices = size <= 64 ? LongStream.range(0, size) : new SplittableRandom(size).longs(64, 0, size);
        for (long index : indices.toArray()) {
            long element = Checks.elementAt(chain, index);
            assertEquals(element, map.elementAt(index));
            if (element == AxisMap.MASKED) {
                assertEquals(chain.fillAt(Checks.position(chain.shape(), index)), map.fillAt(index));
            } else {
                assertTrue(element >= map.base() && element < map.base() + map.span());
            }
        }
        if (size <= 2000) {
            IndexMapTest.assertRunsAndBoxesAgree(map);
        }
    }

    private static long[] shuffled(long extent, int seed) {
        long[] indices = LongStream.range(0, extent).toArray();
        SplittableRandom random = new SplittableRandom(seed);
        for (int k = 1; k < indices.length; k++) {
            int other = random.nextInt(k + 1);
            indices[k] = indices[other];
            indices[other] = k;
        }
        return indices;
    }

    private static long allocated() {
        return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
    }
}
