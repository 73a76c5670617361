package dev.weft.views.inference;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.index.Aliasing;
import dev.weft.views.index.IndexMap;
import dev.weft.views.inference.BufferLayout.Kind;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BufferLayoutTest {
    private static final Shape NCHW = Shape.of(2, 16, 3, 5);

    @Test
    void putsEachPositionWhereItsNameSays() {
        assertEquals(Layout.rowMajor(NCHW), BufferLayout.rowMajor(NCHW).asLayout());
        assertEquals(Offsets.of(Layout.columnMajor(NCHW)), Offsets.of(BufferLayout.ordered(NCHW, -1, 2, 1, 0)));
        Layout nchw8c =
                Layout.rowMajor(Shape.of(2, 2, 3, 5, 8)).permute(0, 1, 4, 2, 3).reshape(NCHW);
        assertEquals(Offsets.of(nchw8c), Offsets.of(BufferLayout.tiled(NCHW, 1, 8, 1, 1)));
        assertEquals(
                List.of(0L, 1L, 4L, 5L, 2L, 3L, 6L, 7L, 8L, 9L, 12L, 13L, 10L, 11L, 14L, 15L),
                Offsets.of(BufferLayout.tiled(Shape.of(4, 4), 2, 2)).list());
    }

    @Test
    void printsItsAxesInTheOrderOfMemory() {
        assertEquals(
                "[2, 16, 3, 5] as (0, 2, 3, 1)",
                BufferLayout.ordered(NCHW, 0, 2, 3, 1).toString());
        assertEquals(
                "[2, 16, 3, 5] as (0, 1/8, 2, 3, 1%8)",
                BufferLayout.tiled(NCHW, 1, 8, 1, 1).toString());
        assertEquals("[2, 16, 3, 5] as a splat", BufferLayout.splat(NCHW).toString());
    }

    @Test
    void layoutsThatPlaceAlikeAreEqual() {
        assertEquals(BufferLayout.ordered(NCHW, 0, 2, 3, 1), BufferLayout.tiled(NCHW, 1, 16, 1, 1));
        assertEquals(BufferLayout.rowMajor(Shape.of(4, 8)), BufferLayout.tiled(Shape.of(4, 8), 1, 4));
        for (Shape shape : List.of(Shape.of(), Shape.of(1, 1), Shape.of(4, 0, 8, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2))) {
            BufferLayout only = BufferLayout.splat(shape);
            assertEquals(List.of(only), Variable.of("x", shape).candidates());
            assertEquals(Layout.rowMajor(shape), only.asLayout());
            assertEquals(shape.size(), only.storageSize());
            assertEquals(Kind.PLAIN, only.kind());
        }
    }

    @Test
    void listsOrdersThenBlocksThenTilesThenTheSplat() {
        assertEquals(
                List.of("(0, 1)", "(1, 0)", "(0/4, 1, 0%4)", "(1/4, 0, 1%4)").stream()
                        .map(order -> "[8, 12] as " + order)
                        .toList(),
                BufferLayout.usual(Shape.of(8, 12), 4, 5).stream()
                        .limit(4)
                        .map(Object::toString)
                        .toList());
        List<BufferLayout> all = BufferLayout.usual(Shape.of(8, 12), 4, 5);
        assertEquals(BufferLayout.tiled(Shape.of(8, 12), 4, 4), all.get(4));
        assertEquals(BufferLayout.splat(Shape.of(8, 12)), all.getLast());
        assertEquals(7, all.size());
        assertEquals(
                1921,
                Variable.of("x", Shape.of(32, 32, 32, 32, 32)).candidates().size());
    }

    @Test
    void holdsMoreThanTwoBillionElements() {
        BufferLayout tiled = BufferLayout.tiled(Shape.of(1L << 33, 1L << 20), 8, 8);
        long[] last = new long[1];
        tiled.asLayout().toSource(new long[] {(1L << 33) - 1, (1L << 20) - 1}, last);
        assertEquals((1L << 53) - 1, last[0]);
        assertEquals(1L << 53, tiled.storageSize());
    }

    @Property(seed = "1", tries = 300)
    void expressionsAndRulesAgreeWithTheOffsets(@ForAll long seed) {
        Random random = new Random(seed);
        Shape shape = Shape.of(random.longs(random.nextInt(4), 1, 7).toArray());
        List<BufferLayout> all = BufferLayout.usual(shape, 2, 3);
        BufferLayout root = all.get(random.nextInt(all.size()));
        Term term = Term.of(root);
        for (int steps = random.nextInt(4); steps > 0; steps--) {
            term = term.step(random);
        }
        Optional<BufferLayout> value = Optional.ofNullable(Derived.valueOf(term.expression(), root));
        assertEquals(term.oracle().apply(Offsets.of(root)), value.map(Offsets::of), term.expression()::toString);
        value.ifPresent(BufferLayoutTest::assertDescribesItself);
    }

    private static void assertDescribesItself(BufferLayout layout) {
        Offsets offsets = Offsets.of(layout);
        assertEquals(offsets.kind(), layout.kind());
        assertEquals(offsets.stored(), layout.storageSize());
        assertEquals(Shape.of(offsets.stored()), layout.asLayout().sourceShape());
        IndexMap map = IndexMap.of(layout.asLayout());
        assertTrue(map.stages().size() <= 1, layout::toString);
        assertEquals(offsets.stored() < layout.shape().size() ? Aliasing.CERTAIN : Aliasing.NONE, map.aliasing());
        for (int axis = 0; axis < layout.shape().rank(); axis++) {
            assertEquals(offsets.block(axis), layout.tile().extent(axis));
            for (int lanes = 1; lanes <= 4; lanes++) {
                assertEquals(
                        offsets.isTransferable(axis, lanes),
                        new Rule.Transferable(axis, lanes).cost(layout, layout) == 0);
            }
        }
    }
}
