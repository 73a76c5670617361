package dev.weft.views.algebra;

import static dev.weft.views.Checks.assertOutside;
import static dev.weft.views.Checks.assertRefused;
import static dev.weft.views.algebra.IntTuple.parse;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class IntTupleTest {
    private static final IntTuple EXTENTS = parse("(4,(2,3))");

    @Test
    void tuplesAreValues() {
        IntTuple built = IntTuple.tuple(IntTuple.of(4), IntTuple.tuple(2, 3));
        assertEquals(EXTENTS, built);
        assertEquals(EXTENTS.hashCode(), built.hashCode());
        assertNotEquals(IntTuple.of(4), IntTuple.tuple(4));
        assertNotEquals(IntTuple.of(0), IntTuple.FREE);
        assertNotEquals(IntTuple.of(0), IntTuple.tuple());
        assertEquals("(_,(),-1)", parse("(None, (), -1)").toString());
    }

    @Test
    void structure() {
        assertEquals(2, EXTENTS.rank());
        assertEquals(2, EXTENTS.depth());
        assertEquals(parse("(2,3)"), EXTENTS.get(-1));
        assertEquals(parse("(4,2,3)"), EXTENTS.flatten());
        assertArrayEquals(new long[] {4, 2, 3}, EXTENTS.toArray());
        assertTrue(EXTENTS.isCongruent(parse("(0,(_,9))")));
        assertFalse(EXTENTS.isCongruent(parse("((4),(2,3))")));
        assertFalse(EXTENTS.isCongruent(parse("(4,(2,3,1))")));
        assertEquals(parse("(4,3)"), EXTENTS.slice(parse("(_,(0,_))")));
        assertEquals(parse("((2,3))"), EXTENTS.slice(parse("(1,_)")));
    }

    @Test
    void arithmetic() {
        assertEquals(24, EXTENTS.product());
        assertEquals(1, parse("()").product());
        assertEquals(17, EXTENTS.innerProduct(parse("(1,(2,3))")));
        assertEquals(parse("(8,30)"), parse("(2,3)").scale(parse("(4,(2,5))")));
        assertEquals(parse("(6,(3,1))"), EXTENTS.suffixProduct());
        assertEquals(parse("(4,(1,1))"), EXTENTS.shapeDivide(parse("6")));
        assertEquals(parse("(2,(1,1))"), EXTENTS.shapeDivide(parse("12")));
        assertEquals(parse("(1,(2,1))"), EXTENTS.shapeDivide(parse("((2,2),3)")));
    }

    @Test
    void coordinates() {
        assertEquals(parse("(2,(1,2))"), EXTENTS.coordinateOf(17));
        assertEquals(17, EXTENTS.indexOf(parse("(2,5)")));
        assertEquals(parse("((1,0),5)"), EXTENTS.convertCoordinate(parse("(2,(1,2))"), parse("((2,2),6)")));
        assertEquals(parse("17"), EXTENTS.convertCoordinate(parse("(2,5)"), parse("24")));
    }

    @Property(tries = 300, seed = "1")
    void aShapeDividesAsCompositionSkips(@ForAll long seed) {
        RandomLayouts random = new RandomLayouts(seed);
        IntTuple extents = random.any(4).extents();
        long[] steps = extents.suffixProduct().toArray();
        long step = steps[(int) random.below(steps.length)];
        IntTuple quotient = extents.shapeDivide(IntTuple.of(step));
        assertEquals(extents.product(), quotient.product() * step);
        long index = random.below(quotient.product());
        assertEquals(extents.coordinateOf(index * step), quotient.coordinateOf(index));
    }

    @Test
    void misfitsAreNamed() {
        assertOutside("coordinateOf 24 of (4,(2,3)): index 24 is outside size 24", () -> EXTENTS.coordinateOf(24));
        assertOutside("indexOf (0,6) of (4,(2,3)): index 6 is outside size 6", () -> EXTENTS.indexOf(parse("(0,6)")));
        assertOutside("entry 2 is outside (4,(2,3)) of rank 2", () -> EXTENTS.get(2));
        assertRefused(
                "innerProduct (1,2) of (4,(2,3)): (2,3) and 2 are not nested alike",
                () -> EXTENTS.innerProduct(parse("(1,2)")));
        assertRefused(
                "shapeDivide 2 of (4,(2,3)): neither of 3 and 2 divides the other",
                () -> EXTENTS.shapeDivide(parse("2")));
        assertRefused("shapeDivide 0 of (4,(2,3)): divisor 0 is not positive", () -> EXTENTS.shapeDivide(parse("0")));
        assertRefused(
                "convertCoordinate 3 of (4,(2,3)): the target (5,5) has size 25, not 24",
                () -> EXTENTS.convertCoordinate(parse("3"), parse("(5,5)")));
        assertRefused(
                "coordinateOf 0 of (-2,-2): extent -2 is negative",
                () -> parse("(-2,-2)").coordinateOf(0));
        assertRefused(
                "product of (2,_): _ is not an integer", () -> parse("(2,_)").product());
    }

    @Test
    void overflowThrows() {
        IntTuple large = IntTuple.tuple(1L << 32, 1L << 31);
        String overflow = " of " + large + ": a size or an offset overflows the limit of 2^63 - 1";
        assertRefused("product" + overflow, large::product);
        assertRefused("suffixProduct" + overflow, large::suffixProduct);
        assertRefused("innerProduct " + large + overflow, () -> large.innerProduct(large));
        assertRefused("scale " + large + overflow, () -> large.scale(large));
    }
}
