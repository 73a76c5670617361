package dev.weft.memory.tile;

import dev.weft.views.Viewable;
import dev.weft.views.index.AxisMap;
import dev.weft.views.index.IndexMap;
import java.util.Arrays;

/** A new order for the axes of a shape, with some of them reversed. */
public final class AxisOrder {
    private final int[] order;
    private final int[] reversed;

    /** Both arrays name axes as they were before. */
    public AxisOrder(int[] order, int[] reversed) {
        this.order = order;
        this.reversed = reversed;
    }

    public <V extends Viewable<V>> V arrange(V view) {
        V forward = reversed.length == 0 ? view : view.flip(reversed);
        return Arrays.equals(order, rowMajor(order.length)) ? forward : forward.permute(order);
    }

    /** The axes as they are numbered. */
    public static int[] rowMajor(int rank) {
        int[] order = new int[rank];
        for (int axis = 0; axis < rank; axis++) {
            order[axis] = axis;
        }
        return order;
    }

    /** The strides of a view that is not empty. For one that has none, how far it moves at its centre. */
    public static long[] strides(IndexMap map) {
        long[] exact = map.strides();
        if (exact != null) {
            return exact;
        }
        long[] extents = map.shape().toArray();
        long[] strides = Extents.rowMajor(extents, 1);
        long centre = 0;
        for (int axis = 0; axis < extents.length; axis++) {
            centre += (extents[axis] - 1) / 2 * strides[axis];
        }
        long here = map.elementAt(centre);
        for (int axis = 0; axis < extents.length; axis++) {
            long next = extents[axis] == 1 ? here : map.elementAt(centre + strides[axis]);
            if (here != AxisMap.MASKED && next != AxisMap.MASKED) {
                strides[axis] = Math.abs(next - here);
            }
        }
        return strides;
    }

    /** The axes in the order of memory, outermost first. Those that stand still come before all others. */
    public static int[] slowestFirst(long[] strides) {
        int[] order = new int[strides.length];
        // By insertion: there are few, and a cold JVM takes milliseconds to link a comparator.
        for (int axis = 0; axis < order.length; axis++) {
            int place = axis;
            for (; place > 0 && distance(strides[order[place - 1]]) < distance(strides[axis]); place--) {
                order[place] = order[place - 1];
            }
            order[place] = axis;
        }
        return order;
    }

    private static long distance(long stride) {
        return stride == 0 ? Long.MAX_VALUE : Math.abs(stride);
    }
}
