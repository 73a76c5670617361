package dev.weft.memory;

import dev.weft.memory.file.BlockWriter;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** How a tensor is written to a file. Options are immutable: each method returns a changed copy. */
public final class WriteOptions {
    private static final WriteOptions DEFAULTS =
            new WriteOptions(false, ByteOrder.LITTLE_ENDIAN, null, Threads.one(), _ -> {}, _ -> {});

    final boolean columnMajor;
    final ByteOrder order;
    private final @Nullable DType dtype;
    private final Threads threads;
    private final Consumer<CopyPlan> onPlan;
    private final DoubleConsumer onProgress;

    private WriteOptions(
            boolean columnMajor,
            ByteOrder order,
            @Nullable DType dtype,
            Threads threads,
            Consumer<CopyPlan> onPlan,
            DoubleConsumer onProgress) {
        this.columnMajor = columnMajor;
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

    /** Stores the elements with the first axis running fastest, which NumPy calls Fortran order. */
    public WriteOptions columnMajor() {
        return new WriteOptions(true, order, dtype, threads, onPlan, onProgress);
    }

    /** Stores the elements in this byte order. */
    public WriteOptions order(ByteOrder order) {
        return new WriteOptions(columnMajor, order, dtype, threads, onPlan, onProgress);
    }

    /** {@linkplain Tensor#castTo Casts} the elements to this type on their way to the file. */
    public WriteOptions castTo(DType dtype) {
        return new WriteOptions(columnMajor, order, Objects.requireNonNull(dtype), threads, onPlan, onProgress);
    }

    /** Copies each block on these threads. */
    public WriteOptions threads(Threads threads) {
        return new WriteOptions(columnMajor, order, dtype, threads, onPlan, onProgress);
    }

    /** Shows the listener the plan of the first block before it runs. A tensor of up to 16 MiB is one block. */
    public WriteOptions onPlan(Consumer<CopyPlan> listener) {
        return new WriteOptions(columnMajor, order, dtype, threads, listener, onProgress);
    }

    /**
     * Tells the listener after each block, on the calling thread, what fraction is written. The last call passes 1. If
     * the listener throws, the write is abandoned.
     */
    public WriteOptions onProgress(DoubleConsumer listener) {
        return new WriteOptions(columnMajor, order, dtype, threads, onPlan, listener);
    }

    DType dtypeOf(Tensor tensor) {
        return dtype == null ? tensor.dtype() : dtype;
    }

    BlockWriter writerOf(Tensor tensor) {
        return new BlockWriter(dtypeOf(tensor), order, threads, BlockWriter.BLOCK_BYTES, onPlan, onProgress);
    }
}
