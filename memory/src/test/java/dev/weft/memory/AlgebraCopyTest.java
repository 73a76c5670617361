package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.algebra.NestedLayout;
import dev.weft.views.algebra.NoClosedFormException;
import dev.weft.views.algebra.Tiler;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The algebra's layouts are planned as the views that say the same. */
class AlgebraCopyTest {
    private final Tensor matrix = Tensor.wrap(IntStream.range(0, 96 * 128).toArray(), 96, 128);
    private final NestedLayout whole = NestedLayout.of(matrix.shape());
    private final Tiler blocks = Tiler.tiles(8, 16);

    @Test
    void dividesPlanAsReshapesAndPermutations() {
        Tensor split = matrix.reshape(12, 8, 8, 16);
        assertSamePlan(
                split.permute(1, 0, 3, 2).reshape(96, 128),
                whole.logicalDivide(blocks).applyTo(matrix));
        assertSamePlan(
                split.permute(1, 3, 0, 2).reshape(128, 96),
                whole.zippedDivide(blocks).applyTo(matrix));
        assertSamePlan(
                split.permute(1, 3, 0, 2).reshape(128, 12, 8),
                whole.tiledDivide(blocks).applyTo(matrix));
    }

    @Test
    void aTilePlansAsASlice() {
        assertSamePlan(
                matrix.slice("16:24, 48:64"),
                whole.zippedDivide(blocks).tileAt(19).applyTo(matrix));
    }

    @Test
    void aDivideOfAViewFoldsIntoIt() {
        Tensor view = matrix.transpose().flip(0);
        NestedLayout tiles = NestedLayout.of(view.shape()).zippedDivide(blocks).flatten();
        assertSamePlan(view.reshape(16, 8, 6, 16).permute(1, 3, 0, 2), tiles.applyTo(view));
    }

    @Test
    void raggedTilesPlanAsTheTilesStep() {
        NoClosedFormException e =
                assertThrows(NoClosedFormException.class, () -> whole.tiledDivide(Tiler.tiles(10, 20)));
        assertSamePlan(
                matrix.tiles(10, 20).permute(2, 3, 0, 1).reshape(200, 10, 7),
                matrix.reshape(-1).view(e.chain()));
    }

    @Test
    void aSwizzleOfALayoutMovesVectors() {
        Layout swizzle = Layout.swizzled(Shape.of(whole.cosize()), 3, 3, 3);
        Tensor stored = matrix.reshape(-1).view(swizzle);
        for (NestedLayout layout : List.of(whole, NestedLayout.parse("((8,12),(16,8)):((128,1024),(8,1))"))) {
            Tensor view = stored.view(layout);
            Tensor dense =
                    Tensor.wrap(new int[(int) layout.size()], layout.shape().toArray());
            TestSettings.at(256).run(() -> {
                for (String plan : List.of(PlainCopy.check(view, dense), PlainCopy.check(dense, view))) {
                    assertTrue(plan.contains("vector "), plan);
                }
            });
            int[] expected = IntStream.range(0, (int) layout.size())
                    .map(index -> (int) layout.offsetAt(index))
                    .map(offset -> offset ^ ((offset >> 3) & 0b111_000))
                    .toArray();
            assertArrayEquals(expected, dense.toIntArray());
        }
    }

    @Test
    void theLastWriteWinsWhereModesOverlap() {
        int[] target = new int[4];
        Tensor values = Tensor.wrap(new int[] {1, 2, 3, 4, 5, 6}, 3, 2);
        values.copyTo(Tensor.wrap(target).view(NestedLayout.parse("(3,2):(1,1)")));
        assertArrayEquals(new int[] {1, 3, 5, 6}, target);
        values.copyTo(Tensor.wrap(target).view(NestedLayout.parse("(3,2):(0,2)")));
        assertArrayEquals(new int[] {5, 3, 6, 6}, target);
    }

    private static void assertSamePlan(Tensor stepwise, Tensor algebraic) {
        assertArrayEquals(stepwise.toIntArray(), algebraic.toIntArray());
        Tensor dense = Tensor.wrap(stepwise.toIntArray(), stepwise.shape().toArray());
        assertEquals(
                CopyPlan.of(stepwise, dense).toString(),
                CopyPlan.of(algebraic, dense).toString());
        assertEquals(
                CopyPlan.of(dense, stepwise).toString(),
                CopyPlan.of(dense, algebraic).toString());
    }
}
