package dev.weft.views.algebra;

import static dev.weft.views.Checks.assertElements;
import static dev.weft.views.Checks.assertOutside;
import static dev.weft.views.Checks.assertRefused;
import static dev.weft.views.Checks.dense;
import static dev.weft.views.algebra.NestedLayout.fromCutlass;
import static dev.weft.views.algebra.NestedLayout.parse;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Chain;
import dev.weft.views.Shape;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class NestedLayoutTest {
    private static final NestedLayout LAYOUT = parse("(4,(2,2)):(4,(1,2))");

    @Test
    void aLayoutIsAValueThatFitsLongerViews() {
        assertEquals(Shape.of(4, 4), LAYOUT.shape());
        assertEquals(Shape.of(16), LAYOUT.sourceShape());
        assertEquals(LAYOUT.hashCode(), parse(LAYOUT.toString()).hashCode());
        assertNotEquals(parse("4:1"), parse("(4):(1)"));
        assertElements(dense(20).flip().view(LAYOUT).slice("0"), 19, 17, 18, 16);
        assertRefused(
                "layout " + LAYOUT + " needs a source of shape [16], not [15]",
                () -> dense(15).view(LAYOUT));
        assertRefused("layout " + LAYOUT + " needs 16 elements, but [3, 5] has 15", () -> LAYOUT.applyTo(dense(3, 5)));
    }

    @Test
    void sectionsKeepTheirOffset() {
        Section column = LAYOUT.section(IntTuple.parse("(_,(1,_))"));
        assertEquals("1 + (4,2):(4,2)", column.toString());
        assertElements(column.applyTo(dense(4, 4)), 1, 3, 5, 7, 9, 11, 13, 15);
        assertEquals("6 + ():()", LAYOUT.section(IntTuple.tuple(1, 1)).toString());
        assertOutside(
                "section (_,4) of " + LAYOUT + ": index 4 is outside size 4",
                () -> LAYOUT.section(IntTuple.parse("(_,4)")));
        assertOutside("tileAt 4 of " + LAYOUT + ": index 4 is outside size 4", () -> LAYOUT.tileAt(4));
        assertOutside("offsetAt -1 of " + LAYOUT + ": index -1 is outside size 16", () -> LAYOUT.offsetAt(-1));
    }

    @Test
    void profilesAndTilersLeaveOtherModesAlone() {
        NestedLayout layout = parse("((2,3),(2,(1,4)),(2,2)):((3,1),(0,(9,6)),(48,24))");
        assertEquals(parse("(6,(2,(1,4)),4):(1,(0,(9,6)),24)"), layout.coalesce(IntTuple.parse("(1,_,1)")));
        assertEquals(parse("(6,(1,4),(2,2)):(1,(0,6),(48,24))"), layout.filter(IntTuple.parse("(1,(1,1))")));

        NestedLayout box = parse("(4,6,2)");
        assertEquals(parse("(4,3,2):(12,4,1)"), box.compose(Tiler.parse("<_,3:2>")));
        assertEquals(parse("((1,3),(4,2,2)):((0,2),(12,6,1))"), box.zippedDivide(Tiler.parse("<_,3>")));
        assertEquals(
                parse("(((2,2)),((2,3),2)):(((12,2)),((24,4),1))"),
                parse("((4,6),2)").zippedDivide(Tiler.parse("<<2,2>>")));
        assertRefused(
                "compose <1:1,1:1> of 8:1: <1:1,1:1> has 2 modes, but 8:1 has only 1",
                () -> parse("8").compose(Tiler.tiles(1, 1)));
    }

    /** The examples of CUTLASS's guides to layouts and to their algebra. */
    @Test
    void cutlassGivesTheSameAnswers() {
        NestedLayout layout = fromCutlass("(2,(2,2)):(4,(2,1))");
        assertElements(layout, 0, 4, 2, 6, 1, 5, 3, 7);
        assertElements(layout.transpose(), 0, 2, 1, 3, 4, 6, 5, 7);
        assertEquals("(2,(2,2)):(1,(2,4))", fromCutlass("(2,(2,2))").toCutlass());
        assertEquals(
                "((2,2),3):((24,2),8)",
                fromCutlass("(6,2):(8,2)").compose(fromCutlass("(4,3):(3,1)")).toCutlass());
        assertEquals("12:1", fromCutlass("(_2,(_1,_6)):(_1,(_6,_2))").coalesce().toCutlass());
    }

    @Test
    void aMissingClosedFormNamesItsCondition() {
        NestedLayout columns = parse("(6,4):(1,6)");
        assertElements(chain("stride divisibility", () -> columns.compose(parse("4:3"))), 0, 18, 13, 8);
        assertElements(chain("shape divisibility", () -> columns.compose(parse("3:2"))), 0, 12, 1);
        assertElements(chain("carry", () -> columns.compose(parse("(2,2):(2,2)"))), 0, 12, 12, 1);
        assertElements(chain("ragged", () -> parse("5:2").logicalDivide(parse("3"))), 0, 6, 2, 8, 4, -1);
        NestedLayout uneven = parse("(2,2):(5,2)");
        assertElements(
                chain("stride 5 is no multiple of stride 2", uneven::leftInverse)
                        .view(uneven),
                0,
                1,
                2,
                3);
        NestedLayout woven = parse("(3,2):(2,3)");
        assertElements(chain("interleave", woven::leftInverse).view(woven), 0, 1, 2, 3, 4, 5);
    }

    @Test
    void whatHasNoAnswerIsRefused() {
        assertRefused(
                "compose 3:2 of 4:1: 3:2 reaches index 4, but 4:1 has size 4",
                () -> parse("4").compose(parse("3:2")));
        assertRefused(
                "complement 6 of (2,2):(3,1): (2,2):(3,1) has no complement, as stride 3 is no multiple of 2,"
                        + " the span of the finer modes",
                () -> parse("(2,2):(3,1)").complement(6));
        assertRefused(
                "logicalProduct 2:1 of (2,2):(1,1): (2,2):(1,1) has no complement, as stride 1 is less than 2,"
                        + " the span of the finer modes",
                () -> parse("(2,2):(1,1)").logicalProduct(parse("2")));
        assertRefused(
                "leftInverse of (2,2):(1,1): it has none, as indices 1 and 2 share offset 1",
                parse("(2,2):(1,1)")::leftInverse);
        assertRefused(
                "leftInverse of (3,2):(2000000,3000000): its modes overlap or interleave, and its cosize is past the"
                        + " limit of 1048576 for an inverse by table",
                parse("(3,2):(2000000,3000000)")::leftInverse);
        assertRefused(
                "strides -1 of 4: stride -1 is negative; flip a view to reverse it", () -> NestedLayout.strided(4, -1));
        assertRefused(
                "strides 1 of (4): (4) and 1 are not nested alike",
                () -> NestedLayout.of(IntTuple.tuple(4), IntTuple.of(1)));
    }

    @Test
    void emptyLayoutsAndRank0AreOrdinary() {
        NestedLayout empty = parse("(0,4):(4,1)");
        assertEquals(0, empty.cosize());
        for (NestedLayout result :
                new NestedLayout[] {empty.coalesce(), empty.filter(), empty.leftInverse(), empty.rightInverse()}) {
            assertEquals(parse("0:0"), result);
        }
        assertEquals(Shape.of(0, 4), LAYOUT.compose(empty).shape());
        assertEquals(Shape.of(4, 0, 2), empty.tiledDivide(Tiler.tiles(2, 2)).shape());
        assertEquals(Shape.of(0, 3), empty.logicalProduct(parse("3")).shape());
        assertEquals(Shape.of(16, 0), LAYOUT.logicalProduct(empty).shape());
        assertEquals(Shape.of(0, 4), empty.applyTo(dense(0, 7)).shape());
        assertRefused(
                "logicalDivide 0:1 of 4:1: 0:1 has no complement, as it is empty",
                () -> parse("4").logicalDivide(parse("0")));
        assertElements(NestedLayout.of(Shape.of()), 0);
        assertEquals(parse("1:0"), parse("()").coalesce());
    }

    @Test
    void largeLayoutsAreExactOrRefused() {
        long side = 1L << 31;
        NestedLayout matrix = NestedLayout.of(Shape.of(side, side));
        NestedLayout tiles = matrix.zippedDivide(Tiler.tiles(4, 8));
        assertEquals(
                side * side - 3 * side - 8,
                tiles.tileAt(tiles.mode(1).size() - 1).offset());
        assertEquals(matrix.coalesce(), tiles.compose(tiles.rightInverse()).coalesce());

        assertOverflows(() -> matrix.logicalProduct(parse("2")));
        assertOverflows(() -> NestedLayout.concatenate(matrix, matrix));
        assertOverflows(() -> NestedLayout.strided(2, Long.MAX_VALUE));
        assertOverflows(() -> NestedLayout.of(IntTuple.tuple(0, side, side, side), IntTuple.tuple(0, 0, 0, 0)));
        assertOverflows(NestedLayout.strided(2, side * side)::complement);
        assertThrows(IllegalArgumentException.class, () -> new Section(matrix, side * side));
    }

    private static void assertOverflows(Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.endsWith("the limit of 2^63 - 1"), message);
    }

    private static Chain chain(String condition, Executable call) {
        NoClosedFormException e = assertThrows(NoClosedFormException.class, call);
        assertTrue(e.getMessage().contains(condition), e.getMessage());
        return e.chain();
    }
}
