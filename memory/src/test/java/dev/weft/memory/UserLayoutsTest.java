package dev.weft.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.views.Layout;
import dev.weft.views.LayoutCheck;
import dev.weft.views.PadMode;
import dev.weft.views.Shape;
import dev.weft.views.index.Aliasing;
import dev.weft.views.index.IndexMap;
import dev.weft.views.index.RowMajor;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Compiled layouts against the plain evaluation of their chains. */
class UserLayoutsTest {
    private static final long[] EXTENTS = {1, 2, 3, 5, 8, 9, 17, 40, 70};

    /** Any map at all: for each position the row-major index of its source or, if negative, its fill. */
    static class Table implements Layout {
        final Shape shape;
        final Shape sourceShape;
        final long[] sources;

        Table(Shape shape, Shape sourceShape, long[] sources) {
            this.shape = shape;
            this.sourceShape = sourceShape;
            this.sources = sources;
        }

        @Override
        public Shape shape() {
            return shape;
        }

        @Override
        public Shape sourceShape() {
            return sourceShape;
        }

        long at(long[] position) {
            assertTrue(shape.contains(position));
            return sources[(int) RowMajor.index(shape, position)];
        }

        @Override
        public void toSource(long[] position, long[] source) {
            RowMajor.position(sourceShape, at(position), source);
        }

        @Override
        public boolean isInBounds(long[] position) {
            return shape.contains(position) && at(position) >= 0;
        }

        @Override
        public Number fillAt(long[] position) {
            return -at(position);
        }
    }

    /** The same, with its true runs declared, and whether it is one-to-one. */
    static final class Declaring extends Table {
        Declaring(Table table) {
            super(table.shape, table.sourceShape, table.sources);
        }

        @Override
        public long runLength(long[] position, int axis) {
            long[] next = position.clone();
            long last = at(position);
            long spacing = 0;
            for (long length = 1; ++next[axis] < shape.extent(axis); last = at(next), length++) {
                spacing = length == 1 && last >= 0 ? at(next) - last : spacing;
                if (at(next) - last != spacing || (at(next) < 0) != (last < 0)) {
                    return length;
                }
            }
            return Long.MAX_VALUE;
        }

        @Override
        public boolean isOneToOne() {
            BitSet met = new BitSet();
            for (long source : sources) {
                if (source >= 0) {
                    if (met.get((int) source)) {
                        return false;
                    }
                    met.set((int) source);
                }
            }
            return true;
        }
    }

    /** Of rank 1, and says what it is told to. */
    record Claiming(Shape shape, LongUnaryOperator map, long claim) implements Layout {
        @Override
        public Shape sourceShape() {
            return shape;
        }

        @Override
        public void toSource(long[] position, long[] source) {
            source[0] = map.applyAsLong(position[0]);
        }

        @Override
        public long runLength(long[] position, int axis) {
            return claim;
        }

        @Override
        public boolean isOneToOne() {
            return true;
        }
    }

    /** No record, since a hidden copy of one fails verification. */
    static final class Reversed implements Layout {
        private final Shape shape;

        Reversed(Shape shape) {
            this.shape = shape;
        }

        @Override
        public Shape shape() {
            return shape;
        }

        @Override
        public Shape sourceShape() {
            return shape;
        }

        @Override
        public void toSource(long[] position, long[] source) {
            source[0] = shape.size() - 1 - position[0];
        }
    }

    private static Shape shape(SplittableRandom random) {
        Shape shape;
        do {
            shape = Shape.of(random.ints(random.nextInt(1, 7), 0, EXTENTS.length)
                    .mapToLong(k -> EXTENTS[k])
                    .toArray());
        } while (shape.size() > 6000);
        return shape;
    }

