package dev.weft.memory;

import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.views.Layout;
import dev.weft.views.PadMode;
import dev.weft.views.Shape;
import dev.weft.views.Slice;
import dev.weft.views.index.Aliasing;
import dev.weft.views.index.IndexMap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Seeded random layouts, and tensors of random bytes behind them. */
public final class Samples {
    private static final long[] EXTENTS = {1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 48, 64, 67, 130, 257};

    private static final List<DType> ENTRIES =
            List.of(DType.INT8, DType.INT8, DType.INT16, DType.INT32, DType.INT64, DType.FLOAT32, DType.FLOAT64);

    private final SplittableRandom random;
    private final Arena arena;

    public Samples(long seed, Arena arena) {
        this.random = new SplittableRandom(seed);
        this.arena = arena;
    }

    public SplittableRandom random() {
        return random;
    }

    /** A user's layout: the last axis reversed, and its first position masked. */
    record Mirrored(Shape shape) implements Layout {
        @Override
        public Shape sourceShape() {
            return shape;
        }

        @Override
        public void toSource(long[] position, long[] source) {
            System.arraycopy(position, 0, source, 0, position.length);
            source[source.length - 1] = shape.extent(-1) - 1 - position[source.length - 1];
        }

        @Override
        public boolean isInBounds(long[] position) {
            return shape.contains(position) && position[position.length - 1] > 0;
        }

        @Override
        public Number fillAt(long[] position) {
            return position[0] % 100 + 0.5;
        }
    }

    /** Random bytes that end with the layout's source, so that a kernel which reads past it throws. */
    public Tensor tensor(DType dtype, Layout layout, boolean heap) {
        int skipped = random.nextBoolean() ? 0 : random.nextInt(64);
        byte[] bytes = new byte[Math.toIntExact(skipped + layout.sourceShape().size() * dtype.byteSize())];
        random.nextBytes(bytes);
        MemorySegment memory = heap ? array(bytes.length) : arena.allocate(bytes.length, 64);
        return Tensor.wrap(memory.copyFrom(MemorySegment.ofArray(bytes)).asSlice(skipped), dtype, layout);
    }

    /** The last bytes of an array of any type, whose entries may be narrower or wider than the elements. */
    private MemorySegment array(int byteSize) {
        DType entry = any(ENTRIES);
        MemorySegment array = SegmentKinds.array(entry, Math.ceilDiv(byteSize, entry.byteSize()));
        return array.asSlice(array.byteSize() - byteSize);
    }

    /** The same view of a copy of all its memory, which lies in an array of its own type, after one entry. */
    public static Tensor inArray(Tensor tensor) {
        int width = Math.min(tensor.dtype().byteSize(), Long.BYTES);
        MemorySegment array =
                SegmentKinds.array(tensor.dtype(), (int) tensor.segment().byteSize() / width + 1);
        return Tensor.wrap(array.asSlice(width).copyFrom(tensor.segment()), tensor.dtype(), tensor.layout())
                .withOrder(tensor.order());
    }

    /** The same view of a copy of all its memory, which lies in a mapped file. */
    public static Tensor mapped(Tensor tensor) {
        return Tensor.wrap(
                        mapped(tensor.segment().byteSize()).copyFrom(tensor.segment()), tensor.dtype(), tensor.layout())
                .withOrder(tensor.order());
    }

