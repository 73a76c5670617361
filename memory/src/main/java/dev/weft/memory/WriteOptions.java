package dev.weft.memory;

import dev.weft.memory.element.Conversions;
import dev.weft.memory.file.BlockWriter;
import dev.weft.memory.file.NpyHeader;
import dev.weft.memory.file.Progress;
import dev.weft.memory.machine.Quotes;
import dev.weft.views.Shape;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * How tensors are written to a file. Options are immutable: each method returns a changed copy. A format refuses an
 * option that it cannot honour, with an {@link IllegalArgumentException} from its {@code write}.
 */
public final class WriteOptions {
    private static final WriteOptions DEFAULTS =
            new WriteOptions(false, false, ByteOrder.LITTLE_ENDIAN, null, Threads.one(), _ -> {}, _ -> {});

    final boolean columnMajor;
    final boolean compressed;
    final ByteOrder order;
    private final @Nullable DType dtype;
    private final Threads threads;
    private final Consumer<CopyPlan> onPlan;
    private final DoubleConsumer onProgress;

    private WriteOptions(
            boolean columnMajor,
            boolean compressed,
            ByteOrder order,
            @Nullable DType dtype,
            Threads threads,
            Consumer<CopyPlan> onPlan,
            DoubleConsumer onProgress) {
        this.columnMajor = columnMajor;
        this.compressed = compressed;
        this.order = Objects.requireNonNull(order);
        this.dtype = dtype;
        this.threads = Objects.requireNonNull(threads);
        this.onPlan = Objects.requireNonNull(onPlan);
        this.onProgress = Objects.requireNonNull(onProgress);
    }

    /** Returns the options that write row-major and little-endian, in the tensor's type, on the calling thread. */
    public static WriteOptions defaults() {
        return DEFAULTS;
    }

    /** Stores the elements with the first axis running fastest, which NumPy calls Fortran order. Not for safetensors. */
    public WriteOptions columnMajor() {
        return new WriteOptions(true, compressed, order, dtype, threads, onPlan, onProgress);
    }

    /** Deflates each tensor, as {@code numpy.savez_compressed} does. Only {@link Npz} can. */
    public WriteOptions compressed() {
        return new WriteOptions(columnMajor, true, order, dtype, threads, onPlan, onProgress);
    }

    /** Stores the elements in this byte order. {@link Safetensors} refuses big-endian. */
    public WriteOptions order(ByteOrder order) {
        return new WriteOptions(columnMajor, compressed, order, dtype, threads, onPlan, onProgress);
    }

    /** {@linkplain Tensor#castTo Casts} the elements of every tensor to this type on their way to the file. */
    public WriteOptions castTo(DType dtype) {
        return new WriteOptions(
                columnMajor, compressed, order, Objects.requireNonNull(dtype), threads, onPlan, onProgress);
    }

    /** Copies each block on these threads. */
    public WriteOptions threads(Threads threads) {
        return new WriteOptions(columnMajor, compressed, order, dtype, threads, onPlan, onProgress);
    }

    /**
     * Shows the listener the plan of each tensor's first block before it runs, on the calling thread. Up to 16 MiB are
     * one block. If the listener throws, the write is abandoned.
     */
    public WriteOptions onPlan(Consumer<CopyPlan> listener) {
        return new WriteOptions(columnMajor, compressed, order, dtype, threads, listener, onProgress);
    }

    /**
     * Tells the listener after each block, on the calling thread, what fraction is written. The last call passes 1. If
     * the listener throws, the write is abandoned.
     */
    public WriteOptions onProgress(DoubleConsumer listener) {
        return new WriteOptions(columnMajor, compressed, order, dtype, threads, onPlan, listener);
    }

    DType dtypeOf(Source tensor) {
        return dtype == null ? tensor.dtype() : dtype;
    }

    NpyHeader npyHeaderOf(Source tensor) {
        return NpyHeader.of(dtypeOf(tensor), order, tensor.shape(), columnMajor);
    }

    /** For a file that starts as zeros, to which only the two orders apply. */
    NpyHeader npyHeaderOf(DType stored, Shape shape) {
        if (compressed || dtype != null) {
            throw new IllegalArgumentException("the option " + (compressed ? "compressed" : "castTo")
                    + " is refused: a mapped file holds the elements as they are");
        }
        return NpyHeader.of(stored, order, shape, columnMajor);
    }

    Source inFileOrder(Source source) {
        if (!columnMajor) {
            return source;
        }
        return source instanceof Tensor tensor
                ? tensor.transpose()
                : Formula.of(source).transpose();
    }

    void requireCastable(Source tensor) {
        if (Conversions.dropsImaginary(tensor.dtype(), dtypeOf(tensor))) {
            throw new IllegalArgumentException("cast to " + dtype + ": " + Conversions.DROPS_IMAGINARY);
        }
    }

    /** Describes each tensor as a format would store it, so that any is refused by name before the first is written. */
    <T> List<T> describeEach(Map<String, ? extends Source> tensors, BiFunction<String, Source, T> describe) {
        List<T> described = new ArrayList<>();
        tensors.forEach((name, tensor) -> {
            try {
                requireCastable(tensor);
                described.add(describe.apply(name, tensor));
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        "tensor " + Quotes.quote(name) + ", " + tensor.describe() + ": " + e.getMessage(), e);
            }
        });
        return described;
    }

    /** The progress of writing all these tensors, one after another. */
    Progress progressOf(Collection<? extends Source> tensors) {
        return new Progress(tensors, onProgress);
    }

    BlockWriter writerOf(Source tensor) {
        return new BlockWriter(dtypeOf(tensor), order, threads, BlockWriter.BLOCK_BYTES, onPlan, onProgress);
    }
}