    /** Runs of all lengths and spacings, some of them masked. */
    private static Layout table(SplittableRandom random, Shape shape, Shape source) {
        long[] sources = new long[(int) shape.size()];
        int longest = List.of(1, 6, 50, 500).get(random.nextInt(4));
        boolean masks = random.nextBoolean();
        for (int k = 0; k < sources.length; ) {
            boolean masked = masks && random.nextInt(3) == 0;
            long at = masked ? -random.nextInt(1, 3) : random.nextLong(source.size());
            long spacing = masked ? 0 : random.nextBoolean() ? 1 : random.nextInt(-3, 4);
            int end = Math.min(k + random.nextInt(longest) + 1, sources.length);
            for (; k < end && (masked || (at >= 0 && at < source.size())); at += spacing) {
                sources[k++] = at;
            }
        }
        Table table = new Table(shape, source, sources);
        return random.nextBoolean() ? table : new Declaring(table);
    }

    private static Layout stepped(SplittableRandom random, Layout start) {
        Layout layout = start;
        for (int steps = random.nextInt(3); steps > 0 && layout.shape().size() < 6000; steps--) {
            int axis = random.nextInt(layout.shape().rank());
            layout = switch (random.nextInt(9)) {
                case 0 -> layout.transpose();
                case 1 -> layout.flip(axis);
                case 2 -> layout.slice("..., ::2");
                case 3 ->
                    layout.narrow(
                            axis,
                            layout.shape().extent(axis) / 3,
                            (layout.shape().extent(axis) + 1) / 2);
                case 4 -> layout.roll(axis, 3);
                case 5 -> layout.pad(axis, 1, 2, 7);
                case 6 -> layout.reshape(-1).slice("::3");
                case 7 -> layout.pad(axis, 2, 1, PadMode.EDGE);
                default -> layout.view(table(random, shape(random), layout.shape()));
            };
        }
        return layout;
    }

    /** A user's layout of this shape, over any steps. */
    private static Layout own(SplittableRandom random, Shape shape) {
        Layout under = stepped(random, Layout.rowMajor(shape(random)));
        return under.view(table(random, shape, under.shape()));
    }

    private static Tensor tensor(Samples samples, DType dtype, Layout layout, int kind) {
        Tensor tensor = samples.tensor(dtype, layout, kind == 0);
        if (kind < 2 || dtype.byteSize() > Long.BYTES) {
            return tensor;
        }
        int skipped = samples.random().nextInt(2);
        MemorySegment array =
                SegmentKinds.array(dtype, (int) layout.sourceShape().size() + skipped);
        return Tensor.wrap(array.asSlice((long) skipped * dtype.byteSize()).copyFrom(tensor.segment()), dtype, layout);
    }

    @Property(tries = 300, seed = "15")
    void copiesAndCastsAgreeWithThePlainEvaluation(@ForAll long seed) {
        Samples samples = new Samples(seed, Arena.ofAuto());
        SplittableRandom random = samples.random();
        DType[] types = samples.any(List.of(
                new DType[] {DType.FLOAT32, DType.FLOAT32},
                new DType[] {DType.FLOAT32, DType.FLOAT32},
                new DType[] {DType.UINT8, DType.UINT8},
                new DType[] {DType.INT16, DType.FLOAT64},
                new DType[] {DType.COMPLEX128, DType.COMPLEX128}));
        int kind = random.nextInt(3);
        Layout own = stepped(random, own(random, shape(random)));
        LayoutCheck.verify(own);
        Layout other = random.nextInt(3) == 0 ? own(random, own.shape()) : samples.target(own.shape());
        Tensor one = tensor(samples, types[0], own, kind);
        Tensor two = tensor(samples, types[1], other, kind);
        if (random.nextInt(8) == 0) {
            two = two.withOrder(ByteOrder.BIG_ENDIAN);
        }
        if (IndexMap.of(other).aliasing() != Aliasing.CERTAIN) {
            PlainCopy.check(one, two);
        }
        if (IndexMap.of(own).aliasing() != Aliasing.CERTAIN) {
            PlainCopy.check(two, one);
        }
    }

    /** Reads through single positions, which no compiled loop serves. */
    private static int[] plain(Tensor tensor) {
        long[] position = new long[tensor.shape().rank()];
        int[] values = new int[(int) tensor.shape().size()];
        for (int k = 0; k < values.length; k++, RowMajor.advance(tensor.shape(), position)) {
            values[k] = tensor.getInt(position);
        }
        return values;
    }

