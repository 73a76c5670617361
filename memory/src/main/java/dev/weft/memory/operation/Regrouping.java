package dev.weft.memory.operation;

import dev.weft.memory.DType;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.index.IndexMap;

/** The bytes of a view's last axis as elements of another size. */
public final class Regrouping {
    private Regrouping() {}

    public static Operand of(Operand view, DType dtype) {
        Arguments arguments = new Arguments(() -> "reinterpret " + view.describe() + " as " + dtype);
        int last = view.rank() - 1;
        int width = dtype.byteSize();
        if (last < 0) {
            throw arguments.refuse("the element sizes differ, and there is no last axis to make up for that");
        }
        if (!view.hasStrides()
                || (view.size() > 0 && view.extent(last) > 1 && view.byteStrides()[last] != view.width())) {
            throw arguments.refuse(
                    "the element sizes differ, and the last axis is not adjacent in memory; copy it first");
        }
        long rowBytes = Allocation.byteSize("reinterpret", view.dtype(), Shape.of(view.extent(last)));
        if (rowBytes % width != 0) {
            throw arguments.refuse(
                    "the " + rowBytes + " bytes of the last axis are no whole elements of " + width + " bytes");
        }
        long[] extents = view.shape().toArray();
        extents[last] = rowBytes / width;
        Shape shape = arguments.shape(extents);
        Operand rows = view.distinct();
        long origin = view.size() == 0 ? 0 : view.origin();
        long[] strides = rows.byteStrides();
        strides[last] = width;
        long bits = origin;
        for (long stride : strides) {
            bits |= stride;
        }
        int unit = (int) Long.lowestOneBit(bits);
        if (unit < width
                && !IndexMap.of(inUnits(rows.shape(), rows.byteStrides(), origin, rows.unit()))
                        .isOneToOne()) {
            throw arguments.refuse("its rows overlap, so the new elements would overlap in part; copy it first");
        }
        long[] distinct = rows.shape().toArray();
        distinct[last] = extents[last];
        Layout layout = inUnits(Shape.of(distinct), strides, origin, unit);
        return new Operand(view.segment(), new Format(dtype, view.format().swapped()), layout, unit).spreadTo(shape);
    }

    private static Layout inUnits(Shape shape, long[] byteStrides, long origin, int unit) {
        long[] strides = new long[byteStrides.length];
        for (int axis = 0; axis < strides.length; axis++) {
            strides[axis] = byteStrides[axis] / unit;
        }
        return Layout.strided(shape, strides, origin / unit);
    }
}
