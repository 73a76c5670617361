package dev.weft.memory.execution;

import dev.weft.memory.DType;
import dev.weft.memory.element.Format;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.Slice;
import dev.weft.views.Viewable;
import dev.weft.views.index.IndexMap;
import dev.weft.views.index.Layers;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the engine knows of a tensor: memory, the format of its elements, and the map from positions to them. */
public final class Operand implements Viewable<Operand> {
    private final MemorySegment segment;
    private final Format format;
    private final Layers layout;
    private final int unit;
    private final @Nullable Computed computed;

    /** The segment holds all of the layout's source. */
    public Operand(MemorySegment segment, Format format, Layout layout) {
        this(segment, format, layout, format.width());
    }

    /** For a layout that counts in {@linkplain #unit units} of so many bytes. */
    public Operand(MemorySegment segment, Format format, Layout layout, int unit) {
        this(segment, format, layout, unit, null);
    }

    private Operand(MemorySegment segment, Format format, Layout layout, int unit, @Nullable Computed computed) {
        this.computed = computed;
        this.unit = unit;
        this.segment = segment;
        this.format = format;
        this.layout = Layers.of(layout);
    }

    /** The start of a segment, in row-major order. */
    public static Operand dense(MemorySegment segment, Format format, Shape shape) {
        return new Operand(segment, format, Layout.rowMajor(shape));
    }

    /** An operand without memory. Its segment is empty, so that nothing can read it by mistake. */
    public static Operand standingFor(Computed computed, Format format, Layout layout) {
        return new Operand(MemorySegment.ofArray(new byte[0]), format, layout, format.width(), computed);
    }

    /** Null if it has memory. */
    public @Nullable Computed computed() {
        return computed;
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

    /**
     * The bytes that one step of the map's result stands for. That is the width, except in a field of packed structs,
     * whose elements lie no multiple of it apart. Two elements never overlap in part.
     */
    public int unit() {
        return unit;
    }

    public boolean isPacked() {
        return unit != width();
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
        return map().base() * unit;
    }

    /** The bytes from the base to the end of all that the view may reach. */
    public long span() {
        return size() == 0 ? 0 : (map().span() - 1) * unit + width();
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
        return isDense() || map().strides() != null;
    }

    /** The byte offset of the first position of a view that has strides, and is not empty. */
    public long origin() {
        return map().elementAt(0) * unit;
    }

    /** The strides of a view that has them, in bytes. */
    public long[] byteStrides() {
        long[] strides = Objects.requireNonNull(map().strides());
        for (int axis = 0; axis < strides.length; axis++) {
            strides[axis] *= unit;
        }
        return strides;
    }

    /** Whether no two positions share an element, so that they may be written in any order. */
    public boolean isOneToOne() {
        return map().isOneToOne();
    }

    /** Whether both are certain to read alike. A user's layout is not asked for its equality. */
    @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"})
    public boolean isSameAs(Operand other) {
        return this == other
                || (segment == other.segment
                        && format.equals(other.format)
                        && unit == other.unit
                        && base() == other.base()
                        && map().isBuiltIn()
                        && map().equals(other.map()));
    }

    /** Whether it lies in a mapped file, which no vector or native kernel may touch. See {@link PageFaults}. */
    public boolean isMapped() {
        return segment.isMapped();
    }

    @Override
    public Operand view(Layout outer) {
        return new Operand(segment, format, Layers.of(layout, outer), unit, computed);
    }

    /** The real parts of complex elements. */
    public Operand real() {
        return part(Layers.of(everyOtherPart(0), layout));
    }

    /** The imaginary parts of complex elements. */
    public Operand imaginary() {
        return part(ZeroFills.chain(everyOtherPart(1), layout));
    }

    /** From the elements of the source to one part of each. */
    private Layout everyOtherPart(int part) {
        Shape source = layout.sourceShape();
        long[] step = {unit / partUnit()};
        return Layout.strided(Shape.of(source.size()), step, part * width() / 2 / partUnit())
                .reshape(source);
    }

    private int partUnit() {
        return Math.min(unit, width() / 2);
    }

    private Operand part(Layout parts) {
        return new Operand(segment, format.part(), parts, partUnit());
    }

    /** The same view of other memory. */
    public Operand in(MemorySegment other) {
        return new Operand(other, format, layout, unit);
    }

    /** Another view of the same memory. The strides and the origin are multiples of the unit. */
    public Operand withByteStrides(Shape shape, long[] byteStrides, long origin) {
        long[] strides = new long[byteStrides.length];
        for (int axis = 0; axis < strides.length; axis++) {
            strides[axis] = byteStrides[axis] / unit;
        }
        return new Operand(segment, format, Layout.strided(shape, strides, origin / unit), unit, computed);
    }

    /** A reshape, or this if it has these extents. */
    public Operand withExtents(long[] extents) {
        boolean same = extents.length == rank();
        for (int axis = 0; same && axis < extents.length; axis++) {
            same = extents[axis] == extent(axis);
        }
        return same ? this : reshape(extents);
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
        long[] strides = isDense() ? null : map().strides();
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
