package dev.weft.views;

import static dev.weft.views.Checks.assertElements;
import static dev.weft.views.Checks.assertOutside;
import static dev.weft.views.Checks.assertRefused;
import static dev.weft.views.Checks.dense;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.weft.views.UserLayouts.Sheared;
import dev.weft.views.UserLayouts.Shifted;
import dev.weft.views.UserLayouts.Triangle;
import dev.weft.views.UserLayouts.Wrapped;
import dev.weft.views.index.Evaluator;
import dev.weft.views.index.IndexMap;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChainTest {
    private static final Shape SQUARE = Shape.of(2, 2);

    @Test
    void checksThatItsLayersFit() {
        assertRefused(
                "layout Sheared[shape=[2, 2]] needs a source of shape [2, 2], not [4]",
                () -> Chain.of(dense(4), new Sheared(SQUARE)));
        Layout strided = Layout.strided(Shape.of(2), new long[] {3}, 0);
        assertElements(Chain.of(dense(9).flip(), strided), 8, 5);
        assertRefused(
                "layout strided([2], [3], 0) needs a source of shape [4], not [3]", () -> Chain.of(dense(3), strided));
    }

    @Test
    void flattensChainsOfChains() {
        Layout first = dense(2, 2);
        Layout second = new Sheared(SQUARE);
        Layout third = new Triangle(SQUARE);
        Chain left = Chain.of(Chain.of(first, second), third);
        Chain right = Chain.of(first, Chain.of(second, third));
        assertEquals(List.of(first, second, third), right.layers());
        assertEquals(left, right);
        assertEquals(left.hashCode(), right.hashCode());
        assertEquals(Shape.of(4), left.sourceShape());
        assertElements(left, 0, -1, 3, 2);
        assertEquals("[4].reshape([2, 2]).flip([0])", first.flip(0).toString());
    }

    @Test
    void hasNoLimitOnItsLength() {
        Layout chain = longChain();
        assertElements(chain, 2, 1, 0);
        assertEquals(longChain(), chain);
        assertEquals(longChain().hashCode(), chain.hashCode());
        assertEquals(100_003, Chain.of(dense(3), chain).layers().size());
        assertTrue(chain.toString().endsWith("flip([0])"));
        assertEquals(2, IndexMap.of(chain).elementAt(0));
        assertEquals(2, new Evaluator(IndexMap.of(chain)).evaluate(0, 3).start(0));
    }

    /** A roll and a flip undo themselves when done twice. */
    private static Layout longChain() {
        Layout chain = dense(3);
        for (int k = 0; k < 50_000; k++) {
            chain = chain.roll(0, 1).flip();
        }
        return chain.flip();
    }

    @Test
    void takesTheFillOfTheOutermostLayerThatMasks() {
        Layout chain = dense(1, 1).pad(new long[][] {{0, 1}, {0, 0}}, 7).pad(new long[][] {{0, 0}, {0, 1}}, 0.5);
        assertElements(chain, 0, -1, -1, -1);
        assertEquals(7L, chain.fillAt(new long[] {1, 0}));
        assertEquals(0.5, chain.fillAt(new long[] {1, 1}));
        assertEquals(-1L, chain.view(new Triangle(SQUARE)).fillAt(new long[] {0, 1}));
        assertFalse(chain.isInBounds(new long[] {0, 2}));
        assertFalse(chain.toSourceChecked(new long[] {-1, 0}, new long[1]));
    }

    @Test
    void aUsersLayoutMayCallAChainOfItsOwn() {
        Layout nested = new Wrapped(Layout.identity(SQUARE).transpose().flip(0));
        Layout twice = new Wrapped(nested.view(nested).transpose());
        assertElements(dense(2, 2).view(nested), 1, 3, 0, 2);
        assertElements(dense(2, 2).view(twice).flip(1), 1, 3, 0, 2);
    }

    @Test
    void catchesALayoutThatPointsOutside() {
        Layout chain = dense(9).slice("3:6").view(new Shifted(Shape.of(3), 1));
        String message = "layout Shifted[shape=[3], shift=1] maps [2] to [3], outside its source [3]";
        assertOutside(message, () -> Checks.elementAt(chain, 2));
        assertOutside(message, () -> IndexMap.of(chain).elementAt(2));
        assertOutside(message, () -> new Evaluator(IndexMap.of(chain)).evaluate(0, 3));
        assertEquals(5, Checks.elementAt(chain, 1));
        assertThrows(
                IndexOutOfBoundsException.class,
                () -> IndexMap.of(new Shifted(Shape.of(3), -1)).elementAt(0));
    }

    @Test
    void allocatesNothingToMapAPosition() {
        Layout chain = dense(4, 6)
                .slice("::-1")
                .pad(new long[][] {{1, 1}, {0, 0}}, 1000)
                .view(new Wrapped(Layout.identity(Shape.of(6, 6)).transpose()))
                .roll(0, 2)
                .take(1, 5, 1, 2, 0)
                .tiles(4, 3)
                .diagonal(0, 0, 1)
                .windows(0, 2)
                .reshape(-1)
                .flip()
                .broadcast(2, 36);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] position = new long[2];
        long[] source = new long[1];
        int calls = 1000;
        long allocated = 0;
        // The first round makes this thread's spare arrays.
        for (int round = 0; round < 2; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int call = 0; call < calls; call++) {
                position[1] = call % 36;
                if (!chain.toSourceChecked(position, source)) {
                    chain.fillAt(position);
                }
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        // The JVM itself may allocate a little, as when it compiles.
        assertTrue(allocated < 4L * calls, allocated + " bytes");
    }
}
