package dev.weft.views;

import static dev.weft.views.Checks.assertElements;
import static dev.weft.views.Checks.assertOutside;
import static dev.weft.views.Checks.assertRefused;
import static dev.weft.views.Checks.dense;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** The steps that name one axis, and stand for a general step over all. */
class AxisStepsTest {
    private final Layout block = dense(2, 3, 4);

    @Test
    void eachIsItsGeneralStep() {
        assertEquals(block.slice(":, -1"), block.select(-2, -1));
        assertEquals(block.slice(":, :, 1:4"), block.narrow(2, 1, 3));
        assertEquals(block.slice("2:"), block.narrow(0, 2, 0));
        assertEquals(block.permute(0, 2, 1), block.swapAxes(-1, 1));
        assertEquals(block.permute(0, 1, 2), block.swapAxes(-1, 2));
        assertEquals(block.windows(2, 2, 2, 1), block.windows(2, 2, 2));
        long[][] widths = {{0, 0}, {1, 2}, {0, 0}};
        assertEquals(block.pad(widths, 7), block.pad(-2, 1, 2, 7));
        assertEquals(block.pad(widths, PadMode.WRAP), block.pad(1, 1, 2, PadMode.WRAP));
    }

    @Test
    void theAxisOfAnUnsqueezeIsOneOfTheResult() {
        assertEquals(Shape.of(1, 2, 3, 4), block.unsqueeze(-4).shape());
        assertEquals(Shape.of(2, 1, 3, 4), block.unsqueeze(1).shape());
        assertEquals(Shape.of(2, 3, 4, 1), block.unsqueeze(-1).shape());
        assertEquals(Shape.of(1), dense().unsqueeze(0).shape());
        assertElements(dense(2, 2).transpose().unsqueeze(1), 0, 2, 1, 3);
    }

    @Test
    void aNarrowIsNeverClamped() {
        assertOutside(
                "narrow -1, 2, 3 of [2, 3, 4]: a length of 3 from index 2 is outside axis 2 of extent 4",
                () -> block.narrow(-1, 2, 3));
        assertOutside(
                "narrow 0, -1, 1 of [2, 3, 4]: a length of 1 from index -1 is outside axis 0 of extent 2",
                () -> block.narrow(0, -1, 1));
        assertOutside(
                "narrow 0, 1, -1 of [2, 3, 4]: a length of -1 from index 1 is outside axis 0 of extent 2",
                () -> block.narrow(0, 1, -1));
        assertOutside(
                "narrow 0, 1, 9223372036854775807 of [2]: a length of 9223372036854775807 from index 1 is outside axis"
                        + " 0 of extent 2",
                () -> dense(2).narrow(0, 1, Long.MAX_VALUE));
    }

    @Test
    void misfitsNameTheStep() {
        assertOutside("select 1, 3 of [2, 3, 4]: index 3 is outside axis 1 of extent 3", () -> block.select(1, 3));
        assertRefused("swapAxes 0, 3 of [2, 3, 4]: axis 3 is outside rank 3", () -> block.swapAxes(0, 3));
        assertRefused("unsqueeze 4 of [2, 3, 4]: axis 4 is outside rank 4", () -> block.unsqueeze(4));
        assertRefused(
                "pad 1, -1, 0, 0 of [2, 3, 4]: axis 1 needs two widths of 0 or more, not [-1, 0]",
                () -> block.pad(1, -1, 0, 0));
    }
}
