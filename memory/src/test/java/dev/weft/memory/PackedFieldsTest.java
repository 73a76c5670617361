package dev.weft.memory;

import static dev.weft.memory.Oracles.eachPosition;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.element.Field;
import dev.weft.memory.machine.Settings;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Each operation must do to a field of packed structs what it does to an ordinary tensor with the same values. */
class PackedFieldsTest {
    private static final int TRIALS = Integer.getInteger("weft.trials", 20);
    private static final List<DType> WIDE =
            Stream.of(DType.values()).filter(dtype -> dtype.byteSize() > 1).toList();
    private static final List<DType> SUMMED = List.of(DType.INT16, DType.INT64, DType.FLOAT16, DType.FLOAT32);

    /** Making kernels is most of this test's time, so the ordinary tensors get by with the scalar ones. */
    private static final Settings SCALAR = TestSettings.at(0);

    @AutoClose
    private final Arena arena = Arena.ofShared();

    private final Samples samples = new Samples(5, arena);
    private final SplittableRandom random = samples.random();

    @Test
    void copiesAndCasts() {
        for (int trial = 0; trial < 2 * TRIALS; trial++) {
            Twins source = new Twins(inTurn(WIDE, trial), samples.source(trial % 10 == 0 ? 100_000 : 4000));
            DType other = samples.any(
                    source.plain.dtype().isComplex()
                            ? List.of(DType.COMPLEX64, DType.COMPLEX128)
                            : List.of(DType.values()));
            DType dtype = random.nextBoolean() && other.byteSize() > 1 ? other : source.plain.dtype();
            Twins target = new Twins(dtype, samples.target(source.plain.shape()));
            Threads threads = Threads.upTo(random.nextInt(1, 3));
            TestSettings.random(random).run(() -> {
                source.reads(view -> view.cast(arena, other));
                target.writes(view -> source.plain.castTo(view, threads));
                target.writes(view -> view.fill(3));
                target.writes(view -> source.packed.castTo(view, threads));
                target.writes(view -> view.fill(3));
                target.writes(view -> CopyPlan.of(source.packed, view).run(source.packed, view));
                target.writes(view -> view.flip(0).copyTo(view));
            });
        }
    }

    @Test
    void singleElementsAndComplexParts() {
        for (int trial = 0; trial < TRIALS; trial++) {
            Shape shape = samples.source(500).shape();
            Twins twins = new Twins(inTurn(WIDE, trial), samples.target(shape));
            twins.reads(Tensor::real);
            twins.reads(Tensor::imaginary);
            twins.writes(view -> eachPosition(shape, at -> view.setDouble(view.getReal(at) + 1, at)));
            twins.writes(view -> {
                Accessor cells = Accessor.of(view.real());
                eachPosition(shape, at -> cells.setDouble(cells.getDouble(at) + 1, at));
            });
            if (twins.plain.dtype().isComplex()) {
                twins.writes(view -> view.real().copyTo(view.imaginary()));
            }
        }
    }

    @Test
    void batches() {
        for (int trial = 0; trial < TRIALS; trial++) {
            DType dtype = inTurn(WIDE, trial);
            Twins rows = new Twins(dtype, Layout.rowMajor(Shape.of(20, 3)));
            Twins batch = new Twins(dtype, Layout.rowMajor(Shape.of(2, 6, 3)));
            BatchCopy copy = BatchCopy.along(0, new long[] {9, 1}, new long[] {4, 6});
            batch.writes(view -> copy.toBatch(view == batch.plain ? rows.plain : rows.packed, view, 7));
            rows.writes(view -> copy.fromBatch((view == rows.plain ? batch.plain : batch.packed).flip(2), view));
        }
    }

    @Test
    void computing() {
        for (int trial = 0; trial < TRIALS; trial++) {
            Twins twins = new Twins(
                    inTurn(SUMMED, trial), samples.target(samples.source(5000).shape()));
            twins.reads(view -> Reductions.max(arena, view, -1));
            twins.reads(view -> {
                Tensor sums =
                        Tensor.allocate(arena, DType.FLOAT64, view.select(0, 0).shape());
                Reductions.sum(view, new int[] {0}, sums);
                return sums;
            });
            twins.reads(view -> Joining.concatenate(arena, List.of(view, twins.plain, view), 0));
            twins.writes(view -> Elementwise.mapFloat(view, view, value -> value + 1));
            twins.writes(view -> Reductions.min(view, new int[] {0}, view.select(0, 0)));
        }
    }

