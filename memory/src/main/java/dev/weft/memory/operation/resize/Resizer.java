package dev.weft.memory.operation.resize;

import dev.weft.memory.execution.Operand;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.kernel.resize.Weigher;
import dev.weft.memory.tile.AxisOrder;
import dev.weft.memory.tile.Odometer;
import dev.weft.views.Slice;
import java.util.Arrays;
import java.util.function.BiConsumer;

/**
 * One thread's boxes of a resize. Each resized axis is one pass that adds whole rows, so a pass along the innermost axis
 * first turns its box in scratch memory. The passes follow the axes' numbers, which fixes the bits.
 */
public final class Resizer implements AutoCloseable {
    /** Shorter rows are worth staging into longer ones. */
    private static final int SHORTEST_ROW = 32;

    private final ResizePlan plan;
    private final ResizeKernels kernels;
    private final BiConsumer<Expression, Operand> compute;
    private final ResizeBuffers buffers = new ResizeBuffers();

    /** It stages through {@code compute}, which writes an expression to an operand on this thread. */
    public Resizer(ResizePlan plan, BiConsumer<Expression, Operand> compute) {
        this.compute = compute;
        this.plan = plan;
        this.kernels = plan.kernels();
    }

    /** The elements of a strided view of the resize, in memory that lasts until the next call. */
    public Operand weigh(Operand view) {
        ResizeBox box = new ResizeBox(plan.resize(), view);
        Slice[] ranges = new Slice[plan.resize().shape().rank()];
        for (int axis = 0; axis < ranges.length; axis++) {
            ranges[axis] = Slice.range(plan.start(box, axis), plan.end(box, axis));
        }
        Expression current = plan.source().slice(ranges);
        if (plan.hasPixels()) {
            Operand pixels =
                    plan.readsInPlace() ? current.leader() : staged(current, AxisOrder.rowMajor(ranges.length));
            return box.viewOf(new PixelPasses(plan, kernels, box, pixels, buffers).run());
        }
        for (int axis = 0; axis < ranges.length; axis++) {
            if (plan.resizes(axis)) {
                current = Expression.of(pass(inRows(current, axis), axis, box));
            }
        }
        return box.viewOf(current.leader());
    }

    /** The part itself if its other axes make long rows, or else a copy with this axis outermost. */
    private Operand inRows(Expression part, int axis) {
        Operand stored = plan.readable(part);
        if (stored != null
                && RowSpan.of(stored, 1L << axis).columns()
                        >= Math.min(SHORTEST_ROW, part.size() / part.extent(axis))) {
            return stored;
        }
        // What lay inside the axis stays next to it, and what lay outside goes innermost. The copy is then a plain
        // transpose.
        int[] byMemory = AxisOrder.slowestFirst(AxisOrder.strides(part.leader().map()));
        int[] order = new int[byMemory.length];
        int place = 0;
        while (byMemory[place] != axis) {
            place++;
        }
        for (int k = 0; k < order.length; k++) {
            order[k] = byMemory[(place + k) % order.length];
        }
        return staged(part, order);
    }

    private Operand staged(Expression part, int[] order) {
        Operand staged = buffers.dense(plan.stagedType(part), part.shape().toArray(), order);
        compute.accept(part, staged);
        return staged;
    }

    /** Weighs the box's positions on one axis. */
    private Operand pass(Operand source, int axis, ResizeBox box) {
        RowSpan row = RowSpan.of(source, 1L << axis);
        long[] strides = source.byteStrides();
        long[] extents = source.shape().toArray();
        extents[axis] = box.extent(axis);
        Operand result = buffers.withRows(plan.resize().lanes(), extents, source, row, row.columns());
        long[] written = result.byteStrides();
        long[] outer = new long[extents.length];
        Arrays.setAll(outer, k -> k == axis || row.has(k) ? 1 : extents[k]);
        int columns = (int) row.columns();
        Weigher weigher = kernels.forRows(source, plan.taps(axis), columns, source.size());
        long[] at = {source.origin() + row.start() - plan.start(box, axis) * strides[axis], 0};
        Odometer rows = new Odometer(outer, outer.length, new long[][] {strides, written}, at);
        do {
            weigher.run(
                    source.segment(),
                    at[0],
                    strides[axis],
                    plan.taps(axis),
                    plan.firstEntry(box, axis),
                    (int) box.extent(axis),
                    result.segment(),
                    at[1],
                    written[axis],
                    columns);
        } while (rows.advance());
        return result;
    }

    @Override
    public void close() {
        buffers.close();
    }
}
