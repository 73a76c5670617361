package dev.weft.bench.peers;

import com.google.gson.JsonArray;
import dev.weft.bench.workload.Job;
import dev.weft.bench.workload.Op;
import dev.weft.bench.workload.Workload;
import dev.weft.memory.DType;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import net.imglib2.FinalInterval;
import net.imglib2.RandomAccessible;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.blocks.PrimitiveBlocks;
import net.imglib2.img.array.ArrayImgs;
import net.imglib2.loops.LoopBuilder;
import net.imglib2.parallel.TaskExecutor;
import net.imglib2.parallel.TaskExecutors;
import net.imglib2.type.NativeType;
import net.imglib2.type.numeric.RealType;
import net.imglib2.view.Views;

/** ImgLib2's views over Java arrays. Its first dimension runs fastest, so axes are numbered from the other end. */
final class ImgLib2Peer extends JvmPeer {
    private final TaskExecutor executor;

    ImgLib2Peer(int threads) {
        super("ImgLib2");
        executor = TaskExecutors.numThreads(threads);
    }

    @Override
    void offer(Workload workload, BiConsumer<String, Job> forms) {
        if (workload.op() != Op.COPY && workload.op() != Op.WRITE) {
            throw lacks("the op " + workload.op());
        }
        if (workload.to() != workload.dtype() && (workload.dtype() != DType.UINT8 || workload.to() != DType.FLOAT32)) {
            throw lacks("this cast");
        }
        offerViews(workload, forms);
    }

    private <T extends NativeType<T> & RealType<T>> void offerViews(Workload workload, BiConsumer<String, Job> forms) {
        MemorySegment memory = elements(workload.dtype(), workload.shape());
        Supplier<RandomAccessibleInterval<T>> view = view(workload, memory);
        Shape shape = workload.layout().shape();
        if (workload.op() == Op.WRITE) {
            RandomAccessibleInterval<T> values = image(elements(workload.dtype(), shape), shape);
            forms.accept("LoopBuilder", new Job(() -> loop(values, view.get(), (from, to) -> to.set(from)), memory));
            return;
        }
        MemorySegment looped = zeros(workload.to(), shape);
        RandomAccessibleInterval<T> output = image(looped, shape);
        if (workload.to() != workload.dtype()) {
            forms.accept(
                    "LoopBuilder",
                    new Job(() -> loop(view.get(), output, (from, to) -> to.setReal(from.getRealFloat())), looped));
            return;
        }
        forms.accept("LoopBuilder", new Job(() -> loop(view.get(), output, (from, to) -> to.set(from)), looped));
        MemorySegment copied = zeros(workload.to(), shape);
        Object array = copied.heapBase().orElseThrow();
        Runnable blocks = () -> PrimitiveBlocks.of(view.get(), PrimitiveBlocks.OnFallback.ACCEPT)
                .copy(output, array);
        forms.accept("PrimitiveBlocks", new Job(blocks, copied));
    }

    private <T> void loop(RandomAccessibleInterval<T> from, RandomAccessibleInterval<T> to, BiConsumer<T, T> action) {
        LoopBuilder.setImages(from, to).multiThreaded(executor).forEachPixel(action);
    }

    /** ImgLib2 cannot reshape a view, but a reshape that comes first is another image over the same array. */
    private static <T extends NativeType<T> & RealType<T>> Supplier<RandomAccessibleInterval<T>> view(
            Workload workload, MemorySegment memory) {
        List<JsonArray> steps = steps(workload);
        Shape shape = workload.shape();
        if (!steps.isEmpty() && argument(steps.getFirst(), 0, String.class).equals("reshape")) {
            shape = Layout.identity(shape)
                    .reshape(argument(steps.getFirst(), 1, long[].class))
                    .shape();
            steps = steps.subList(1, steps.size());
        }
        RandomAccessibleInterval<T> image = image(memory, shape);
        Supplier<RandomAccessibleInterval<T>> view = () -> image;
        for (JsonArray step : steps) {
            Supplier<RandomAccessibleInterval<T>> before = view;
            UnaryOperator<RandomAccessibleInterval<T>> next =
                    step(step, Shape.of(reversed(before.get().dimensionsAsLongArray())));
            view = () -> Views.zeroMin(next.apply(before.get()));
        }
        return view;
    }