    @Property(tries = 80, seed = "15")
    void indexedOperationsAndSumsAgreeWithThePlainEvaluation(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Layout layout = stepped(random, own(random, shape(random)));
        int[] memory = random.ints(layout.sourceShape().size(), 0, 1000).toArray();
        Tensor view = Tensor.wrap(MemorySegment.ofArray(memory), DType.INT32, layout);
        assertEquals(Arrays.stream(plain(view)).sum(), Reductions.sum(view).getInt());

        int axis = random.nextInt(layout.shape().rank());
        long[] indices = random.longs(random.nextInt(1, 20), 0, layout.shape().extent(axis))
                .toArray();
        Tensor taken = Indexing.take(Arena.ofAuto(), view, axis, Tensor.wrap(indices));
        assertArrayEquals(plain(view.take(axis, indices)), taken.toIntArray());

        if (IndexMap.of(layout).aliasing() != Aliasing.CERTAIN) {
            Tensor expected =
                    Tensor.wrap(MemorySegment.ofArray(memory.clone()), DType.INT32, layout.take(axis, indices));
            long[] position = new long[layout.shape().rank()];
            for (int value : taken.toIntArray()) {
                expected.setLong(expected.getInt(position) + value % 7 + 1, position);
                RowMajor.advance(expected.shape(), position);
            }
            Elementwise.mapInt(taken, taken, value -> value % 7 + 1);
            Indexing.add(view, axis, Tensor.wrap(indices), taken);
            assertEquals(-1, expected.segment().mismatch(view.segment()));
        }
    }

    @Test
    void aLargeViewIsSharedBetweenThreads() {
        Samples samples = new Samples(1, Arena.ofAuto());
        Shape shape = Shape.of(700, 600);
        for (int round = 0; round < 4; round++) {
            Layout layout = Layout.rowMajor(shape).view(table(samples.random(), shape, shape));
            PlainCopy.check(
                    samples.tensor(DType.INT64, layout, false), samples.dense(DType.INT64, 700, 600), Threads.upTo(3));
        }
    }

    /** Reverses all positions. What it declares can change, as when a cache starts to share pages. */
    private static final class Shareable extends Table {
        boolean oneToOne = true;

        Shareable(Shape shape) {
            super(shape, shape, new long[(int) shape.size()]);
            Arrays.setAll(sources, k -> sources.length - 1 - k);
        }

        @Override
        public boolean isOneToOne() {
            return oneToOne;
        }
    }

    @Test
    void writesTakeThreadsWhileEveryLayoutDeclaresThatItIsOneToOne() {
        Shape shape = Shape.of(512, 512);
        Shareable under = new Shareable(shape);
        Shareable over = new Shareable(shape);
        Tensor values = Tensor.wrap(LongStream.range(0, shape.size()).toArray(), 512, 512);
        Tensor columns =
                Tensor.wrap(LongStream.range(0, 512).map(k -> k * 5 % 512).toArray());
        Tensor mask = Tensor.wrap(new byte[] {1}).reinterpret(DType.BOOL).broadcast(512, 512);
        List<BiConsumer<Tensor, Threads>> writes = List.of(
                values::copyTo,
                (view, threads) -> view.fill(7, threads),
                (view, threads) -> Elementwise.mapLong(values, view, value -> value + 1, threads),
                (view, threads) -> Indexing.add(view, 1, columns, values, threads),
                (view, threads) -> Indexing.maskedAssign(view, mask, values.reshape(-1), threads));
        AtomicLong helpers = new AtomicLong();
        Threads threads = Threads.upTo(2, task -> {
            helpers.incrementAndGet();
            ForkJoinPool.commonPool().execute(task);
        });
        Tensor view =
                Tensor.wrap(new long[512 * 512], 512, 512).view(under).flip(1).view(over);
        Tensor expected = Tensor.wrap(new long[512 * 512], 512, 512);
        for (boolean declared : new boolean[] {true, false}) {
            under.oneToOne = declared;
            for (BiConsumer<Tensor, Threads> write : writes) {
                helpers.set(0);
                write.accept(view, threads);
                write.accept(expected.flip(1), Threads.one());
                assertEquals(-1, expected.segment().mismatch(view.segment()));
                assertEquals(declared, helpers.get() > 0, "write " + writes.indexOf(write));
            }
        }
    }

