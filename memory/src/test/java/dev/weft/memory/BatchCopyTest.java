package dev.weft.memory;

import static dev.weft.memory.Oracles.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class BatchCopyTest {
    private final Tensor tokens = Tensor.wrap(new int[] {1, 2, 3, 4, 5, 6});
    private final Tensor batch = Tensor.wrap(new int[] {9, 9, 9, 9, 9, 9, 9, 9}, 2, 4);

    @Property(tries = 1500, seed = "1", shrinking = ShrinkingMode.OFF)
    void anyBatchAgreesWithThePlainEvaluation(@ForAll long seed) {
        try (Arena arena = Arena.ofShared()) {
            Samples samples = new Samples(seed, arena);
            SplittableRandom random = samples.random();
            int count = random.nextInt(1, 5);
            int rank = random.nextInt(1, 4);
            long[] rooms = new long[rank + 1];
            long[] extents = new long[rank + 1];
            long[][] offsets = new long[rank][count];
            long[][] lengths = new long[rank][count];
            rooms[0] = count;
            extents[0] = count;
            BatchCopy copy = null;
            for (int axis = 0; axis < rank; axis++) {
                boolean cut = random.nextBoolean() || (copy == null && axis == rank - 1);
                long room = random.nextInt(1, rank == 1 ? 400 : rank == 2 ? 30 : 9);
                long extent = cut ? random.nextLong(1, 2 * room + 1) : room;
                for (int k = 0; k < count; k++) {
                    long most = Math.min(room, extent);
                    lengths[axis][k] = cut && random.nextInt(3) > 0 ? random.nextLong(most + 1) : most;
                    offsets[axis][k] = random.nextLong(extent - lengths[axis][k] + 1);
                }
                rooms[axis + 1] = room;
                extents[axis + 1] = extent;
                int named = random.nextBoolean() ? axis : axis - rank;
                if (cut) {
                    copy = copy == null
                            ? BatchCopy.along(named, offsets[axis], lengths[axis])
                            : copy.andAlong(named, offsets[axis], lengths[axis]);
                }
            }
            Shape homeShape = Shape.of(Arrays.copyOfRange(extents, random.nextInt(2), rank + 1));
            DType dtype = samples.any(List.of(DType.values()));
            DType other = dtype.isComplex() || random.nextInt(3) > 0 ? dtype : samples.any(Oracles.REAL);
            Tensor home = NewViewsTest.inAnyMemory(samples, dtype, layout(samples, homeShape));
            Tensor padded = NewViewsTest.inAnyMemory(samples, other, layout(samples, Shape.of(rooms)));
            Settings settings = TestSettings.random(random);
            BatchCopy tested = copy;

            Tensor expected = Oracles.twin(padded);
            Tensor dense = Tensor.allocate(arena, other, padded.shape());
            PlainCopy.run(Tensor.wrap(new int[] {1}).broadcast(padded.shape()), dense.real());
            for (int k = 0; k < count; k++) {
                PlainCopy.run(sample(home, k, offsets, lengths), sample(dense, k, new long[rank][count], lengths));
            }
            PlainCopy.run(dense, expected);
            settings.run(() -> tested.toBatch(home, padded, 1, Threads.upTo(2)));
            Oracles.assertSameMemory(expected, padded, home.layout());

            Tensor packed = NewViewsTest.inAnyMemory(samples, dtype, home.layout());
            expected = Oracles.twin(packed);
            for (int k = 0; k < count; k++) {
                PlainCopy.run(sample(padded, k, new long[rank][count], lengths), sample(expected, k, offsets, lengths));
            }
            settings.run(() -> tested.fromBatch(padded, packed, Threads.upTo(2)));
            Oracles.assertSameMemory(expected, packed, padded.layout());
        }
    }

    private static Layout layout(Samples samples, Shape shape) {
        return samples.random().nextBoolean() ? Layout.rowMajor(shape) : samples.target(shape);
    }

    private static Tensor sample(Tensor all, int k, long[][] offsets, long[][] lengths) {
        Tensor sample = all.rank() > offsets.length ? all.select(0, k) : all;
        for (int axis = 0; axis < offsets.length; axis++) {
            sample = sample.narrow(axis, offsets[axis][k], lengths[axis][k]);
        }
        return sample;
    }

    @Test
    void padsAndPacksSequences() {
        long[] lengths = {4, 1};
        BatchCopy copy = BatchCopy.packed(0, lengths);
        lengths[0] = 2;
        copy.toBatch(tokens, batch, -1);
        assertArrayEquals(new int[] {1, 2, 3, 4, 5, -1, -1, -1}, batch.toIntArray());
        Tensor packed = Tensor.wrap(new float[6]);
        copy.fromBatch(batch, packed);
        assertArrayEquals(new float[] {1, 2, 3, 4, 5, 0}, packed.toFloatArray());
    }

    @Test
    void theFillIsAnElementOfTheBatch() {
        Tensor floats = Tensor.wrap(new float[2], 1, 2);
        BatchCopy.packed(0, new long[] {1}).toBatch(tokens, floats, Float.NEGATIVE_INFINITY);
        assertArrayEquals(new float[] {1, Float.NEGATIVE_INFINITY}, floats.toFloatArray());
    }

    @Test
    void cropsPastTheEdgeReadThePad() {
        BatchCopy.along(0, new long[] {0, 6}, 3).toBatch(tokens.pad(0, 2, 1, 7), batch);
        assertArrayEquals(new int[] {7, 7, 1, 0, 5, 6, 7, 0}, batch.toIntArray());
    }

    @Test
    void takesNoSamplesAndAnEmptySource() {
        BatchCopy.packed(0, new long[0]).toBatch(tokens, batch.narrow(0, 0, 0));
        assertUntouched();
        BatchCopy.packed(0, new long[2]).toBatch(Tensor.wrap(new int[0]), batch, 3);
        assertArrayEquals(new int[] {3, 3, 3, 3, 3, 3, 3, 3}, batch.toIntArray());
    }

    @Test
    void padsAndPacksInPlace() {
        int[] memory = {1, 2, 3, 4, 5, 6, 0, 0, 0};
        Tensor flat = Tensor.wrap(memory);
        BatchCopy copy = BatchCopy.packed(0, new long[] {1, 3, 2});
        copy.toBatch(flat, flat.reshape(3, 3), -1, Threads.upTo(2));
        assertArrayEquals(new int[] {1, -1, -1, 2, 3, 4, 5, 6, -1}, memory);
        BatchCopy.along(0, new long[] {8, 3, 0}, new long[] {1, 3, 2}).fromBatch(flat.reshape(3, 3), flat);
        assertArrayEquals(new int[] {5, 6, -1, 2, 3, 4, 5, 6, 1}, memory);
    }

    @Test
    void sharesSamplesOnlyWhereTheirOrderDoesNotMatter() {
        int length = 1 << 16;
        Tensor rows = Tensor.wrap(IntStream.range(0, 8 * length).toArray(), 8, length);
        Tensor flat = Tensor.wrap(new int[8 * length]);
        AtomicInteger helpers = new AtomicInteger();
        Threads threads = Threads.upTo(2, task -> {
            helpers.incrementAndGet();
            Thread.ofPlatform().start(task);
        });
        new Settings(0, Map.of(Knob.THREAD_KIB, 256)).run(() -> {
            BatchCopy.along(0, new long[8], length).fromBatch(rows, flat, threads);
            assertEquals(0, helpers.get());
            assertTrue(flat.narrow(0, 0, length).contentEquals(rows.select(0, 7)));

            long[] backward = LongStream.range(0, 8).map(k -> (7 - k) * length).toArray();
            BatchCopy.along(0, backward, length).fromBatch(rows, flat, threads);
            assertEquals(1, helpers.get());
            assertTrue(flat.reshape(8, length).contentEquals(rows.flip(0)));

            Tensor again = Tensor.wrap(new int[8 * length], 8, length);
            BatchCopy.along(0, backward, length).toBatch(flat, again, 0, threads);
            assertEquals(2, helpers.get());
            assertTrue(again.contentEquals(rows));

            Tensor one = Tensor.wrap(new int[8 * length], 1, 8L * length);
            BatchCopy.along(0, new long[1], flat.size()).toBatch(flat, one, 0, threads);
            assertEquals(3, helpers.get());
            assertTrue(one.select(0, 0).contentEquals(flat));
        });
    }

    @Test
    void refusesSamplesThatDoNotFit() {
        String call = "copy int32[6] to the batch int32[2, 4]: ";
        assertOutside(
                call + "sample 1 has a length of 3 from index 4, which is outside axis 0 of extent 6",
                () -> BatchCopy.packed(0, new long[] {4, 3}).toBatch(tokens, batch));
        assertOutside(
                call + "sample 1 has a length of 5 from index 1, and the batch has room for 4 on axis 0",
                () -> BatchCopy.packed(0, new long[] {1, 5}).toBatch(tokens, batch));
        assertOutside(
                "batch copy along axis 0: sample 1 has a length of 2 from index -1, and neither may be negative",
                () -> BatchCopy.along(0, new long[] {0, -1}, 2));
        assertOutside(
                "batch copy along axis 0: sample 0 has a length of 1 from index 9223372036854775807, which ends past"
                        + " the limit of 2^63 - 1",
                () -> BatchCopy.along(0, new long[] {Long.MAX_VALUE}, 1));
        assertUntouched();
    }

    @Test
    void refusesShapesThatDoNotFit() {
        String call = "copy int32[6] to the batch int32[2, 4]: ";
        long[] two = {1, 2};
        BatchCopy copy = BatchCopy.packed(0, two);
        assertRefused(
                "batch copy along axis 0: there are 2 offsets and 1 lengths",
                () -> BatchCopy.along(0, two, new long[1]));
        assertRefused(
                "batch copy along axis 1: there are 1 samples, and 2 along axis 0",
                () -> copy.andAlong(1, new long[1], 1));
        assertRefused(
                call + "there are offsets for 3 samples, and int32[2, 4] has 2",
                () -> BatchCopy.packed(0, new long[3]).toBatch(tokens, batch));
        assertRefused(
                call + "axis 1 is outside the rank of a sample, 1",
                () -> BatchCopy.packed(1, two).toBatch(tokens, batch));
        assertRefused(
                call + "axis 0 is named twice", () -> copy.andAlong(-1, two, 1).toBatch(tokens, batch));
        assertRefused(call + "the value 1.0E20 does not fit int32", () -> copy.toBatch(tokens, batch, 1e20));
        assertRefused(
                "copy the batch int32[2, 4] to int32[1, 2, 3]: int32[1, 2, 3] needs the rank of a sample, 1, or of the"
                        + " batch, 2",
                () -> copy.fromBatch(batch, tokens.reshape(1, 2, 3)));
        assertRefused(
                "copy int32[6, 1] to the batch int32[2, 2, 2]: axis 1 of a sample has no offsets, and its extents, 1"
                        + " and 2 in the batch, differ",
                () -> copy.toBatch(tokens.reshape(6, 1), batch.reshape(2, 2, 2)));
        assertRefused(
                call + "the target repeats elements, through a broadcast, windows or a pad",
                () -> copy.toBatch(tokens, batch.select(0, 0).broadcast(2, 4)));
        assertRefused(
                call + "the target is read-only",
                () -> copy.toBatch(tokens, Tensor.wrap(batch.segment().asReadOnly(), DType.INT32, batch.shape())));
        assertUntouched();
    }

    @Test
    void aClosedSourceLeavesTheBatchAsItWas() {
        MemorySegment gone;
        try (Arena arena = Arena.ofConfined()) {
            gone = arena.allocate(24);
        }
        Tensor source = Tensor.wrap(gone, DType.INT32, Shape.of(6));
        assertThrows(
                IllegalStateException.class,
                () -> BatchCopy.packed(0, new long[] {0, 2}).toBatch(source, batch));
        assertUntouched();
    }

    private void assertUntouched() {
        assertTrue(Arrays.stream(batch.toIntArray()).allMatch(value -> value == 9));
    }

    private static void assertOutside(String message, Executable call) {
        assertEquals(
                message, assertThrows(IndexOutOfBoundsException.class, call).getMessage());
    }
}