    /** Zeros in a sparse file that has no name any more. */
    public static MemorySegment mapped(long byteSize) {
        try (FileChannel file = FileChannel.open(
                Files.createTempFile("weft", ".bin"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            return file.map(FileChannel.MapMode.READ_WRITE, 0, byteSize, Arena.ofAuto());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Tensor dense(DType dtype, long... extents) {
        return tensor(dtype, Layout.rowMajor(Shape.of(extents)), false);
    }

    /** A few steps from a source that is mostly row-major, with at most so many elements at any point. */
    public Layout source(long most) {
        Shape shape;
        do {
            shape = Shape.of(random.ints(random.nextInt(1, 5), 0, EXTENTS.length)
                    .mapToLong(k -> EXTENTS[k])
                    .toArray());
        } while (shape.size() > most || shape.size() < most / 100);
        return steps(base(shape), most);
    }

    /** Up to three steps from a layout. */
    public Layout steps(Layout start, long most) {
        Layout layout = start;
        for (int steps = random.nextInt(4); steps > 0; steps--) {
            Layout next = step(layout);
            layout = next.shape().size() <= most && next.shape().rank() <= 8 ? next : layout;
        }
        return layout;
    }

    private Layout base(Shape shape) {
        int bits = random.nextInt(1, 5);
        int shift = random.nextInt(bits, bits + 4) * (random.nextInt(4) == 0 ? -1 : 1);
        int axis = random.nextInt(shape.rank());
        return switch (random.nextInt(10)) {
            case 0 -> Layout.morton(shape, axis, random.nextInt(axis, shape.rank()));
            case 1 -> Layout.swizzled(shape, bits, random.nextInt(4), shift);
            default -> Layout.rowMajor(shape);
        };
    }

    /** A view of this shape that accepts a copy. */
    public Layout target(Shape shape) {
        Layout dense = base(shape);
        int axis = random.nextInt(shape.rank());
        long[] extents = shape.toArray();
        return switch (random.nextInt(8)) {
            case 0 -> Layout.columnMajor(shape).flip(axis);
            case 1 -> {
                long step = random.nextInt(1, 4);
                extents[axis] = extents[axis] * step + 3;
                yield along(
                        Layout.rowMajor(Shape.of(extents)), axis, Slice.from(3).step(step));
            }
            case 2, 3 -> {
                Layout other = source(Math.max(3 * shape.size(), 100));
                boolean suits = other.shape().size() >= shape.size()
                        && IndexMap.of(other).aliasing() != Aliasing.CERTAIN;
                yield suits ? other.reshape(-1).slice(Slice.until(shape.size())).reshape(shape) : dense.roll(axis, 2);
            }
            case 4 -> spaced(shape);
            default -> dense;
        };
    }

    /** The axes in any order, but for the last, and a few spare elements after some of them. */
    public Layout spaced(Shape shape) {
        int last = shape.rank() - 1;
        long[] strides = new long[shape.rank()];
        strides[last] = 1;
        long reach = shape.extent(last);
        for (int axis : permutation(last)) {
            strides[axis] = reach + (random.nextBoolean() ? 0 : random.nextInt(1, 4));
            reach = strides[axis] * shape.extent(axis);
        }
        return Layout.strided(shape, strides, 0);
    }

    public <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** One more step of any kind. */
    public Layout step(Layout layout) {
        Shape shape = layout.shape();
        int axis = random.nextInt(shape.rank());
        long extent = shape.extent(axis);
        return switch (random.nextInt(16)) {
            case 0, 1, 2, 3 -> layout.permute(permutation(shape.rank()));
            case 4 -> layout.flip(axis);
            case 5 -> along(layout, axis, Slice.from(random.nextLong(extent) / 4));
            case 6 -> along(layout, axis, Slice.all().step(random.nextInt(2, 5) * (random.nextInt(4) == 0 ? -1L : 1L)));
            case 7 -> layout.reshape(-1, extent);
            case 8 -> layout.roll(axis, random.nextLong(extent));
            case 9 ->
                layout.take(
                        axis,
                        LongStream.of(permutationOf(extent))
                                .limit(extent - random.nextLong(extent) / 2)
                                .toArray());
            case 10 -> layout.take(axis, random.longs(extent + 1, 0, extent).toArray());
            case 11 -> layout.pad(widths(shape.rank()), any(List.of(PadMode.values())));
            case 12 -> layout.tiles(random.longs(shape.rank(), 1, 18).toArray(), random.nextInt(100));
            case 13 -> layout.windows(axis, Math.min(extent, 3), random.nextInt(1, 3), 1);
            case 14 ->
                layout.slice("..., None")
                        .broadcast(LongStream.concat(
                                        LongStream.of(shape.toArray()),
                                        LongStream.of(EXTENTS[random.nextInt(EXTENTS.length)]))
                                .toArray());
            default -> layout.view(new Mirrored(shape));
        };
    }

    private long[][] widths(int rank) {
        return IntStream.range(0, rank)
                .mapToObj(_ -> random.longs(2, 0, 4).toArray())
                .toArray(long[][]::new);
    }

    private long[] permutationOf(long extent) {
        return IntStream.of(permutation((int) extent)).asLongStream().toArray();
    }

    private int[] permutation(int count) {
        List<Integer> order = new ArrayList<>(IntStream.range(0, count).boxed().toList());
        Collections.shuffle(order, random);
        return order.stream().mapToInt(Integer::intValue).toArray();
    }

    private static Layout along(Layout layout, int axis, Slice item) {
        List<Slice> items = new ArrayList<>(Collections.nCopies(axis, Slice.all()));
        items.add(item);
        return layout.slice(items.toArray(Slice[]::new));
    }
}
