package dev.weft.memory.compute;

import dev.weft.memory.Tensor;
import dev.weft.memory.indexed.Operands;
import dev.weft.views.Viewable;
import dev.weft.views.index.AxisMap;
import dev.weft.views.index.IndexMap;
import java.util.Comparator;
import java.util.stream.IntStream;

/** A new order for the axes of a shape, with some of them reversed. */
final class Axes {
    private final int[] order;
    private final int[] reversed;

    /** Both arrays name axes as they were before. */
    Axes(int[] order, int[] reversed) {
        this.order = order;
        this.reversed = reversed;
    }

    <V extends Viewable<V>> V arrange(V view) {
        V forward = reversed.length == 0 ? view : view.flip(reversed);
        for (int axis = 0; axis < order.length; axis++) {
            if (order[axis] != axis) {
                return forward.permute(order);
            }
        }
        return forward;
    }

    /** The strides of a view that is not empty. For one that has none, how far it moves at its centre. */
    static long[] paces(Tensor tensor) {
        IndexMap map = Operands.map(tensor);
        long[] strides = map.strides();
        if (strides != null) {
            return strides;
        }
        long[] extents = tensor.shape().toArray();
        long[] paces = rowMajor(extents, 1);
        long centre = 0;
        for (int axis = 0; axis < extents.length; axis++) {
            centre += (extents[axis] - 1) / 2 * paces[axis];
        }
        long here = map.elementAt(centre);
        for (int axis = 0; axis < extents.length; axis++) {
            long next = extents[axis] == 1 ? here : map.elementAt(centre + paces[axis]);
            if (here != AxisMap.MASKED && next != AxisMap.MASKED) {
                paces[axis] = Math.abs(next - here);
            }
        }
        return paces;
    }

    /** The axes in the order of memory, outermost first. Those that stand still come before all others. */
    static int[] slowestFirst(long[] paces) {
        return IntStream.range(0, paces.length)
                .boxed()
                .sorted(Comparator.comparingLong(axis -> paces[axis] == 0 ? Long.MIN_VALUE : -Math.abs(paces[axis])))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** The strides of a dense box whose last axis has the stride {@code unit}. */
    static long[] rowMajor(long[] extents, long unit) {
        long[] strides = new long[extents.length];
        long stride = unit;
        for (int axis = extents.length - 1; axis >= 0; axis--) {
            strides[axis] = stride;
            stride *= extents[axis];
        }
        return strides;
    }

    /** The product of the extents from axis {@code from} up to, but not including, axis {@code to}. */
    static long size(long[] extents, int from, int to) {
        long size = 1;
        for (int axis = from; axis < to; axis++) {
            size *= extents[axis];
        }
        return size;
    }
}
