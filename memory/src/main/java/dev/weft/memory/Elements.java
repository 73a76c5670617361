package dev.weft.memory;

import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.element.Numbers;
import dev.weft.memory.execution.PageFaults;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.index.AxisMap;
import dev.weft.views.index.IndexMap;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;

/** Reads and writes a tensor one element at a time. Values travel as the bits of a stated type. */
final class Elements {
    private final MemorySegment segment;
    private final Format format;
    /** The type of a real element, or of each half of a complex one. */
    private final DType partType;

    private final IndexMap map;
    private final int unit;
    private final long[] extents;
    /** Whether the strides lead straight to an element. If not, they give the row-major index for the map. */
    private final boolean strided;

    private final long[] strides;
    private final long origin;

    Elements(Tensor tensor) {
        segment = tensor.segment();
        format = tensor.operand().format();
        partType = Conversions.partOf(tensor.dtype());
        map = IndexMap.of(tensor.layout());
        unit = tensor.layoutUnit();
        extents = tensor.shape().toArray();
        long[] direct = map.strides();
        strided = direct != null;
        strides = direct != null ? direct : rowMajorStrides(tensor.shape());
        origin = strided && tensor.shape().size() > 0 ? map.elementAt(0) : 0;
    }

    private static long[] rowMajorStrides(Shape shape) {
        return Objects.requireNonNull(IndexMap.of(Layout.rowMajor(shape)).strides());
    }

    /** A position of the wrong rank is a mistake wherever it points, so even a checked access refuses it. */
    boolean contains(String operation, long[] position) {
        requireRank(operation, position);
        return map.shape().contains(position);
    }

    long get(DType as, long[] position) {
        if (format.dtype().isComplex()) {
            throw new IllegalArgumentException(
                    name("get", position) + "the element is complex; use getReal and getImaginary");
        }
        return Conversions.convert(load(0, position), partType, as);
    }

    long getBits(long[] position) {
        return get(partType, position) & (-1L >>> (Long.SIZE - Byte.SIZE * format.width()));
    }

    double getPart(int part, long[] position) {
        return Double.longBitsToDouble(Conversions.convert(load(part, position), partType, DType.FLOAT64));
    }

    /** Returns whether it wrote. A complex element gets the value as its real part. */
    boolean set(long bits, DType from, long[] position) {
        return store(fitted(bits, from, position), 0, position);
    }

    private long fitted(long bits, DType from, long[] position) {
        if (!Numbers.fits(bits, from, partType, partType.byteSize())) {
            throw new IllegalArgumentException(name("set", position) + Numbers.misfit(bits, from, format.dtype()));
        }
        return Conversions.convert(bits, from, partType);
    }

    void setBits(long bits, long[] position) {
        if (format.dtype().isComplex()) {
            throw new IllegalArgumentException(name("set", position) + "the element is complex; use setComplex");
        }
        store(bits, 0, position);
    }

    void setParts(double real, double imaginary, long[] position) {
        if (!format.dtype().isComplex()) {
            throw new IllegalArgumentException(name("set", position) + "the element has no imaginary part");
        }
        store(
                fitted(Double.doubleToRawLongBits(real), DType.FLOAT64, position),
                fitted(Double.doubleToRawLongBits(imaginary), DType.FLOAT64, position),
                position);
    }

    private long load(int part, long[] position) {
        long at = locate("get", position);
        if (part == 1 && !format.dtype().isComplex()) {
            return 0;
        }
        long element = strided ? at : map.elementAt(at);
        if (element == AxisMap.MASKED) {
            return part == 0 ? Numbers.bitsOf(map.fillAt(at), partType) : 0;
        }
        return format.load(segment, element * unit, part);
    }

    private boolean store(long real, long imaginary, long[] position) {
        long at = locate("set", position);
        long element = strided ? at : map.elementAt(at);
        if (element == AxisMap.MASKED) {
            return false;
        }
        format.store(segment, element * unit, 0, real);
        if (format.dtype().isComplex()) {
            format.store(segment, element * unit, 1, imaginary);
        }
        if (segment.isMapped()) {
            // A full disk must fail this call, and not some later one.
            PageFaults.report();
        }
        return true;
    }

    private long locate(String operation, long[] position) {
        requireRank(operation, position);
        long at = origin;
        for (int axis = 0; axis < position.length; axis++) {
            long index = position[axis];
            if (index < 0 || index >= extents[axis]) {
                throw new IndexOutOfBoundsException(name(operation, position) + "index " + index + " is outside axis "
                        + axis + " of extent " + extents[axis]);
            }
            at += index * strides[axis];
        }
        return at;
    }

    private void requireRank(String operation, long[] position) {
        if (position.length != extents.length) {
            throw new IllegalArgumentException(
                    name(operation, position) + "the position has rank " + position.length + ", not " + extents.length);
        }
    }

    private String name(String operation, long[] position) {
        return operation + " " + Arrays.toString(position) + " of " + format.dtype() + map.shape() + ": ";
    }
}