    @Test
    void aPlanAsksAgainWhetherItsTargetIsOneToOne() {
        Shareable layout = new Shareable(Shape.of(1 << 18));
        Tensor values = Tensor.wrap(LongStream.range(0, 1 << 18).toArray());
        long[] memory = new long[1 << 18];
        Tensor view = Tensor.wrap(memory).view(layout);
        AtomicLong helpers = new AtomicLong();
        CopyPlan plan = CopyPlan.of(values, view, Threads.upTo(2, _ -> helpers.incrementAndGet()));
        plan.run(values, view);
        assertEquals(1, helpers.get());

        Arrays.fill(layout.sources, 0);
        layout.oneToOne = false;
        plan.run(values, view);
        assertEquals(1, helpers.get());
        assertEquals(memory.length - 1, memory[0]);
    }

    @Test
    void aTableThatChangesInPlaceIsAskedAgain() {
        long[] sources = IntStream.range(0, 100).asLongStream().toArray();
        Table table = new Table(Shape.of(100), Shape.of(200), sources);
        for (Layout layout : List.of(table, new Declaring(table))) {
            Tensor view = Tensor.wrap(IntStream.range(0, 200).toArray()).view(layout);
            Tensor target = Tensor.wrap(new int[100]);
            CopyPlan plan = CopyPlan.of(view, target, Threads.one());
            Accessor accessor = Accessor.of(view);
            for (int shift : new int[] {0, 100, 7}) {
                Arrays.setAll(sources, k -> k + shift);
                plan.run(view, target);
                assertArrayEquals(IntStream.range(shift, shift + 100).toArray(), target.toIntArray());
                assertEquals(shift + 5, accessor.getInt(5));
            }
        }
    }

    @Test
    void aClaimThatFailsItsCheckIsIgnored() {
        Tensor counting = Tensor.wrap(IntStream.range(0, 100).toArray());
        for (long claim : new long[] {Long.MIN_VALUE, -1, 0, 9, 100, Long.MAX_VALUE}) {
            Tensor view = counting.view(new Claiming(Shape.of(100), k -> k * k % 97, claim));
            assertArrayEquals(plain(view), view.toIntArray());
            assertArrayEquals(plain(view.slice("::3")), view.slice("::3").toIntArray());
        }
    }

    /** The three positions that are checked lie 3 apart in memory, so a run through them would meet the gaps. */
    @Test
    void aFalseRunNeverReachesTheGapsOfItsSource() {
        int[] memory = new int[64];
        Tensor crop = Tensor.wrap(memory, 8, 8).slice(":, :4");
        Table table = new Table(Shape.of(4), crop.shape(), new long[] {0, 3, 2, 5}) {
            @Override
            public long runLength(long[] position, int axis) {
                return 4;
            }
        };
        crop.view(table).fill(1);
        assertArrayEquals(
                new int[] {0, 2, 3, 9},
                IntStream.range(0, 64).filter(k -> memory[k] != 0).toArray());
    }

