package dev.weft.views;

import static dev.weft.views.Checks.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class ShapeTest {
    @Test
    void countsPositions() {
        assertEquals(1, Shape.of().size());
        assertEquals(0, Shape.of(3, 0).size());
        assertEquals(3L << 40, Shape.of(3, 1L << 40).size());
        assertEquals(Long.MAX_VALUE, Shape.of(Long.MAX_VALUE, 1).size());
        assertEquals(5, Shape.of(4, 5).extent(-1));
        assertEquals(64, Shape.of(new long[64]).rank());
    }

    @Test
    void containsOnlyPositionsOfItsRank() {
        assertTrue(Shape.of().contains());
        assertTrue(Shape.of(4, 5).contains(3, 4));
        assertFalse(Shape.of(4, 5).contains(3, 5));
        assertFalse(Shape.of(4, 5).contains(-1, 0));
        assertFalse(Shape.of(4, 5).contains(0));
    }

    @Test
    void isAnImmutableValue() {
        long[] extents = {4, 5};
        Shape shape = Shape.of(extents);
        extents[0] = 9;
        shape.toArray()[1] = 9;
        assertEquals(Shape.of(4, 5), shape);
        assertEquals(Shape.of(4, 5).hashCode(), shape.hashCode());
        assertNotEquals(Shape.of(5, 4), shape);
        assertEquals("[4, 5]", shape.toString());
    }

    @Test
    void namesWhatItRefuses() {
        assertRefused("shape [2, -3] has the negative extent -3", () -> Shape.of(2, -3));
        assertRefused("rank 65 is past the limit of 64", () -> Shape.of(new long[65]));
        assertRefused(
                "the size of shape [4294967296, 2147483648] is past the limit of 2^63 - 1",
                () -> Shape.of(1L << 32, 1L << 31));
        assertRefused("axis -3 is outside rank 2", () -> Shape.of(4, 5).extent(-3));
    }
}
