package dev.weft.memory.operation.resize;

import dev.weft.memory.execution.Operand;
import dev.weft.memory.tile.AxisOrder;

/**
 * The innermost axes of a strided view as one run of memory, which a resize weighs as it lies: with its gaps, and whichever
 * way its axes run. So BGR pixels, and three channels of four, need no copy.
 *
 * @param axes one bit for each axis in it
 * @param start the bytes from its first position to its lowest element, which are 0 or fewer
 * @param columns its elements and its gaps
 */
record RowSpan(long axes, long start, long columns) {
    /** As many axes as leave at most half of it gaps, without those that have a bit in {@code weighed}. */
    static RowSpan of(Operand view, long weighed) {
        return of(view, weighed, Integer.MAX_VALUE);
    }

    /** The same with at most so many columns. */
    static RowSpan of(Operand view, long weighed, long most) {
        long[] strides = view.byteStrides();
        int[] order = AxisOrder.slowestFirst(strides);
        RowSpan span = new RowSpan(0, 0, 1);
        long elements = 1;
        for (int k = order.length - 1; k >= 0; k--) {
            int axis = order[k];
            if ((weighed >>> axis & 1) != 0) {
                continue;
            }
            long reach = strides[axis] * (view.extent(axis) - 1);
            long columns = span.columns + Math.abs(reach) / view.width();
            elements *= reach == 0 ? 1 : view.extent(axis);
            if (strides[axis] % view.width() != 0 || columns > Math.min(2 * elements, most)) {
                break;
            }
            span = new RowSpan(span.axes | 1L << axis, span.start + Math.min(reach, 0), columns);
        }
        return span;
    }

    boolean has(int axis) {
        return (axes >>> axis & 1) != 0;
    }
}
