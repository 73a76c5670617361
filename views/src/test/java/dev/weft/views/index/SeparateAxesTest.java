package dev.weft.views.index;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Layout;
import dev.weft.views.PadMode;
import dev.weft.views.Shape;
import java.util.List;
import org.junit.jupiter.api.Test;

class SeparateAxesTest {
    private static final long[][] RING = {{1, 1}, {2, 1}, {0, 0}};

    private final Layout image = Layout.rowMajor(Shape.of(6, 7, 3));

    /** Returns whether the layout has the form. */
    private static boolean check(Layout layout) {
        IndexMap map = IndexMap.of(layout);
        SeparateAxes axes = SeparateAxes.of(map, 4);
        long[] position = new long[map.shape().rank()];
        for (long index = 0; axes != null && index < map.shape().size(); index++) {
            RowMajor.position(map.shape(), index, position);
            long sum = 0;
            for (int axis = 0; axis < position.length; axis++) {
                sum += axes.terms().get(axis).table()[(int) position[axis]];
            }
            long element = map.elementAt(index);
            assertEquals(
                    element == AxisMap.MASKED ? List.of(map.fillAt(index)) : 4 * element,
                    sum < 0 ? List.of(axes.fill()) : sum,
                    layout::toString);
        }
        return axes != null;
    }

    @Test
    void theTermsOfRandomChainsAddUpToTheirElements() {
        for (int seed = 0; seed < 4000; seed++) {
            check(new RandomChains(seed, false).next(seed % 6));
        }
    }

    @Test
    void padsRollsAndListsHaveTheFormUnderAndOverStrides() {
        for (Layout layout : List.of(
                image.pad(RING, 5),
                image.slice("1:5, ::-2").pad(RING, PadMode.EDGE),
                image.pad(RING, PadMode.REFLECT).permute(2, 0, 1).slice("1, 1:, ::2"),
                image.pad(RING, 0).roll(1, 3).take(2, 2, 0, 1).transpose().pad(RING, PadMode.WRAP))) {
            assertTrue(check(layout), layout::toString);
        }
    }

    @Test
    void axesThatMixOrTwoFillsDoNot() {
        assertNull(SeparateAxes.of(IndexMap.of(image.pad(RING, 0).windows(0, 3)), 1));
        assertNull(SeparateAxes.of(IndexMap.of(image.pad(0, 1, 1, 1).pad(1, 1, 1, 2)), 1));
    }
}
