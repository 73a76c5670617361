package dev.weft.memory.element;

import dev.weft.memory.DType;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.index.Arithmetic;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Where the numbers of one field lie in a struct, or in an array of structs. Offsets and strides count bytes.
 *
 * @param axes one for each array on the way to the numbers, outermost first
 */
public record Field(DType dtype, ByteOrder order, long offset, List<Repeat> axes) {
    /** One axis. */
    public record Repeat(long extent, long stride) {}

    /** A single number. */
    public static Field of(DType dtype, ByteOrder order) {
        return new Field(dtype, order, 0, List.of());
    }

    /** This field in a struct that has its holder so many bytes in. */
    public Field after(long bytes) {
        return new Field(dtype, order, offset + bytes, axes);
    }

    /** This field in an array of its holder, whose size is given. The caller has checked the size of the array. */
    public Field repeated(Shape shape, boolean columnMajor, long holderBytes) {
        List<Repeat> all = new ArrayList<>();
        long stride = holderBytes;
        for (int k = 0; k < shape.rank(); k++) {
            long extent = shape.extent(columnMajor ? k : -1 - k);
            all.add(columnMajor ? k : 0, new Repeat(extent, stride));
            stride *= extent;
        }
        all.addAll(axes);
        return new Field(dtype, order, offset, List.copyOf(all));
    }

    public Shape shape() {
        long[] extents = new long[axes.size()];
        for (int k = 0; k < extents.length; k++) {
            extents[k] = axes.get(k).extent();
        }
        return Shape.of(extents);
    }

    /** The most bytes that divide the width and each stride that is taken. Only in packed structs is it below the width. */
    public int unit() {
        long unit = dtype.byteSize();
        if (shape().size() > 0) {
            for (Repeat axis : axes) {
                unit = axis.extent() > 1 ? Arithmetic.gcd(unit, axis.stride()) : unit;
            }
        }
        return (int) unit;
    }

    /** The map from positions to so many {@linkplain #unit units} after the offset. */
    public Layout layout() {
        return after(-offset).layoutInHolder(unit());
    }

    /** The map from positions to units from the start of the holder. The unit divides the offset and {@link #unit}. */
    public Layout layoutInHolder(int unit) {
        long[] strides = new long[axes.size()];
        for (int k = 0; k < strides.length; k++) {
            strides[k] = axes.get(k).stride() / unit;
        }
        return Layout.strided(shape(), strides, offset / unit);
    }
}
