package dev.weft.bench.workload;

import dev.weft.memory.DType;
import dev.weft.memory.Indexing;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32;

/**
 * A workload with its tensors made. It has run once, and its result was right.
 *
 * @param call the timed work, which builds the view and finds its plan each time
 * @param result the memory that a call leaves its result in
 */
public record Job(Runnable call, MemorySegment result) {

    /** Throws {@link IllegalStateException} if the first call disagrees with the plain evaluation. */
    public static Job checked(Workload workload, Operands operands, Threads threads) {
        Supplier<Tensor> tensor = () -> operands.elements(workload.dtype(), workload.shape());
        return switch (workload.op()) {
            case COPY -> copy(workload, tensor.get(), operands, threads);
            case WRITE -> write(workload, tensor.get(), operands, threads);
            case TAKE, PUT, ADD -> indexed(workload, tensor.get(), operands, threads);
            case SELECT -> select(tensor.get(), operands, threads);
            case COMPUTE -> compute(Objects.requireNonNull(workload.computation()), operands, threads);
            case PREPROCESS ->
                preprocess(Objects.requireNonNull(workload.preprocessing()), tensor.get(), operands, threads);
            case DEQUANTIZE -> dequantize(Objects.requireNonNull(workload.dequantizing()), operands, threads);
        };
    }

    /** The checksum by which other libraries' results are compared with Weft's. */
    public static long crc32(MemorySegment bytes) {
        CRC32 crc = new CRC32();
        byte[] block = new byte[1 << 16];
        for (long offset = 0; offset < bytes.byteSize(); offset += block.length) {
            int length = (int) Math.min(block.length, bytes.byteSize() - offset);
            MemorySegment.copy(bytes, ValueLayout.JAVA_BYTE, offset, block, 0, length);
            crc.update(block, 0, length);
        }
        return crc.getValue();
    }

    private static Job copy(Workload workload, Tensor tensor, Operands operands, Threads threads) {
        UnaryOperator<Tensor> steps = Steps.parse(workload.steps(), workload.ownLayouts());
        Layout layout = workload.layout();
        Tensor output = operands.zeros(workload.to(), layout.shape());
        Runnable call = workload.to() == workload.dtype()
                ? () -> steps.apply(tensor).copyTo(output, threads)
                : () -> steps.apply(tensor).castTo(output, threads);
        if (workload.ownLayouts().isEmpty()) {
            Checks.gather(call, tensor, layout, output);
        } else {
            Checks.wholeGather(call, tensor, layout, output);
        }
        return new Job(call, memory(output));
    }

    private static Job write(Workload workload, Tensor tensor, Operands operands, Threads threads) {
        UnaryOperator<Tensor> steps = Steps.parse(workload.steps(), workload.ownLayouts());
        Layout layout = workload.layout();
        Tensor values = operands.elements(workload.dtype(), layout.shape());
        Runnable call = () -> values.copyTo(steps.apply(tensor), threads);
        if (workload.ownLayouts().isEmpty()) {
            Checks.scatter(call, values, tensor, layout, workload.hasStep("take") || workload.hasStep("halo"));
        } else {
            Checks.wholeScatter(call, values, tensor, layout);
        }
        return new Job(call, memory(tensor));
    }

    private static Job indexed(Workload workload, Tensor tensor, Operands operands, Threads threads) {
        int axis = workload.axis();
        long[] rows = Operands.indices(workload);
        Tensor indices = operands.of(rows);
        Layout layout = tensor.layout().take(axis, rows);
        if (workload.op() == Op.TAKE) {
            Tensor output = operands.zeros(tensor.dtype(), layout.shape());
            Runnable call = () -> Indexing.take(tensor, axis, indices, output, threads);
            Checks.gather(call, tensor, layout, output);
            return new Job(call, memory(output));
        }
        Tensor values = operands.elements(tensor.dtype(), layout.shape());
        Runnable call;
        if (workload.op() == Op.PUT) {
            call = () -> Indexing.put(tensor, axis, indices, values, threads);
            Checks.scatter(call, values, tensor, layout, false);
        } else {
            call = () -> Indexing.add(tensor, axis, indices, values, threads);
            Checks.add(call, values, tensor, axis, rows);
        }
        return new Job(call, memory(tensor));
    }

    private static Job select(Tensor tensor, Operands operands, Threads threads) {
        Tensor mask = operands.mask(tensor.shape());
        Tensor output = operands.zeros(tensor.dtype(), Shape.of(tensor.shape().size()));
        long count = Indexing.maskedSelect(tensor, mask, output, threads);
        Checks.select(count, tensor, mask, output);
        long bytes = count * tensor.dtype().byteSize();
        return new Job(
                () -> Indexing.maskedSelect(tensor, mask, output, threads),
                output.segment().asSlice(0, bytes));
    }

    private static Job compute(Computation computation, Operands operands, Threads threads) {
        List<Tensor> inputs = computation.make(operands);
        Tensor output = operands.zeros(computation.output.dtype(), computation.output.shape());
        Runnable call = () -> computation.run(inputs, output, threads);
        computation.check(call, inputs, output);
        return new Job(call, memory(output));
    }

    private static Job preprocess(Preprocessing work, Tensor pixels, Operands operands, Threads threads) {
        Tensor planes = operands.zeros(DType.FLOAT32, work.planes());
        Runnable call = () -> work.run(pixels, planes, threads);
        work.check(call, pixels, planes, 1);
        return new Job(call, memory(planes));
    }

    private static Job dequantize(Dequantizing work, Operands operands, Threads threads) {
        Tensor blocks = work.blocks(operands);
        Tensor output = operands.zeros(DType.FLOAT32, work.shape());
        Runnable call = () -> work.decode(blocks).copyTo(output, threads);
        work.check(call, blocks, output);
        return new Job(call, memory(output));
    }

    private static MemorySegment memory(Tensor dense) {
        return dense.segment().asSlice(0, dense.shape().size() * dense.dtype().byteSize());
    }
}
