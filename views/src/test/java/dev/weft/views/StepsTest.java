package dev.weft.views;

import static dev.weft.views.Checks.assertElements;
import static dev.weft.views.Checks.assertOutside;
import static dev.weft.views.Checks.assertRefused;
import static dev.weft.views.Checks.dense;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class StepsTest {
    private static final long[][] WIDTHS = {{0, 0}, {2, 1}};

    private final Layout grid = dense(2, 3);

    @Test
    void eachStepMapsAsInNumPy() {
        assertElements(grid.permute(-1, 0), 0, 3, 1, 4, 2, 5);
        assertElements(grid.transpose().reshape(2, -1).slice("1"), 4, 2, 5);
        assertElements(grid.slice(":, :1").broadcast(2, 2), 0, 0, 3, 3);
        assertElements(grid.flip(1), 2, 1, 0, 5, 4, 3);
        assertElements(grid.roll(-1, -4), 1, 2, 0, 4, 5, 3);
        assertElements(grid.diagonal(1, 0, 1), 1, 5);
        assertElements(grid.diagonal(Long.MIN_VALUE, 0, 1));
        assertElements(grid.take(1, -1, 0, 0), 2, 0, 0, 5, 3, 3);
        assertElements(grid.tiles(2, 2), 0, 1, 3, 4, 2, -1, 5, -1);
        assertElements(dense(7).windows(0, 2, 3, 2), 0, 2, 3, 5);
        assertElements(Layout.columnMajor(Shape.of(2, 3)), 0, 2, 4, 1, 3, 5);
        assertElements(Layout.strided(Shape.of(2, 2), new long[] {-3, 0}, 4), 4, 4, 1, 1);
    }

    @Test
    void padsWiderThanTheAxis() {
        long[][] widths = {{4, 1}};
        assertElements(dense(3).pad(widths, PadMode.CONSTANT), -1, -1, -1, -1, 0, 1, 2, -1);
        assertElements(dense(3).pad(widths, PadMode.EDGE), 0, 0, 0, 0, 0, 1, 2, 2);
        assertElements(dense(3).pad(widths, PadMode.REFLECT), 0, 1, 2, 1, 0, 1, 2, 1);
        assertElements(dense(3).pad(widths, PadMode.SYMMETRIC), 2, 2, 1, 0, 0, 1, 2, 2);
        assertElements(dense(3).pad(widths, PadMode.WRAP), 2, 0, 1, 2, 0, 1, 2, 0);
    }

    @Test
    void squeezesAndSplits() {
        assertEquals(Shape.of(3), dense(1, 3, 1).squeeze().shape());
        assertEquals(Shape.of(1, 3), dense(1, 3, 1).squeeze(-1).shape());
        assertEquals(List.of(grid.slice(":1"), grid.slice("1:")), grid.split(0, 2));
        assertEquals(List.of(grid.slice(":, :-1"), grid.slice(":, -1:"), grid.slice(":, 9:")), grid.splitAt(1, -1, 9));
    }

    @Test
    void aRefusalNamesTheStepTheShapeAndTheValue() {
        assertRefused("permute [0] of [2, 3]: rank 2 needs as many axes, not 1", () -> grid.permute(0));
        assertRefused("permute [1, -1] of [2, 3]: axis 1 is named twice", () -> grid.permute(1, -1));
        assertRefused("reshape [4] of [2, 3]: the size would change from 6 to 4", () -> grid.reshape(4));
        assertRefused("reshape [4, -1] of [2, 3]: size 6 is no multiple of 4", () -> grid.reshape(4, -1));
        assertRefused("reshape [-1, -1] of [2, 3]: only one extent may be -1", () -> grid.reshape(-1, -1));
        assertRefused("reshape [0, -1] of [0]: -1 is ambiguous beside an extent of 0", () -> dense(0).reshape(0, -1));
        assertRefused("squeeze [0] of [2, 3]: axis 0 has extent 2, not 1", () -> grid.squeeze(0));
        assertRefused("broadcast [3] of [2, 3]: the rank would fall from 2 to 1", () -> grid.broadcast(3));
        assertRefused("broadcast [4, 3] of [2, 3]: axis 0 has extent 2, neither 1 nor 4", () -> grid.broadcast(4, 3));
        assertRefused("flip [2] of [2, 3]: axis 2 is outside rank 2", () -> grid.flip(2));
        assertRefused("roll -3, 1 of [2, 3]: axis -3 is outside rank 2", () -> grid.roll(-3, 1));
        assertRefused("diagonal 0, 1, 1 of [2, 3]: axis 1 is named twice", () -> grid.diagonal(0, 1, 1));
        assertOutside("take 1, [0, 3] of [2, 3]: index 3 is outside axis 1 of extent 3", () -> grid.take(1, 0, 3));
        assertRefused("tiles [2] of [2, 3]: rank 2 needs as many tile sizes, not 1", () -> grid.tiles(2));
        assertRefused("tiles [2, 0] of [2, 3]: the tile size 0 is not positive", () -> grid.tiles(2, 0));
        assertRefused("split 1, 2 of [2, 3]: extent 3 does not divide into 2 sections", () -> grid.split(1, 2));
        assertRefused(
                "windows 1, 2, 1, 3 of [2, 3]: a window of size 2 and dilation 3 is longer than axis 1 of extent 3",
                () -> grid.windows(1, 2, 1, 3));
        assertRefused(
                "windows 1, 2, 0, 1 of [2, 3]: the size, the step and the dilation must be positive",
                () -> grid.windows(1, 2, 0, 1));
    }

    @Test
    void refusesPadsThatDoNotFit() {
        assertRefused(
                "pad [[0, 0], [2, 1]], 0 of [3]: rank 1 needs as many pairs of widths, not 2",
                () -> dense(3).pad(WIDTHS, 0));
        assertRefused(
                "pad [[-1, 0]], 0 of [3]: axis 0 needs two widths of 0 or more, not [-1, 0]",
                () -> dense(3).pad(new long[][] {{-1, 0}}, 0));
        assertRefused(
                "pad [[0, 0], [2, 1]], EDGE of [2, 0]: axis 1 is empty, so only a constant can extend it",
                () -> dense(2, 0).pad(WIDTHS, PadMode.EDGE));
        assertThrows(
                IllegalArgumentException.class, () -> dense(3).pad(new long[][] {{Long.MAX_VALUE, Long.MAX_VALUE}}, 0));
    }

    @Test
    void refusesStridesThatLeaveTheSource() {
        assertRefused(
                "strided([3], [-1], 1): it reaches element -1, before the start of its source",
                () -> Layout.strided(Shape.of(3), new long[] {-1}, 1));
        assertRefused(
                "strided([3], [4611686018427387904], 0): it reaches past the limit of 2^63 - 1 elements",
                () -> Layout.strided(Shape.of(3), new long[] {1L << 62}, 0));
        assertRefused(
                "strided([3], [], 0): rank 1 needs as many strides, not 0",
                () -> Layout.strided(Shape.of(3), new long[0], 0));
    }

    @Test
    void aRefusalStaysShort() {
        String message = assertThrows(IllegalArgumentException.class, () -> grid.take(5, new long[1_000_000]))
                .getMessage();
        assertTrue(message.length() < 200, message);
    }

    @Test
    void stepsAreValues() {
        assertEquals(samples(), samples());
        assertEquals(samples().hashCode(), samples().hashCode());
        assertEquals(samples().size(), new HashSet<>(samples()).size());
        assertEquals(grid.pad(WIDTHS, 1), grid.pad(WIDTHS, 1L));
        assertEquals(grid.roll(1, 1), grid.roll(-1, -2));
    }

    @Test
    void keepsNoArrayOfTheCaller() {
        long[] numbers = {2, 0, 1};
        Layout taken = dense(3).take(0, numbers);
        Layout strided = Layout.strided(Shape.of(2, 1, 1), numbers, 0);
        numbers[0] = 1;
        assertElements(taken, 2, 0, 1);
        assertElements(strided, 0, 2);
    }

    @Test
    void stepsPrintAsTheirCalls() {
        assertEquals(
                """
                slice(0:2, 2::-2)
                slice(None, 1, 0:3)
                permute([1, 0])
                permute([0, 1])
                reshape([3, 2])
                broadcast([2, 2, 3])
                flip([0])
                flip([0, 1])
                roll(1, 2)
                diagonal(1, 0, 1)
                take(1, [2, 0, 1])
                take(1, [2, 1, 0])
                pad([[0, 0], [2, 1]], 1)
                pad([[0, 0], [2, 1]], 1.5)
                pad([[0, 0], [2, 1]], wrap)
                tiles([2, 2], 0)
                windows(1, 2, 1, 1)
                strided([2], [3], 0)
                strided([2], [3], 1)
                """.lines().toList(),
                samples().stream()
                        .map(chain -> ((Chain) chain).layers().getLast().toString())
                        .toList());
    }

    private List<Layout> samples() {
        return List.of(
                grid.slice(":, ::-2"),
                grid.slice("1, None"),
                grid.transpose(),
                grid.permute(0, 1),
                grid.reshape(3, 2),
                grid.broadcast(2, 2, 3),
                grid.flip(0),
                grid.flip(),
                grid.roll(1, -1),
                grid.diagonal(1, 0, 1),
                grid.take(1, 2, 0, 1),
                grid.take(1, 2, 1, 0),
                grid.pad(WIDTHS, 1),
                grid.pad(WIDTHS, 1.5),
                grid.pad(WIDTHS, PadMode.WRAP),
                grid.tiles(2, 2),
                grid.windows(1, 2),
                dense(6).view(Layout.strided(Shape.of(2), new long[] {3}, 0)),
                dense(6).view(Layout.strided(Shape.of(2), new long[] {3}, 1)));
    }
}
