package dev.weft.memory.compute;

import dev.weft.memory.Tensor;
import dev.weft.memory.indexed.Operands;
import dev.weft.views.Layout;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The views that show the operands of a reduction in their simplest form. The source has the target's axes and then the
 * reduced ones, at least one of each. Both groups are in the order of the source's memory, and are merged where strides
 * allow it.
 */
record Arrangement(Layout source, Layout target) {
    /** For a source that is not empty, and a target with as many elements as the kept axes have. */
    static Arrangement of(Tensor source, AxisSet reduced, Tensor target) {
        long[] paces = Axes.paces(source);
        int[] byMemory = Axes.slowestFirst(paces);
        int[] order = IntStream.concat(
                        Arrays.stream(byMemory).filter(axis -> !reduced.has(axis)),
                        Arrays.stream(byMemory).filter(axis -> reduced.has(axis)))
                .toArray();
        int[] backward =
                IntStream.range(0, paces.length).filter(axis -> paces[axis] < 0).toArray();
        Axes axes = new Axes(order, backward);
        int kept = (int) Arrays.stream(order).filter(axis -> !reduced.has(axis)).count();
        Layout from = axes.arrange(Layout.identity(source.shape()));
        Layout to = axes.arrange(Layout.identity(target.shape()).reshape(reduced.collapsedIn(source.shape())));
        long[] outer = merged(0, kept, source.view(from), target.view(to));
        long[] inner = merged(kept, order.length, source.view(from));
        long[] all =
                LongStream.concat(Arrays.stream(outer), Arrays.stream(inner)).toArray();
        return new Arrangement(from.reshape(all), to.reshape(outer));
    }

    /** The extents of some axes without those of 1, and with neighbours as one where each tensor steps evenly. */
    private static long[] merged(int from, int to, Tensor... tensors) {
        long[] extents = new long[Math.max(to - from, 1)];
        extents[0] = 1;
        int count = 0;
        int previous = -1;
        for (int axis = from; axis < to; axis++) {
            long extent = tensors[0].shape().extent(axis);
            if (extent == 1) {
                continue;
            }
            if (previous >= 0 && continues(previous, axis, tensors)) {
                extents[count - 1] *= extent;
            } else {
                extents[count++] = extent;
            }
            previous = axis;
        }
        return Arrays.copyOf(extents, Math.max(count, 1));
    }

    private static boolean continues(int outer, int inner, Tensor[] tensors) {
        for (Tensor tensor : tensors) {
            long[] strides = Operands.map(tensor).strides();
            if (strides == null
                    || strides[outer] != strides[inner] * tensor.shape().extent(inner)) {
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
