package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.machine.Settings;
import dev.weft.views.Shape;
import dev.weft.views.inference.BufferLayout;
import dev.weft.views.inference.Constraint;
import dev.weft.views.inference.ConstraintSystem;
import dev.weft.views.inference.Expression;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Holds what layout inference believes about relayouts to what the planner does. */
class RelayoutTest {
    private static final List<DType> WIDTHS =
            List.of(DType.UINT8, DType.INT16, DType.FLOAT32, DType.COMPLEX64, DType.FLOAT64, DType.COMPLEX128);
    private static final long[] EXTENTS = {2, 3, 4, 5, 8, 12, 16, 17, 24, 32, 33, 64, 65, 100, 128, 272, 1024};
    private static final List<String> FAMILIES = List.of(
            "bulk copy", "vector copy", "vector de-interleave", "vector fill", "vector interleave", "vector transpose");
    private static final int BYTES = 24 << 20;

    @Test
    void anAcceptedRelayoutGetsAVectorKernelAtEveryWidth() {
        Random random = new Random(5);
        Set<String> seen = new TreeSet<>();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment in = arena.allocate(BYTES);
            MemorySegment out = arena.allocate(BYTES);
            for (int trial = 0; trial < 200; trial++) {
                DType dtype = WIDTHS.get(random.nextInt(WIDTHS.size()));
                Shape shape = shape(random, BYTES / dtype.byteSize());
                List<BufferLayout> all = BufferLayout.usual(shape, 2L << random.nextInt(4), 3 + random.nextInt(6));
                for (int pair = 0; pair < 8; pair++) {
                    BufferLayout from = sometimesBroadcast(all.get(random.nextInt(all.size())), random);
                    BufferLayout to = all.get(random.nextInt(all.size()));
                    if (!from.equals(to) && accepts(from, to, dtype)) {
                        int bits = 128 << random.nextInt(3);
                        String plan = plan(
                                bits, Tensor.wrap(in, dtype, from.asLayout()), Tensor.wrap(out, dtype, to.asLayout()));
                        assertFalse(plan.contains("scalar"), () -> from + " to " + to + " at " + bits + ": " + plan);
                        FAMILIES.stream().filter(plan::contains).forEach(seen::add);
                    }
                }
            }
        }
        assertEquals(FAMILIES, List.copyOf(seen));
    }

    @Test
    void theUsualRelayoutsAreAcceptedAndAScalarOneIsNot() {
        Shape image = Shape.of(3, 480, 640);
        BufferLayout pixels = BufferLayout.ordered(image, 1, 2, 0);
        assertTrue(accepts(pixels, BufferLayout.rowMajor(image), DType.UINT8));
        assertTrue(accepts(BufferLayout.rowMajor(image), pixels, DType.UINT8));
        assertFalse(accepts(pixels, BufferLayout.ordered(image, 2, 1, 0), DType.UINT8));
        Tensor swapped = Tensor.wrap(new byte[480 * 640 * 3], 480, 640, 3).permute(1, 0, 2);
        assertTrue(plan(256, swapped, Tensor.wrap(new byte[480 * 640 * 3], 640, 480, 3))
                .contains("scalar"));
        Shape deep = Shape.of(64, 128, 64);
        Expression repeated = BufferLayout.ordered(Shape.of(64, 128), 1, 0)
                .reshape(64, 128, 1)
                .broadcast(deep.toArray());
        Expression blocked = BufferLayout.tiled(Shape.of(64, 128, 64), 1, 4, 1).transpose();
        assertFalse(accepts(repeated, blocked, DType.UINT8));
        Shape features = Shape.of(2, 32, 7, 7);
        assertTrue(accepts(BufferLayout.rowMajor(features), BufferLayout.tiled(features, 1, 8, 1, 1), DType.FLOAT32));
    }

    @Test
    void everyLayoutWrapsABufferThatKeepsItsValues() {
        Tensor counting = Tensor.wrap(IntStream.range(0, 8 * 3 * 12).toArray(), 8, 3, 12);
        for (BufferLayout layout : BufferLayout.usual(counting.shape(), 4)) {
            Tensor buffer = Tensor.wrap(
                    MemorySegment.ofArray(new int[(int) layout.storageSize()]), DType.INT32, layout.asLayout());
            if (layout.kind() == BufferLayout.Kind.SPLAT) {
                assertThrows(IllegalArgumentException.class, () -> counting.copyTo(buffer));
            } else {
                counting.copyTo(buffer);
                assertArrayEquals(counting.toIntArray(), buffer.toIntArray());
            }
        }
    }

    private static Shape shape(Random random, long largest) {
        Shape shape;
        do {
            shape = Shape.of(random.ints(random.nextInt(2, 5), 0, EXTENTS.length)
                    .mapToLong(k -> EXTENTS[k])
                    .toArray());
        } while (shape.size() > largest);
        return shape;
    }

    private static BufferLayout sometimesBroadcast(BufferLayout layout, Random random) {
        long[] extents = layout.shape().toArray();
        int axis = random.nextInt(4 * extents.length);
        if (axis >= extents.length) {
            return layout;
        }
        extents[axis] = 1;
        return ConstraintSystem.of()
                .solve()
                .orElseThrow()
                .get(layout.reduce(axis)
                        .reshape(extents)
                        .broadcast(layout.shape().toArray()));
    }

    private static boolean accepts(Expression from, Expression to, DType dtype) {
        return !ConstraintSystem.of(Constraint.relayout(from, to, dtype.byteSize()))
                .propagate()
                .isContradictory();
    }

    private static String plan(int bits, Tensor source, Tensor target) {
        StringBuilder plan = new StringBuilder();
        new Settings(bits, Map.of()).withoutStubs().eager().run(() -> plan.append(CopyPlan.of(source, target)));
        return plan.toString();
    }
}
