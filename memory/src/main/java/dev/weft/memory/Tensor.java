package dev.weft.memory;

import dev.weft.memory.engine.Engine;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.Viewable;
import dev.weft.views.index.Layers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/**
 * A memory segment seen through a layout, as elements of one type and byte order.
 *
 * <p>The segment holds the layout's source in row-major order, with no alignment required. Views of a tensor share its
 * memory, and all live as long as the segment's arena. Any thread that may use the segment may use the tensor.
 */
public final class Tensor implements Viewable<Tensor> {
    private final MemorySegment segment;
    private final DType dtype;
    private final ByteOrder order;
    private final Layers layout;

    private Tensor(MemorySegment segment, DType dtype, ByteOrder order, Layers layout) {
        this.segment = segment;
        this.dtype = dtype;
        this.order = order;
        this.layout = layout;
    }

    /** Allocates a row-major tensor of zeros. */
    public static Tensor allocate(Arena arena, DType dtype, long... extents) {
        return allocate(arena, dtype, Shape.of(extents));
    }

    /** Allocates a row-major tensor of zeros. With the native stubs, a large one lies on huge pages. */
    public static Tensor allocate(Arena arena, DType dtype, Shape shape) {
        return wrap(Engine.allocate(arena, byteSize(dtype, shape)), dtype, Layout.rowMajor(shape));
    }

    /** Views the start of a segment as a row-major tensor, in native byte order. */
    public static Tensor wrap(MemorySegment segment, DType dtype, Shape shape) {
        return wrap(segment, dtype, Layout.rowMajor(shape));
    }

    /**
     * Views a segment through a layout, in native byte order.
     *
     * @throws IllegalArgumentException if the segment is shorter than the layout's source
     */
    public static Tensor wrap(MemorySegment segment, DType dtype, Layout layout) {
        long needed = byteSize(dtype, layout.sourceShape());
        if (needed > segment.byteSize()) {
            throw new IllegalArgumentException("wrap " + dtype + layout.shape() + ": the layout reaches " + needed
                    + " bytes, and the segment has " + segment.byteSize());
        }
        return new Tensor(segment, dtype, ByteOrder.nativeOrder(), Layers.of(layout));
    }

    private static long byteSize(DType dtype, Shape shape) {
        if (shape.size() > Long.MAX_VALUE / dtype.byteSize()) {
            throw new IllegalArgumentException(dtype + "" + shape + " is past the limit of 2^63 - 1 bytes");
        }
        return shape.size() * dtype.byteSize();
    }

    /** Returns the memory behind this tensor: all of it, whichever part the layout reaches. */
    public MemorySegment segment() {
        return segment;
    }

    /** Returns the type of the elements. */
    public DType dtype() {
        return dtype;
    }

    /** Returns the byte order of the elements. */
    public ByteOrder order() {
        return order;
    }

    /** Returns the same bytes, read in another byte order. */
    public Tensor withOrder(ByteOrder changed) {
        return new Tensor(segment, dtype, changed, layout);
    }

    /** Returns the map from this tensor's positions to the elements of its segment. */
    public Layout layout() {
        return layout;
    }

    @Override
    public Shape shape() {
        return layout.shape();
    }

    @Override
    public Tensor view(Layout outer) {
        return new Tensor(segment, dtype, order, Layers.of(layout, outer));
    }

    @Override
    public String describe() {
        return dtype.toString() + shape();
    }

    /** {@linkplain #copyTo(Tensor, Threads) Copies} on the calling thread. */
    public void copyTo(Tensor target) {
        copyTo(target, Threads.one());
    }

    /**
     * Copies every element to the same position of {@code target}, and keeps every bit of its value. If the two
     * overlap, the result is as if all of this tensor was read first.
     *
     * @throws IllegalArgumentException if the shapes or the element types differ, or the target was made through a
     *     broadcast, windows or a pad that maps two of its positions to one
     */
    public void copyTo(Tensor target, Threads threads) {
        CopyPlan.copy(this, target, threads);
    }

    /** {@linkplain #castTo(Tensor, Threads) Casts} on the calling thread. */
    public void castTo(Tensor target) {
        castTo(target, Threads.one());
    }

    /**
     * {@linkplain #copyTo(Tensor, Threads) Copies}, and converts to the target's element type in the same pass. Floats
     * round to nearest even, a float saturates to an integer with NaN as 0, and integers wrap.
     *
     * @throws IllegalArgumentException as a copy does, or if the types differ and one is complex
     */
    public void castTo(Tensor target, Threads threads) {
        CopyPlan.cast(this, target, threads);
    }
}
