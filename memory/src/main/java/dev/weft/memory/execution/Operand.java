package dev.weft.memory.execution;

import dev.weft.memory.DType;
import dev.weft.memory.element.Format;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.Slice;
import dev.weft.views.Viewable;
import dev.weft.views.index.Aliasing;
import dev.weft.views.index.IndexMap;
import dev.weft.views.index.Layers;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** What the engine knows of a tensor: memory, the format of its elements, and the map from positions to them. */
public final class Operand implements Viewable<Operand> {
    private final MemorySegment segment;
    private final Format format;
    private final Layers layout;

    /** The segment holds all of the layout's source. */
    public Operand(MemorySegment segment, Format format, Layout layout) {
        this.segment = segment;
        this.format = format;
        this.layout = Layers.of(layout);
    }

    /** The start of a segment, in row-major order. */
    public static Operand dense(MemorySegment segment, Format format, Shape shape) {
        return new Operand(segment, format, Layout.rowMajor(shape));
    }

    public MemorySegment segment() {
        return segment;
    }

    public Format format() {
        return format;
    }

    public DType dtype() {
        return format.dtype();
    }

    /** The size of an element in bytes. */
    public int width() {
        return format.width();
    }

    public Layout layout() {
        return layout;
    }

    public IndexMap map() {
        return layout.simplified();
    }

    @Override
    public Shape shape() {
        return layout.shape();
    }

    public int rank() {
        return shape().rank();
    }

    public long extent(int axis) {
        return shape().extent(axis);
    }

    public long size() {
        return shape().size();
    }

    /** The bytes of all positions, as far as a long can say it. */
    public long byteSize() {
        return Math.min(size(), Long.MAX_VALUE / width()) * width();
    }

    /** The byte offset that the map counts from. The view reaches nothing before it. */
    public long base() {
        return map().base() * width();
    }

    /** The bytes from the base to the end of all that the view may reach. */
    public long span() {
        return size() == 0 ? 0 : map().span() * width();
    }

    /** Those bytes. Of a dense view, exactly its elements. */
    public MemorySegment reach() {
        return segment.asSlice(size() == 0 ? 0 : base(), span());
    }

    /** Whether the elements follow each other in row-major order. */
    public boolean isDense() {
        return map().stages().isEmpty();
    }

    /** Whether one stride for each axis leads to an element. */
    public boolean hasStrides() {
        return map().strides() != null;
    }

    /** The byte offset of the first position of a view that has strides, and is not empty. */
    public long origin() {
        return map().elementAt(0) * width();
    }

    /** The strides of a view that has them, in bytes. */
    public long[] byteStrides() {
        long[] strides = Objects.requireNonNull(map().strides());
        for (int axis = 0; axis < strides.length; axis++) {
            strides[axis] *= width();
        }
        return strides;
    }

    /** Whether no two positions share an element, so that they may be written in any order. */
    public boolean isOneToOne() {
        return map().aliasing() == Aliasing.NONE;
    }

    /** Whether it lies in a mapped file, which no vector or native kernel may touch. See {@link PageFaults}. */
    public boolean isMapped() {
        return segment.isMapped();
    }

    @Override
    public Operand view(Layout outer) {
        return new Operand(segment, format, Layers.of(layout, outer));
    }

    /** A reshape, or this if it has these extents. */
    public Operand withExtents(long[] extents) {
        return Shape.of(extents).equals(shape()) ? this : reshape(extents);
    }

    /** A broadcast, or this if it has that shape. */
    public Operand spreadTo(Shape shape) {
        return shape.equals(shape()) ? this : broadcast(shape);
    }

    /** The first so many positions of each axis. */
    public Operand corner(long... extents) {
        if (Shape.of(extents).equals(shape())) {
            return this;
        }
        Slice[] ranges = new Slice[extents.length];
        for (int axis = 0; axis < extents.length; axis++) {
            ranges[axis] = Slice.until(extents[axis]);
        }
        return slice(ranges);
    }

    /** The view with each axis that only repeats cut to one position. It broadcasts back to what it was. */
    public Operand distinct() {
        long[] strides = map().strides();
        if (strides == null || size() == 0) {
            return this;
        }
        long[] extents = shape().toArray();
        for (int axis = 0; axis < extents.length; axis++) {
            extents[axis] = strides[axis] == 0 ? 1 : extents[axis];
        }
        return corner(extents);
    }

    @Override
    public String describe() {
        return dtype().toString() + shape();
    }
}
