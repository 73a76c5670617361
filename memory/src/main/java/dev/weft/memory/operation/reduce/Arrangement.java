package dev.weft.memory.operation.reduce;

import dev.weft.memory.execution.Operand;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.tile.AxisOrder;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The views that show the operands of a reduction in their simplest form. The source has the target's axes and then the
 * reduced ones, at least one of each. Both groups are in the order of the source's memory, and are merged where strides
 * allow it.
 */
record Arrangement(Layout source, Layout target) {
    /**
     * For a source that is not empty, and a target with as many elements as the kept axes have. A search
     * must keep the direction of its axis.
     */
    static Arrangement of(Expression source, AxisSet reduced, boolean searches, Operand target) {
        long[] strides = AxisOrder.strides(source.leader().map());
        int[] byMemory = AxisOrder.slowestFirst(strides);
        int[] order = IntStream.concat(
                        Arrays.stream(byMemory).filter(axis -> !reduced.has(axis)),
                        Arrays.stream(byMemory).filter(axis -> reduced.has(axis)))
                .toArray();
        int[] backward = IntStream.range(0, strides.length)
                .filter(axis -> strides[axis] < 0 && !(searches && reduced.has(axis)))
                .toArray();
        AxisOrder axes = new AxisOrder(order, backward);
        int kept = (int) Arrays.stream(order).filter(axis -> !reduced.has(axis)).count();
        Layout from = axes.arrange(Layout.identity(source.shape()));
        Layout to = axes.arrange(Layout.identity(target.shape()).reshape(reduced.collapsedIn(source.shape())));
        long[] outer = merged(0, kept, from.shape(), source.view(from).leavesAnd(target.view(to)));
        long[] inner =
                merged(kept, order.length, from.shape(), source.view(from).leavesAnd());
        long[] all =
                LongStream.concat(Arrays.stream(outer), Arrays.stream(inner)).toArray();
        return new Arrangement(from.reshape(all), to.reshape(outer));
    }

    /** The extents of some axes without those of 1, and with neighbours as one where each view steps evenly. */
    private static long[] merged(int from, int to, Shape shape, Operand[] views) {
        long[] extents = new long[Math.max(to - from, 1)];
        extents[0] = 1;
        int count = 0;
        int previous = -1;
        for (int axis = from; axis < to; axis++) {
            long extent = shape.extent(axis);
            if (extent == 1) {
                continue;
            }
            if (previous >= 0 && continues(previous, axis, views)) {
                extents[count - 1] *= extent;
            } else {
                extents[count++] = extent;
            }
            previous = axis;
        }
        return Arrays.copyOf(extents, Math.max(count, 1));
    }

    private static boolean continues(int outer, int inner, Operand[] views) {
        for (Operand view : views) {
            long[] strides = view.map().strides();
            if (strides == null || strides[outer] != strides[inner] * view.extent(inner)) {
                return false;
            }
        }
        return true;
    }

    /** The number of kept axes. */
    int kept() {
        return target.shape().rank();
    }
}