    private static <T extends RealType<T>> UnaryOperator<RandomAccessibleInterval<T>> step(
            JsonArray step, Shape shape) {
        String name = argument(step, 0, String.class);
        return switch (name) {
            case "permute" -> {
                int[] axes = argument(step, 1, int[].class);
                yield image -> permute(image, axes);
            }
            case "flip" -> {
                int[] axes = argument(step, 1, int[].class);
                yield image -> flip(image, axes);
            }
            case "slice" -> {
                List<Range> ranges =
                        Range.of(argument(step, 1, String.class), shape).reversed();
                yield image -> slice(image, ranges);
            }
            case "pad" -> {
                long[][] widths = argument(step, 1, long[][].class);
                String mode = argument(step, 2, String.class);
                double fill = step.size() > 3 ? argument(step, 3, double.class) : 0;
                FinalInterval padded = new FinalInterval(
                        reversed(Arrays.stream(widths)
                                .mapToLong(pair -> -pair[0])
                                .toArray()),
                        reversed(IntStream.range(0, widths.length)
                                .mapToLong(axis -> shape.extent(axis) - 1 + widths[axis][1])
                                .toArray()));
                yield image -> Views.interval(extend(image, mode, fill), padded);
            }
            default -> throw lacks("the step " + name);
        };
    }

    private static <T extends RealType<T>> RandomAccessible<T> extend(
            RandomAccessibleInterval<T> image, String mode, double fill) {
        return switch (mode) {
            case "edge" -> Views.extendBorder(image);
            case "reflect" -> Views.extendMirrorSingle(image);
            case "symmetric" -> Views.extendMirrorDouble(image);
            case "wrap" -> Views.extendPeriodic(image);
            default -> Views.extendValue(image, fill);
        };
    }

    private static <T> RandomAccessibleInterval<T> permute(RandomAccessibleInterval<T> image, int[] axes) {
        int last = axes.length - 1;
        int[] now = IntStream.rangeClosed(0, last).toArray();
        RandomAccessibleInterval<T> view = image;
        for (int axis = 0; axis <= last; axis++) {
            int from = axis;
            while (now[from] != Math.floorMod(axes[axis], axes.length)) {
                from++;
            }
            now[from] = now[axis];
            view = Views.permute(view, last - axis, last - from);
        }
        return view;
    }

    private static <T> RandomAccessibleInterval<T> flip(RandomAccessibleInterval<T> image, int[] axes) {
        RandomAccessibleInterval<T> view = image;
        for (int axis : axes) {
            view = Views.invertAxis(view, Math.floorMod(-1 - axis, image.numDimensions()));
        }
        return view;
    }

    private static <T> RandomAccessibleInterval<T> slice(RandomAccessibleInterval<T> image, List<Range> ranges) {
        long[] strides = ranges.stream().mapToLong(Range::stride).toArray();
        RandomAccessibleInterval<T> view = Views.zeroMin(Views.interval(
                image,
                ranges.stream().mapToLong(Range::low).toArray(),
                ranges.stream().mapToLong(Range::high).toArray()));
        if (Arrays.stream(strides).anyMatch(stride -> stride > 1)) {
            view = Views.subsample(view, strides);
        }
        for (int dimension = ranges.size() - 1; dimension >= 0; dimension--) {
            if (ranges.get(dimension).single()) {
                view = Views.hyperSlice(view, dimension, 0);
            } else if (ranges.get(dimension).backward()) {
                view = Views.invertAxis(view, dimension);
            }
        }
        return view;
    }

    @SuppressWarnings("unchecked") // the steps and loops work for any real type
    private static <T> RandomAccessibleInterval<T> image(MemorySegment memory, Shape shape) {
        long[] dimensions = reversed(shape.toArray());
        return (RandomAccessibleInterval<T>)
                switch (memory.heapBase().orElseThrow()) {
                    case byte[] array -> ArrayImgs.unsignedBytes(array, dimensions);
                    case short[] array -> ArrayImgs.shorts(array, dimensions);
                    case int[] array -> ArrayImgs.ints(array, dimensions);
                    case long[] array -> ArrayImgs.longs(array, dimensions);
                    case float[] array -> ArrayImgs.floats(array, dimensions);
                    case double[] array -> ArrayImgs.doubles(array, dimensions);
                    default -> throw lacks("this type");
                };
    }

    private static long[] reversed(long[] values) {
        return IntStream.range(0, values.length)
                .mapToLong(k -> values[values.length - 1 - k])
                .toArray();
    }

    @Override
    public void close() {
        executor.close();
    }
}