    @Test
    void indexing() {
        for (int trial = 0; trial < TRIALS; trial++) {
            Shape shape = samples.source(trial % 5 == 0 ? 50_000 : 3000).shape();
            Twins table = new Twins(inTurn(SUMMED, trial), samples.target(shape));
            int axis = random.nextInt(shape.rank());
            long[] extents = shape.toArray();
            extents[axis] = random.nextInt(1, 9);
            Twins values = new Twins(table.plain.dtype(), Layout.rowMajor(Shape.of(extents)));
            Tensor listed = indices(Shape.of(extents[axis]), shape.extent(axis));
            Tensor each = indices(Shape.of(extents), shape.extent(axis));
            Tensor mask = indices(shape, 2).cast(arena, DType.BOOL);
            Twins picked = new Twins(table.plain.dtype(), Layout.rowMajor(Shape.of(Indexing.countNonzero(mask))));
            Threads threads = Threads.upTo(random.nextInt(1, 3));
            TestSettings.random(random).run(() -> {
                table.reads(view -> {
                    Tensor taken = Tensor.allocate(arena, view.dtype(), extents);
                    Indexing.take(view, axis, listed, taken, threads);
                    return taken;
                });
                table.writes(view -> Indexing.add(view, axis, listed, values.packed, threads));
                table.writes(view -> Indexing.addAlongAxis(view, axis, each, values.packed));
                table.writes(view -> Indexing.put(view, axis, listed, values.packed, threads));
                values.writes(view ->
                        Indexing.takeAlongAxis(view == values.plain ? table.plain : table.packed, axis, each, view));
                picked.writes(
                        view -> Indexing.maskedSelect(view == picked.plain ? table.plain : table.packed, mask, view));
                table.writes(view -> Indexing.maskedAssign(view, mask, picked.packed.flip(0)));
                table.writes(view -> Indexing.accumulate(view, view.flip(0)));
            });
        }
    }

    /** A few trials then meet every type. */
    private static DType inTurn(List<DType> dtypes, int trial) {
        return dtypes.get(trial % dtypes.size());
    }

    /** They are a packed field too. */
    private Tensor indices(Shape shape, long bound) {
        Tensor indices = new Twins(DType.INT64, Layout.rowMajor(shape)).packed;
        eachPosition(shape, at -> indices.setLong(random.nextLong(bound), at));
        return indices;
    }

    /** One view of small whole numbers, over a field of packed structs and over ordinary memory. */
    private final class Twins {
        final Tensor plain;
        final Tensor packed;
        private final MemorySegment structs;
        /** Where each element of the source starts in the structs. */
        private final List<Long> places = new ArrayList<>();

        Twins(DType dtype, Layout layout) {
            int width = dtype.byteSize();
            long count = layout.sourceShape().size();
            int length = samples.any(List.of(1, 1, 2, 3, 4, 16, 40));
            int offset = random.nextInt(4);
            long stride = (long) length * width + offset + random.nextInt(offset == 0 ? 1 : 0, 5);
            long records = Math.ceilDiv(count, length);
            ByteOrder order = random.nextInt(4) == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
            structs = switch (random.nextInt(6)) {
                case 0 -> MemorySegment.ofArray(new byte[(int) (records * stride)]);
                case 1 -> Samples.mapped(records * stride);
                default -> arena.allocate(records * stride);
            };
            for (long k = 0; k < count; k++) {
                places.add(k / length * stride + offset + k % length * width);
            }
            Tensor source = Tensor.allocate(arena, dtype, count).withOrder(order);
            eachPosition(source.shape(), at -> source.setLong(random.nextInt(20), at));
            plain = source.reshape(layout.sourceShape()).view(layout);
            structs.copyFrom(expectedStructs());
            Field field = Field.of(dtype, order)
                    .repeated(Shape.of(length), false, width)
                    .after(offset);
            packed = Structs.view(structs, field.repeated(Shape.of(records), false, stride))
                    .reshape(-1)
                    .narrow(0, 0, count)
                    .reshape(layout.sourceShape())
                    .view(layout);
        }

        private MemorySegment expectedStructs() {
            int width = plain.dtype().byteSize();
            MemorySegment expected =
                    MemorySegment.ofArray(new byte[(int) structs.byteSize()]).fill((byte) 0x5A);
            for (int k = 0; k < places.size(); k++) {
                MemorySegment.copy(
                        plain.segment(), JAVA_BYTE, (long) k * width, expected, JAVA_BYTE, places.get(k), width);
            }
            return expected;
        }

        void reads(Function<Tensor, Tensor> operation) {
            Tensor actual = operation.apply(packed);
            SCALAR.run(() -> assertTrue(operation.apply(plain).contentEquals(actual), this::toString));
        }

        /** The bytes between the elements must stay as they were. */
        void writes(Consumer<Tensor> operation) {
            SCALAR.run(() -> operation.accept(plain));
            operation.accept(packed);
            assertEquals(-1, expectedStructs().mismatch(structs), this::toString);
        }

        @Override
        public String toString() {
            return packed.describe() + " in units of " + packed.layoutUnit() + ": " + packed.layout();
        }
    }
}
