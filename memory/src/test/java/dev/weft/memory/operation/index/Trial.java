package dev.weft.memory.operation.index;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.memory.DType;
import dev.weft.memory.Samples;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.views.Layout;
import dev.weft.views.PadMode;
import dev.weft.views.Shape;
import dev.weft.views.Slice;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** The random setting of one test: settings, threads, and operands that are views of all kinds. */
final class Trial {
    private record Reversed(Shape shape) implements Layout {
        @Override
        public Shape sourceShape() {
            return shape;
        }

        @Override
        public void toSource(long[] position, long[] source) {
            Arrays.setAll(source, axis -> shape.extent(axis) - 1 - position[axis]);
        }
    }

    private static final long LARGE = 150_000;
    private static final List<DType> TYPES = List.of(DType.values());

    final SplittableRandom random;
    final Settings settings;
    final Threads threads;
    /** The most elements: mostly few, but now and then past a batch or a block of scratch memory. */
    final long budget;
    /** Whether an operand lies over the first one's memory, if it fits there. */
    final boolean overlaps;

    private final double awkward;
    private final List<MemorySegment> memories = new ArrayList<>();

    Trial(long seed) {
        random = new SplittableRandom(seed);
        budget = chance(0.02) ? LARGE : chance(0.3) ? 6000 : 200;
        // Blocks are cut alike at every width, and vectors are slow until they are compiled.
        int bits = budget == LARGE && chance(0.75) ? 0 : oneOf(0, 128, 256, 512);
        settings = new Settings(
                        bits,
                        Map.of(
                                Knob.RUN_BITS,
                                512,
                                Knob.SELECT_BITS,
                                512,
                                Knob.THREAD_KIB,
                                1,
                                Knob.NATIVE_INDEX_KIB,
                                0,
                                Knob.STREAM_KIB,
                                1))
                .eager();
        threads = Threads.upTo(random.nextInt(1, 5));
        overlaps = chance(0.2);
        awkward = chance(0.4) ? 0 : 0.6;
    }

    int oneOf(int... choices) {
        return choices[random.nextInt(choices.length)];
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    DType dtype() {
        return chance(0.2) ? DType.FLOAT32 : TYPES.get(random.nextInt(TYPES.size()));
    }

    /** Extents whose product is at most {@code budget}. */
    long[] extents(int rank, long budget) {
        long[] extents = new long[rank];
        long left = budget;
        int first = random.nextInt(Math.max(rank, 1));
        for (int k = 0; k < rank; k++) {
            long most = k == rank - 1 || chance(0.4) ? left : Math.min(left, oneOf(3, 5, 40));
            long extent = chance(0.01) ? 0 : random.nextLong(most / 3, most) + 1;
            extents[(first + k) % rank] = extent;
            left /= Math.max(extent, 1);
        }
        return extents;
    }

    /** A view of random finite values. Only if {@code repeats} may it be one that a copy refuses to write to. */
    Tensor view(DType dtype, long[] extents, boolean repeats) {
        Layout layout = layout(extents, repeats, 2);
        long byteSize = layout.sourceShape().size() * dtype.byteSize();
        boolean swapped = chance(awkward / 3);
        return Tensor.wrap(memory(byteSize), dtype, layout)
                .withOrder(swapped ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    }

    private MemorySegment memory(long byteSize) {
        if (overlaps && !memories.isEmpty() && memories.getFirst().byteSize() >= byteSize) {
            return memories.getFirst()
                    .asSlice(random.nextLong(memories.getFirst().byteSize() - byteSize + 1));
        }
        byte[] bytes = new byte[(int) (byteSize + 80) & -Long.BYTES];
        random.nextBytes(bytes);
        for (int k = 0; k < bytes.length; k++) {
            // No exponent is all ones, in either byte order.
            bytes[k] &= (byte) 0xBF;
        }
        MemorySegment memory = switch (random.nextInt(7)) {
            case 0 -> MemorySegment.ofArray(new byte[bytes.length]);
            case 1 -> MemorySegment.ofArray(new float[bytes.length / Float.BYTES]);
            case 2 -> MemorySegment.ofArray(new long[bytes.length / Long.BYTES]);
            case 3 -> Samples.mapped(bytes.length);
            default -> Arena.ofAuto().allocate(bytes.length);
        };
        memories.add(memory.copyFrom(MemorySegment.ofArray(bytes)).asSlice(random.nextInt(8)));
        return memories.getLast();
    }

    private Layout layout(long[] extents, boolean repeats, int depth) {
        Shape shape = Shape.of(extents);
        if (depth == 0 || shape.rank() == 0 || shape.size() == 0 || !chance(awkward)) {
            return Layout.rowMajor(shape);
        }
        int axis = random.nextInt(extents.length);
        long extent = extents[axis];
        long[] inner = extents.clone();
        long[][] widths = new long[extents.length][2];
        widths[axis][random.nextInt(2)] = extent / 3;
        Slice[] slices = new Slice[axis + 1];
        Arrays.fill(slices, Slice.all());
        int kind = random.nextInt(repeats ? 11 : 9);
        switch (kind) {
            case 0 -> Arrays.setAll(inner, k -> extents[extents.length - 1 - k]);
            case 1 -> inner[axis] = 2 * extent;
            case 2, 9 -> inner[axis] = extent - extent / 3;
            case 3 -> inner = new long[] {shape.size()};
            case 10 -> inner[axis] = 1;
            default -> {}
        }
        Layout source = layout(inner, repeats, depth - 1);
        slices[axis] = chance(0.5) ? Slice.all().step(2) : Slice.from(extent);
        return switch (kind) {
            case 0 -> source.transpose();
            case 1 -> source.slice(slices);
            case 2 -> source.pad(widths, 0);
            case 3 -> source.reshape(extents);
            case 4 -> source.flip(axis);
            case 5 -> source.roll(axis, random.nextLong(extent));
            case 6 -> source.view(new Reversed(shape));
            case 7 -> source.take(axis, random.longs(extent, 0, extent).toArray());
            case 8 -> Layout.strided(shape, random.longs(extents.length, 0, 4).toArray(), 1);
            case 9 -> source.pad(widths, PadMode.EDGE);
            default -> source.broadcast(extents);
        };
    }

    /** The same view of a copy of its memory. */
    static Tensor twin(Tensor tensor) {
        MemorySegment memory =
                MemorySegment.ofArray(new byte[(int) tensor.segment().byteSize()]);
        return Tensor.wrap(memory.copyFrom(tensor.segment()), tensor.dtype(), tensor.layout())
                .withOrder(tensor.order());
    }

    /** Compares all the memory behind two views, and so also what they do not reach. */
    void assertSameMemory(Tensor expected, Tensor actual) {
        assertEquals(
                -1,
                expected.segment().mismatch(actual.segment()),
                () -> actual.describe() + " " + actual.layout() + " with " + settings + " on " + threads);
    }
}
