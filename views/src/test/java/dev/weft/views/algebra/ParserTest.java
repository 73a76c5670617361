package dev.weft.views.algebra;

import static dev.weft.views.Checks.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ParserTest {
    @Test
    void pastedTextsReadAsTheCleanOne() {
        for (String text : List.of(
                "(4, (2, 2)):(4, (1, 2))",
                " ( 4 ,\r\n\t(2,2,),) : (4,(1,2,),)\n",
                "(_4,(_2,2)):(_4,(_1,+2))",
                "\ufeff(4,\u00a0(2,2)):\u200b(4,(1,2))")) {
            assertEquals("(4,(2,2)):(4,(1,2))", NestedLayout.parse(text).toString());
        }
        assertEquals("(4):(2)", NestedLayout.parse("(4,):(2,)").toString());
        assertEquals("():()", NestedLayout.parse("():()").toString());
        assertEquals("(4,(2,3)):(6,(3,1))", NestedLayout.parse("(4,(2,3))").toString());
    }

    @Test
    void tilersReadInEachNotation() {
        for (String text : List.of("<2:1,4:1>", "< 2, 4, >", "(2,4)", "(_2:_1, _4:_1)")) {
            assertEquals(Tiler.tiles(2, 4), Tiler.parse(text));
        }
        assertEquals(NestedLayout.parse("(2,4):(1,2)"), Tiler.parse("(2,4):(1,2)"));
        assertEquals(
                "<_,_,<3:1>,(2,2):(4,1)>",
                Tiler.parse("(_, None, (3,), (2,2):(4,1))").toString());
    }

    @Test
    void aMessagePointsAtThePlace() {
        assertRefused("""
                expected a comma or ) at character 7, found ";"
                  (4, (2;2)):(4,(1,2))
                        ^""", () -> NestedLayout.parse("(4,\n(2;2)):(4,(1,2))"));
        assertCause("", "expected an extent or ( at character 1, found the end");
        assertCause("(4,2", "expected a comma or ) at character 5, found the end");
        assertCause("(4 2)", "expected a comma or ) at character 4, found \"2\"");
        assertCause("(4,,2)", "expected an extent or ( at character 4, found \",\"");
        assertCause("(4,_)", "expected an extent or ( at character 4, found \"_\"");
        assertCause("4:1)", "expected the end at character 4, found \")\"");
        assertCause("4:(1)", "expected the stride of extent 4 at character 3, found \"(\"");
        assertCause("(4,(2,2)):(4,1)", "expected ( to open the strides of (2,2) at character 14, found \"1\"");
        assertCause("(4,2):(1)", "expected a comma and the next stride of (4,2) at character 9, found \")\"");
        assertCause("(4,2):(1,4,8)", "expected ) to close the strides of (4,2) at character 12, found \"8\"");
        assertCause("(4,-2)", "extent -2 is negative at character 4");
        assertCause("4:_-1", "stride -1 is negative at character 3; flip a view to reverse it");
        assertCause("4:9223372036854775808", "the number is past the limit of 2^63 - 1 at character 3");
        assertCause(
                "3:4611686018427387904",
                "a size or an offset overflows the limit of 2^63 - 1 in the layout at character 1");
    }

    @Test
    void nestingEndsAt64HoweverItIsMade() {
        String deepest = "(".repeat(64) + "2" + ")".repeat(64);
        NestedLayout layout = NestedLayout.parse(deepest + ":" + deepest);
        assertEquals("2:2", layout.coalesce().toString());
        Tiler tiler = Tiler.parse(deepest);
        assertEquals(layout, layout.compose(tiler));

        assertTooDeep(() -> NestedLayout.parse("(" + deepest + ")"));
        assertTooDeep(() -> IntTuple.parse("(".repeat(1_000_000)));
        assertTooDeep(() -> NestedLayout.fromCutlass("(".repeat(1_000_000)));
        assertTooDeep(() -> Tiler.parse("<(".repeat(1_000_000)));
        assertTooDeep(() -> IntTuple.tuple(layout.extents()));
        assertTooDeep(() -> NestedLayout.concatenate(layout));
        assertTooDeep(() -> Tiler.byMode(tiler));
        assertTooDeep(() -> layout.logicalProduct(layout));
    }

    @Test
    void sharedEntriesCountEachTime() {
        String cause = "entries in all are past the limit of 1048576";
        IntTuple tuple = doubled(IntTuple.of(1), 19, half -> IntTuple.tuple(half, half));
        assertEquals(1 << 19, tuple.toArray().length);
        assertRefused("2097150 " + cause, () -> IntTuple.tuple(tuple, tuple));
        assertRefused("2097150 " + cause, () -> doubled(IntTuple.tuple(), 60, half -> IntTuple.tuple(half, half)));
        assertRefused("2097150 " + cause, () -> doubled(Tiler.none(), 60, half -> Tiler.byMode(half, half)));

        Tiler layout = doubled(NestedLayout.strided(1, 0), 10, half -> NestedLayout.concatenate(half, half));
        assertRefused("2097150 " + cause, () -> doubled(layout, 18, half -> Tiler.byMode(half, half)));
    }

    private static <T> T doubled(T seed, int times, UnaryOperator<T> pair) {
        return times == 0 ? seed : doubled(pair.apply(seed), times - 1, pair);
    }

    @Test
    void longTextsAreReadAndGetShortMessages() {
        String wide = "(" + "1,".repeat(200_000) + ")";
        assertEquals(200_000, IntTuple.parse(wide).rank());
        assertCause("(" + wide + ")", "rank 200000 is past the limit of 64 in the layout at character 1");
        assertTrue(message(() -> IntTuple.parse(wide + "x" + wide)).length() < 300);
    }

    @Test
    void aLayoutNestsToTheLimitInsideTheDeepestTiler() {
        Tiler tiler = NestedLayout.parse("(".repeat(64) + "2" + ")".repeat(64));
        for (int depth = 0; depth < 64; depth++) {
            tiler = Tiler.byMode(tiler);
        }
        assertEquals(tiler, Tiler.parse(tiler.toString()));
    }

    @Test
    void readingStopsAtTheFirstEntryPastTheLimit() {
        String full = "(" + "_,".repeat(1 << 20);
        assertEquals(1 << 20, IntTuple.parse(full + ")").rank());
        assertCause(
                full.replace('_', '1') + "1,1,unread",
                "the entries in all are past the limit of 1048576 at character 2097154");
    }

    private static void assertTooDeep(Executable call) {
        String message = message(call);
        assertTrue(message.contains("nesting is past the limit of 64"), message);
    }

    private static void assertCause(String text, String cause) {
        assertEquals(
                cause,
                message(() -> NestedLayout.parse(text)).lines().findFirst().orElseThrow());
    }

    private static String message(Executable call) {
        return assertThrows(IllegalArgumentException.class, call).getMessage();
    }
}