    @Test
    void aPositionOutsideTheSourceIsNamedAndNothingOutsideIsTouched() {
        for (long outside : new long[] {-1, 50, 1L << 32, (1L << 62) + 1, Long.MIN_VALUE}) {
            for (long claim : new long[] {1, Long.MAX_VALUE}) {
                for (MemorySegment memory : List.of(
                        MemorySegment.ofArray(new int[70]), Arena.ofAuto().allocate(280))) {
                    Layout layout = new Claiming(Shape.of(50), k -> k == 49 ? outside : k + 1, claim);
                    Tensor view = Tensor.wrap(memory, DType.INT32, Shape.of(70))
                            .narrow(0, 10, 50)
                            .view(layout);
                    List<Runnable> uses = List.of(
                            () -> view.fill(-1),
                            view::toIntArray,
                            () -> Reductions.sum(view),
                            () -> Indexing.accumulate(view, Tensor.wrap(new int[] {1})));
                    for (Runnable use : uses) {
                        String message = assertThrows(IndexOutOfBoundsException.class, use::run)
                                .getMessage();
                        assertTrue(
                                message.endsWith("maps [49] to [" + outside + "], outside its source [50]"), message);
                    }
                    assertArrayEquals(new byte[40], memory.asSlice(0, 40).toArray(JAVA_BYTE));
                    assertArrayEquals(new byte[40], memory.asSlice(240).toArray(JAVA_BYTE));
                }
            }
        }
    }

    @Test
    void whatALayoutThrowsComesOut() {
        for (RuntimeException thrown : List.of(new IllegalStateException(), new IndexOutOfBoundsException())) {
            LongUnaryOperator failing = k -> {
                if (k == 99_999) {
                    throw thrown;
                }
                return k;
            };
            for (long claim : new long[] {1, 100}) {
                Tensor view = Tensor.wrap(new long[100_000]).view(new Claiming(Shape.of(100_000), failing, claim));
                assertSame(thrown, assertThrows(RuntimeException.class, view::toLongArray));
                assertSame(thrown, assertThrows(RuntimeException.class, () -> view.fill(1)));
            }
        }
    }

    @Test
    void aFillOfNullIsNamed() {
        Table table = new Table(Shape.of(3), Shape.of(1), new long[] {0, -1, -1}) {
            @Override
            public Number fillAt(long[] position) {
                return position[0] == 1 ? 5 : null;
            }
        };
        Tensor view = Tensor.wrap(new int[1]).view(table);
        List<Runnable> uses = List.of(
                view::toIntArray, () -> view.getInt(2), () -> view.layout().isInBounds(new long[] {2}));
        for (Runnable use : uses) {
            assertEquals(
                    "layout " + table + " masks [2], and its fill is null",
                    assertThrows(NullPointerException.class, use::run).getMessage());
        }
    }

    @Test
    void aFillThatEqualsNoOtherStillEnds() {
        Table table = new Table(Shape.of(20), Shape.of(1), new long[20]) {
            @Override
            public boolean isInBounds(long[] position) {
                return false;
            }

            @Override
            public Number fillAt(long[] position) {
                return new AtomicLong(position[0]);
            }
        };
        assertArrayEquals(
                IntStream.range(0, 20).toArray(),
                Tensor.wrap(new int[1]).view(table).toIntArray());
    }

    @Test
    void aLayoutsClassUnloadsWithItsLoops() throws Exception {
        WeakReference<Class<?>> type = useAHiddenLayout();
        for (int round = 0; round < 100 && !type.refersTo(null); round++) {
            System.gc();
            Thread.sleep(20);
        }
        assertTrue(type.refersTo(null));
    }

    private static WeakReference<Class<?>> useAHiddenLayout() throws Exception {
        try (InputStream bytes = Reversed.class.getResourceAsStream("UserLayoutsTest$Reversed.class")) {
            Class<?> type = MethodHandles.lookup()
                    .defineHiddenClass(bytes.readAllBytes(), true)
                    .lookupClass();
            for (int size : new int[] {10, 100_000}) {
                Layout layout = (Layout) type.getDeclaredConstructors()[0].newInstance(Shape.of(size));
                Tensor view = Tensor.wrap(IntStream.range(0, size).toArray()).view(layout);
                assertEquals(size - 1, view.toIntArray()[0]);
                assertEquals(size - 1, Reductions.max(view).getInt());
                Indexing.accumulate(view, Tensor.wrap(new int[] {1}));
                view.fill(0);
            }
            return new WeakReference<>(type);
        }
    }
}
