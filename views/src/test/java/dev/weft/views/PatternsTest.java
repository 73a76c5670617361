package dev.weft.views;

import static dev.weft.views.Checks.assertElements;
import static dev.weft.views.Checks.assertRefused;
import static dev.weft.views.Checks.dense;
import static dev.weft.views.Checks.elementAt;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the cases from einops leave out: messages, limits, caches and Java's types. */
class PatternsTest {
    private static final Layout MATRIX = dense(2, 3);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                  | expected an axis or -> at character 1, found the end
            a b                 | expected an axis or -> at character 4, found the end
            a, b -> b a         | expected an axis or -> at character 2, found ","
            a b → b a           | expected an axis or -> at character 5, found "→" (U+2192)
            a b -> b -> a       | expected an axis or the end at character 10, found "-"
            𐐀 b -> b 𐐀)         | expected an axis or the end at character 11, found ")"
            (a b -> b a         | expected an axis or ) at character 6, found "-"
            a b -> (b a         | expected an axis or ) at character 12, found the end
            a b -> (b (a))      | "(" at character 11 opens a group inside a group
            a .. -> a           | ".." at character 3 is no axis: an ellipsis is three dots that stand alone
            a... -> a           | "a..." at character 1 is no axis: an ellipsis is three dots that stand alone
            a 2b -> a           | "2b" at character 3 is no axis: a name starts with a letter and does not end with _
            a _ -> a            | "_" at character 3 is no axis: a name starts with a letter and does not end with _
            a b -> a b 0        | "0" at character 12 is no axis: an anonymous one has a size of at least 1
            a 3 -> 3 a          | "3" at character 3 is anonymous, so the right side cannot refer to it; name it and give its size
            a a -> a            | "a" at character 3 repeats the one at character 1
            ... -> ... ...      | "..." at character 12 repeats the one at character 8
            a (...) -> a ...    | "..." at character 4 is in a group, which only the right side allows
            a b -> a B          | "b" at character 3 is missing on the right side
            a ... -> a          | "..." at character 3 is missing on the right side
            a b -> a b ...      | "..." at character 12 is missing on the left side
            a b -> a b c        | "c" at character 12 is a new axis, which only repeat can add
            a b -> a b 2        | "2" at character 12 is a new axis, which only repeat can add
            a -> a              | the left side needs rank 1, not 2
            a b ... 1 -> a b ...| the left side needs rank 3 or more, not 2
            a () -> a           | "()" at character 3 does not fit axis 1 of extent 3: its size is 1
            a (b c) -> a b c    | "b" at character 4 and "c" at character 6 have no size, and only one in a group can be worked out
            """)
    void pointsAtThePlace(String pattern, String cause) {
        assertRefused("rearrange \"" + pattern + "\" of [2, 3]: " + cause, () -> MATRIX.rearrange(pattern));
    }

    @Test
    void namesTheSizeThatDoesNotFit() {
        String pattern = "a (b c) -> c b a";
        assertRefused(
                "rearrange \"a (b c) -> c b a\", {a=2, c=2} of [2, 3]: \"(b c)\" at character 3 does not fit axis 1 of"
                        + " extent 3, which is no multiple of 2",
                () -> MATRIX.rearrange(pattern, Map.of("c", 2, "a", 2)));
        assertCause("\"a\" at character 1 does not fit axis 0 of extent 2: its size is 5", pattern, Map.of("a", 5));
        assertCause("the size 1 of \"d\" is for no name in the pattern", pattern, Map.of("d", 1));
        assertCause("the size 1.5 of \"c\" is a Double, not an int or a long", pattern, Map.of("c", 1.5));
        assertCause(
                "the size -1 of \"c\" is negative; leave out a size to have it worked out", pattern, Map.of("c", -1));
        assertCause("\"c\" at character 12 is a new axis, and needs a size", "a b -> a b c", Map.of());
    }

    @Test
    void takesSizesOfAnyIntegerType() {
        Layout expected = dense(24).reshape(2, 3, 4);
        Map<String, Integer> ints = Map.of("a", 2, "b", 3);
        assertEquals(
                expected.shape(), dense(24).rearrange("(a b c) -> a b c", ints).shape());
        assertEquals(
                expected.shape(),
                dense(24)
                        .rearrange("(a b c) -> a b c", Map.of("a", (byte) 2, "b", (short) 3, "c", 4L))
                        .shape());
    }

    @ParameterizedTest
    @ValueSource(strings = {"a b->b a", "\ta\u00a0b\r\n  -> b\u3000a\n", "a … -> … a", "(a)(b)->(b)(a)"})
    void readsPatternsAsTheyAreTypedOrPasted(String pattern) {
        assertElements(MATRIX.rearrange(pattern), 0, 3, 1, 4, 2, 5);
        assertEquals(MATRIX.rearrange("h w -> w h"), MATRIX.rearrange(pattern));
        assertEquals(
                MATRIX.rearrange("h w -> w h").hashCode(),
                MATRIX.rearrange(pattern).hashCode());
    }

    @Test
    void printsItsCall() {
        assertEquals(
                "[6].reshape([2, 3]).repeat(\"a b -> b a c\", {c=2})",
                MATRIX.repeat("a b -> b a c", Map.of("c", 2)).toString());
    }

    @Test
    void theSplitAxesMayBeMoreThanARankAllows() {
        Map<String, Integer> sizes = new HashMap<>();
        IntStream.range(0, 200).forEach(k -> sizes.put("a" + k, k == 0 ? 2 : k == 199 ? 3 : 1));
        List<String> names = names(200);
        String pattern = "(" + String.join(" ", names) + ") -> (" + String.join(" ", names.reversed()) + ")";
        assertElements(dense(6).rearrange(pattern, sizes), 0, 3, 1, 4, 2, 5);
    }

    @Test
    void theResultKeepsToTheLimitsOfAShape() {
        assertEquals(
                64, MATRIX.rearrange("... -> ..." + " 1".repeat(62)).shape().rank());
        assertCause(
                "\"z\" at character 140 takes the rank past the limit of 64",
                "... -> ..." + " 1".repeat(64) + " z (unread",
                Map.of());
        assertCause("rank 65 is past the limit of 64", "... -> ..." + " 1".repeat(63), Map.of());
        assertCause(
                "\"9223372036854775808\" at character 12 is past the limit of 2^63 - 1",
                "a b -> a b 9223372036854775808",
                Map.of());
        assertCause(
                "the size of \"(b c)\" at character 10 is past the limit of 2^63 - 1",
                "a b -> a (b c)",
                Map.of("c", 1L << 62));
        assertCause(
                "the size of shape [2, 3, 4611686018427387904] is past the limit of 2^63 - 1",
                "a b -> a b c",
                Map.of("c", 1L << 62));
        // These sizes multiply to 3 if the product wraps.
        assertCause(
                "the size of \"(b c)\" at character 3 is past the limit of 2^63 - 1",
                "a (b c) -> a b c",
                Map.of("b", 5, "c", 7378697629483820647L));
    }

    @Test
    void worksPastTheRangeOfInt() {
        Layout view = dense(3L << 40).repeat("(a b) -> (b 2 a)", Map.of("a", 3));
        assertEquals(Shape.of(6L << 40), view.shape());
        assertEquals((3L << 40) - 1, elementAt(view, (6L << 40) - 4));
    }

    @Test
    void extentsOfZeroAreOrdinary() {
        assertEquals(
                Shape.of(4, 0),
                dense(0).rearrange("(a b) -> b a", Map.of("b", 4)).shape());
        assertEquals(
                Shape.of(2, 0), MATRIX.repeat("a b -> a (b c)", Map.of("c", 0)).shape());
        assertRefused(
                "rearrange \"(a b) -> b a\", {b=0} of [0]: \"a\" at character 2 is ambiguous beside a size of 0",
                () -> dense(0).rearrange("(a b) -> b a", Map.of("b", 0)));
    }

    @Test
    void hugePatternsGetShortAnswers() {
        String many = String.join(" ", names(50_000));
        for (String pattern :
                List.of("(".repeat(500_000), "a".repeat(500_000) + " ->", "9".repeat(500_000), many + " -> " + many)) {
            String message = assertThrows(IllegalArgumentException.class, () -> MATRIX.repeat(pattern))
                    .getMessage();
            assertTrue(message.length() < 400, message);
        }
        assertElements(MATRIX.rearrange("a b -> (b" + " 1".repeat(200_000) + " a)"), 0, 3, 1, 4, 2, 5);
    }

    @Test
    void remembersThePatternAndTheStep() {
        String pattern = "(a b) -> b a";
        assertSame(PatternParser.parse(pattern), PatternParser.parse(pattern));
        assertSame(
                step(dense(6).rearrange(pattern, Map.of("a", 2))),
                step(dense(6).rearrange(pattern, new HashMap<>(Map.of("a", 2)))));
    }

    @Test
    void neverTakesOneCallForAnother() {
        MATRIX.repeat("a b -> a b 2");
        assertThrows(IllegalArgumentException.class, () -> MATRIX.rearrange("a b -> a b 2"));

        // More calls than the cache has slots, through one map that changes.
        Map<String, Long> sizes = new HashMap<>();
        for (long k = 0; k < 3000; k++) {
            sizes.put("b", k / 3);
            assertEquals(
                    Shape.of(k / 3, k % 3),
                    dense(k % 3).repeat("a -> b a", sizes).shape());
        }
        // These two texts have one hash code.
        assertNotEquals(MATRIX.rearrange("Aa BB -> Aa BB"), MATRIX.rearrange("Aa BB -> BB Aa"));
    }

    private static Layout step(Layout chain) {
        return ((Chain) chain).layers().getLast();
    }

    private static List<String> names(int count) {
        return IntStream.range(0, count).mapToObj(k -> "a" + k).toList();
    }

    private static void assertCause(String cause, String pattern, Map<String, ? extends Number> sizes) {
        String message = assertThrows(IllegalArgumentException.class, () -> MATRIX.repeat(pattern, sizes))
                .getMessage();
        assertTrue(message.endsWith(" of [2, 3]: " + cause), message);
    }
}
