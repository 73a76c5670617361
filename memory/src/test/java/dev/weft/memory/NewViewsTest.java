package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.plan.CopyKey;
import dev.weft.memory.plan.PlanCredit;
import dev.weft.memory.plan.Planner;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.Slice;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/** Copies of views that are used once, most of which get no plan. */
class NewViewsTest {
    @Property(tries = 4000, seed = "1", shrinking = ShrinkingMode.OFF)
    void newViewsAgreeWithThePlainEvaluation(@ForAll long seed) {
        try (Arena arena = Arena.ofConfined()) {
            Samples samples = new Samples(seed, arena);
            SplittableRandom random = samples.random();
            DType from = samples.any(List.of(DType.values()));
            DType to = from.isComplex() || random.nextBoolean() ? from : samples.any(Oracles.REAL);
            Layout reads = source(random);
            Shape shape = reads.shape();
            Layout writes = shape.size() < 2 || random.nextBoolean() ? Layout.rowMajor(shape) : samples.target(shape);
            Tensor source = inAnyMemory(samples, from, reads);
            Tensor target = inAnyMemory(samples, to, writes);
            Tensor expected = Oracles.twin(target);
            PlainCopy.run(source, expected);
            TestSettings.random(random).run(() -> source.castTo(target));
            Oracles.assertSameMemory(expected, target, reads);
        }
    }

    private static Layout source(SplittableRandom random) {
        int rank = random.nextInt(1, 4);
        Layout layout = Layout.rowMajor(
                Shape.of(random.longs(rank, 1, rank == 1 ? 600 : 40 / rank).toArray()));
        for (int steps = random.nextInt(1, 5); steps > 0 && layout.shape().rank() > 0; steps--) {
            int axis = random.nextInt(layout.shape().rank());
            long extent = layout.shape().extent(axis);
            long start = random.nextLong(extent / 2 + 1);
            layout = switch (random.nextInt(10)) {
                case 0, 1, 2 -> layout.narrow(axis, start, random.nextLong(extent - start + 1));
                case 3, 4, 5 -> layout.pad(axis, random.nextInt(3), random.nextInt(9), random.nextInt(8) / 7 + 1);
                case 6 -> extent == 0 ? layout : layout.select(axis, random.nextLong(extent));
                case 7 -> layout.slice(Slice.from(start).step(random.nextBoolean() ? random.nextInt(1, 3) : -1));
                case 8 -> layout.unsqueeze(axis);
                default -> layout.swapAxes(0, axis);
            };
        }
        return layout;
    }

    /** Random bytes in any memory, which may be an array of the elements' own type. */
    static Tensor inAnyMemory(Samples samples, DType dtype, Layout layout) {
        Tensor tensor = Oracles.random(samples, dtype, layout);
        if (samples.random().nextBoolean() || dtype.isComplex()) {
            return tensor;
        }
        int skipped = samples.random().nextInt(3) * (samples.random().nextInt(4) == 0 ? 1 : dtype.byteSize());
        MemorySegment array = SegmentKinds.array(
                        dtype, (int) layout.sourceShape().size() + 2)
                .asSlice(skipped, tensor.segment().byteSize());
        return Tensor.wrap(array.copyFrom(tensor.segment()), dtype, layout).withOrder(tensor.order());
    }

    @Test
    void aRememberedPlanServesOtherOffsetsButNoOtherFill() {
        int[] values = new int[64 * 64];
        Arrays.setAll(values, k -> k);
        Tensor picture = Tensor.wrap(values, 64, 64);
        Tensor target = Tensor.wrap(new int[42 * 42], 42, 42);
        for (int turn = 0; turn < 2000; turn++) {
            Tensor crop = picture.narrow(0, turn % 23, 40)
                    .narrow(1, turn % 19, 40)
                    .slice("::-1")
                    .pad(new long[][] {{1, 1}, {2, 0}}, turn % 2);
            crop.copyTo(target);
            if (turn % 97 == 0) {
                Tensor expected = Oracles.twin(target);
                PlainCopy.run(crop, expected);
                Oracles.assertSameMemory(expected, target, turn);
            }
        }
    }

    @Test
    void fewOfManyShapesGetAPlanButOneThatKeepsComingDoes() {
        Settings settings = new Settings(0, Map.of()).withoutStubs();
        Tensor picture = Tensor.wrap(new int[64 * 64], 64, 64);
        Tensor target = Tensor.wrap(new int[64 * 64], 64, 64);
        settings.run(() -> {
            int planned = 0;
            for (int shape = 0; shape < 1000; shape++) {
                Tensor source = corner(picture, shape).flip(0);
                Tensor place = corner(target, shape).flip(0);
                source.copyTo(place);
                planned += Planner.known(CopyKey.of(source.operand(), place.operand(), settings)) == null ? 0 : 1;
            }
            assertTrue(planned < 100 && PlanCredit.hasRunOut(), planned + " plans");

            Tensor source = picture.transpose();
            CopyKey key = CopyKey.of(source.operand(), target.operand(), settings);
            assertNull(Planner.known(key));
            for (int turn = 0; turn < 200; turn++) {
                source.copyTo(target);
            }
            assertNotNull(Planner.known(key));
        });
    }

    private static Tensor corner(Tensor picture, int number) {
        return picture.narrow(0, 0, 2 + number / 40).narrow(1, 0, 2 + number % 40);
    }

    @Test
    void newViewsThatOverlapAreReadFirst() {
        int[] values = {1, 2, 3, 4, 5, 6};
        Tensor all = Tensor.wrap(values);
        all.narrow(0, 0, 3).pad(0, 1, 1, 9).copyTo(all.narrow(0, 1, 5));
        assertArrayEquals(new int[] {1, 9, 1, 2, 3, 9}, values);
        all.slice("2::-1").copyTo(all.narrow(0, 2, 3));
        assertArrayEquals(new int[] {1, 9, 1, 9, 1, 9}, values);
    }

    @Test
    void fillsLongerThanAPageEndInTheirPlace() {
        try (Arena arena = Arena.ofConfined()) {
            Samples samples = new Samples(1, arena);
            for (DType dtype : DType.values()) {
                Tensor all = inAnyMemory(samples, dtype, Layout.rowMajor(Shape.of(9001)));
                Tensor expected = Oracles.twin(all);
                PlainCopy.run(all.narrow(0, 0, 0).pad(0, 0, 8990, 1), expected.narrow(0, 3, 8990));
                all.narrow(0, 3, 8990).fill(1);
                Oracles.assertSameMemory(expected, all, dtype);
            }
        }
    }
}
