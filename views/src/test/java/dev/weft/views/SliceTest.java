package dev.weft.views;

import static dev.weft.views.Checks.assertElements;
import static dev.weft.views.Checks.assertOutside;
import static dev.weft.views.Checks.assertRefused;
import static dev.weft.views.Checks.dense;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SliceTest {
    private static final Slice[] ITEMS = {
        Slice.from(1), Slice.all().step(-2), Slice.newAxis(), Slice.ellipsis(), Slice.at(3)
    };

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                        | 0 1 2 3 4
            1:4                       | 1 2 3
            -2:                       | 3 4
            -9:9:2                    | 0 2 4
            ::-1                      | 4 3 2 1 0
            3:0:-2                    | 3 1
            3:-9:-1                   | 3 2 1 0
            3:1                       | ''
            -9::-1                    | ''
            -1                        | 4
            None:2:None               | 0 1
            3:99999999999999999999999 | 3 4
            ::-9223372036854775808    | 4
            """)
    void picksWhatPythonPicks(String text, String expected) {
        long[] elements = Arrays.stream(expected.split(" ", -1))
                .filter(word -> !word.isEmpty())
                .mapToLong(Long::parseLong)
                .toArray();
        assertElements(dense(5).slice(text), elements);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1:, ::-2, None, ..., 3",
                "1:,::-2,None,...,3,",
                " [ 1 : , : : -2 , none , ... , +3 ] \r\n",
                "1::,\t::-2,\u00a0np.newaxis, …, 3",
                "1:None, None:None:-2, newaxis, Ellipsis, -2"
            })
    void readsTextAsUsersTypeIt(String text) {
        Layout layout = dense(3, 4, 2, 5);
        assertEquals(layout.slice(ITEMS), layout.slice(text));
        assertEquals(Shape.of(2, 2, 1, 2), layout.slice(text).shape());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 2      | expected a comma at character 3, found "2"
            1.5      | expected a comma at character 2, found "."
            1:2:3:4  | expected a comma at character 6, found ":"
            1,,2     | expected an index, a range, None or ... at character 3, found ","
            x        | expected an index, a range, None or ... at character 1, found "x"
            -:       | expected a digit at character 2, found ":"
            [1       | expected a comma or ] at character 3, found the end
            [1][2]   | expected the end at character 4, found "["
            [0, 1]   | numbers in brackets are ambiguous: leave the brackets out for one index on each axis, or use take for a list of indices
            :, [0]   | character 4 starts a list of indices; use take for that
            ::0      | the step of a range is 0
            ..., ... | there is more than one ellipsis
            0, 0, 0  | 3 indices are too many for rank 2
            """)
    void namesTheFaultInText(String text, String cause) {
        assertRefused(
                "slice \"" + text + "\" of [4, 5]: " + cause, () -> dense(4, 5).slice(text));
    }

    @Test
    void readsNoMoreItemsThanCouldFit() {
        long[] ones = new long[64];
        Arrays.fill(ones, 1);
        String most = "0, None, ".repeat(64) + "...";
        assertEquals(Shape.of(ones), dense(ones).slice(most).shape());
        assertRefused(
                "slice \"" + most.substring(0, 119) + "... of " + Shape.of(ones)
                        + ": there are more items than fit the limit of rank 64",
                () -> dense(ones).slice(most + ", unread"));
    }

    @Test
    void refusesAnIndexOutsideItsAxis() {
        assertOutside(
                "slice \"0, 7\" of [4, 5]: index 7 is outside axis 1 of extent 5",
                () -> dense(4, 5).slice("0, 7"));
        assertOutside("slice [-5] of [4]: index -5 is outside axis 0 of extent 4", () -> dense(4).slice(Slice.at(-5)));
    }

    @Test
    void takesTheExtremeLongsAsNumbers() {
        assertElements(dense(3).slice(Slice.range(Long.MIN_VALUE, Long.MAX_VALUE)), 0, 1, 2);
        assertElements(dense(3).slice(Slice.until(Long.MIN_VALUE)));
        assertElements(dense(3).slice(Slice.all().step(Long.MIN_VALUE)), 2);
    }

    @Test
    void itemsAreValuesThatPrintAsInNumPy() {
        assertEquals("[1:, ::-2, None, ..., 3]", Arrays.toString(ITEMS));
        assertEquals(Slice.range(1, 2), Slice.range(1, 2).step(1));
        assertEquals(Slice.range(1, 2).hashCode(), Slice.range(1, 2).step(1).hashCode());
        assertNotEquals(Slice.from(1), Slice.at(1));
        assertRefused(
                "only a range takes a step, and 1 is not one", () -> Slice.at(1).step(2));
    }
}
