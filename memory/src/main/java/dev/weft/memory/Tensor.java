package dev.weft.memory;

import dev.weft.memory.element.Format;
import dev.weft.memory.element.Numbers;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Allocation;
import dev.weft.memory.operation.Arguments;
import dev.weft.memory.operation.Copy;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.Viewable;
import dev.weft.views.index.Layers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A memory segment seen through a layout, as elements of one type and byte order.
 *
 * <p>The segment holds the layout's source in row-major order, with no alignment required. Views of a tensor share its
 * memory, and all live as long as the segment's arena. Any thread that may use the segment may use the tensor.
 *
 * <p>The methods that get and set one element take the value first, and then a coordinate for each axis. A getter
 * converts as a {@linkplain #castTo(Tensor, Threads) cast} does. A masked position reads as its fill, and a write to it is
 * dropped. They throw {@link IndexOutOfBoundsException} for a position outside the shape, as any negative one is, and
 * {@link IllegalArgumentException} for one of another rank. A complex element is read by its parts alone.
 *
 * <p>A number that is given to a setter, or as a fill, is rounded as a cast would round it. It must fit the element type,
 * or else {@link IllegalArgumentException} is thrown. An integer fits an integer type if that width holds it as signed or
 * as unsigned, and a float does if its whole part is in the type's range. A number fits a float type unless it overflows.
 */
public final class Tensor implements Viewable<Tensor> {
    private final MemorySegment segment;
    private final DType dtype;
    private final ByteOrder order;
    private final Layers layout;
    // Made on first use, so that a view costs nothing for them. Racy but safe: they are immutable.
    private @Nullable Operand operand;
    private @Nullable Elements elements;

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
        return wrap(Allocation.zeros(arena, dtype, shape), dtype, Layout.rowMajor(shape));
    }

    /** Views the start of a segment as a row-major tensor, in native byte order. */
    public static Tensor wrap(MemorySegment segment, DType dtype, Shape shape) {
        return wrap(segment, dtype, Layout.rowMajor(shape));
    }

    /**
     * Views a segment through a layout, in native byte order. A segment with no end, such as a pointer that was
     * reinterpreted to the size {@code Long.MAX_VALUE}, is cut to the layout's source.
     *
     * @throws IllegalArgumentException if the segment is shorter than the layout's source
     */
    public static Tensor wrap(MemorySegment segment, DType dtype, Layout layout) {
        long needed = Allocation.byteSize("wrap", dtype, layout.sourceShape());
        if (needed > segment.byteSize()) {
            throw new IllegalArgumentException("wrap " + dtype + layout.shape() + ": the layout reaches " + needed
                    + " bytes, and the segment has " + segment.byteSize());
        }
        // The JDK's tests for overlap, also in its copies, overflow on a C pointer of size Long.MAX_VALUE.
        boolean unbounded = segment.address() + segment.byteSize() < 0;
        return new Tensor(
                unbounded ? segment.asSlice(0, needed) : segment, dtype, ByteOrder.nativeOrder(), Layers.of(layout));
    }

    /**
     * Views an array as a row-major tensor of float32, without a copy. With no extents it has rank 1.
     *
     * @throws IllegalArgumentException if the product of the extents is not the array's length
     */
    public static Tensor wrap(float[] data, long... extents) {
        return Storage.whole(MemorySegment.ofArray(data), DType.FLOAT32, extents);
    }

    /** {@linkplain #wrap(float[], long...) Views an array} as int8. See {@link #reinterpret} for uint8. */
    public static Tensor wrap(byte[] data, long... extents) {
        return Storage.whole(MemorySegment.ofArray(data), DType.INT8, extents);
    }

    /** {@linkplain #wrap(float[], long...) Views an array} as int16. */
    public static Tensor wrap(short[] data, long... extents) {
        return Storage.whole(MemorySegment.ofArray(data), DType.INT16, extents);
    }

    /** {@linkplain #wrap(float[], long...) Views an array} as uint16. */
    public static Tensor wrap(char[] data, long... extents) {
        return Storage.whole(MemorySegment.ofArray(data), DType.UINT16, extents);
    }

    /** {@linkplain #wrap(float[], long...) Views an array} as int32. */
    public static Tensor wrap(int[] data, long... extents) {
        return Storage.whole(MemorySegment.ofArray(data), DType.INT32, extents);
    }

    /** {@linkplain #wrap(float[], long...) Views an array} as int64. */
    public static Tensor wrap(long[] data, long... extents) {
        return Storage.whole(MemorySegment.ofArray(data), DType.INT64, extents);
    }

    /** {@linkplain #wrap(float[], long...) Views an array} as float64. */
    public static Tensor wrap(double[] data, long... extents) {
        return Storage.whole(MemorySegment.ofArray(data), DType.FLOAT64, extents);
    }

    /**
     * Views a buffer from its position to its limit as a row-major tensor, without a copy. With no extents it has rank
     * 1. The tensor keeps the byte order that the buffer has now, and is read-only if the buffer is.
     *
     * @throws IllegalArgumentException if the elements do not take exactly the buffer's remaining bytes
     */
    public static Tensor wrap(ByteBuffer buffer, DType dtype, long... extents) {
        return Storage.whole(MemorySegment.ofBuffer(buffer), dtype, extents).withOrder(buffer.order());
    }

    /** Returns the memory behind this tensor: all of it, whichever part the layout reaches. */
    public MemorySegment segment() {
        return segment;
    }

    /**
     * Returns exactly the bytes of this view, if its elements follow each other there in row-major and native byte order.
     * That is what a C function or a channel takes. For a {@linkplain #copy copy} it is always present. For a view
     * through a pad, a roll, an index list or a layout of your own, it may be absent even so.
     */
    public Optional<MemorySegment> denseSegment() {
        Operand view = operand();
        return (view.isDense() && !view.format().swapped()) || size() == 0
                ? Optional.of(view.reach())
                : Optional.empty();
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
        return new Tensor(segment, dtype, Objects.requireNonNull(changed, "order"), layout);
    }

    /**
     * Returns the same bytes, read as another type: int8 as uint8, say, or int16 as bfloat16. No value is converted.
     *
     * @throws IllegalArgumentException if the two types differ in size
     */
    public Tensor reinterpret(DType changed) {
        if (changed.byteSize() != dtype.byteSize()) {
            throw new IllegalArgumentException("reinterpret " + describe() + " as " + changed + ": the element sizes, "
                    + dtype.byteSize() + " and " + changed.byteSize() + " bytes, differ; wrap the segment instead");
        }
        return new Tensor(segment, changed, order, layout);
    }

    /** Returns the map from this tensor's positions to the elements of its segment. */
    public Layout layout() {
        return layout;
    }

    @Override
    public Shape shape() {
        return layout.shape();
    }

    /** Returns the number of axes. */
    public int rank() {
        return shape().rank();
    }

    /** Returns the {@linkplain Shape#extent extent} of an axis. */
    public long extent(int axis) {
        return shape().extent(axis);
    }

    /** Returns the number of elements. */
    public long size() {
        return shape().size();
    }

    @Override
    public Tensor view(Layout outer) {
        return new Tensor(segment, dtype, order, Layers.of(layout, outer));
    }

    @Override
    public Tensor pad(long[][] widths, Number fill) {
        return Viewable.super.pad(widths, fitting("pad", fill));
    }

    @Override
    public Tensor pad(int axis, long before, long after, Number fill) {
        return Viewable.super.pad(axis, before, after, fitting("pad", fill));
    }

    @Override
    public Tensor tiles(long[] sizes, Number fill) {
        return Viewable.super.tiles(sizes, fitting("tiles of", fill));
    }

    private Number fitting(String operation, Number value) {
        try {
            Numbers.bitsOf(value, dtype);
            return value;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(operation + " " + describe() + ": " + e.getMessage(), e);
        }
    }

    @Override
    public String describe() {
        return dtype.toString() + shape();
    }

    /** Returns whether an element is not zero. */
    public boolean getBoolean(long... position) {
        return (byte) elements().get(DType.BOOL, position) != 0;
    }

    /** Returns an element as int32. */
    public int getInt(long... position) {
        return (int) elements().get(DType.INT32, position);
    }

    /** Returns an element as int64. A uint64 keeps its bits. */
    public long getLong(long... position) {
        return elements().get(DType.INT64, position);
    }

    /** Returns an element as float32. */
    public float getFloat(long... position) {
        return Float.intBitsToFloat((int) elements().get(DType.FLOAT32, position));
    }

    /** Returns an element as float64. */
    public double getDouble(long... position) {
        return Double.longBitsToDouble(elements().get(DType.FLOAT64, position));
    }

    /** Returns the real part of a complex element, or a real element itself. */
    public double getReal(long... position) {
        return elements().getPart(0, position);
    }

    /** Returns the imaginary part of a complex element, or 0 for a real element. */
    public double getImaginary(long... position) {
        return elements().getPart(1, position);
    }

    /** Returns the bits of a real element unconverted, with zeros above them. They are the same in either byte order. */
    public long getBits(long... position) {
        return elements().getBits(position);
    }

    /** Returns {@link #getLong}, or {@code outside} for a position outside the shape. A masked one gives its fill. */
    public long getLongOr(long outside, long... position) {
        return elements().contains("get", position) ? getLong(position) : outside;
    }

    /** Returns {@link #getDouble}, or {@code outside} for a position outside the shape. A masked one gives its fill. */
    public double getDoubleOr(double outside, long... position) {
        return elements().contains("get", position) ? getDouble(position) : outside;
    }

    /** Sets an element to 1 or 0. */
    public void setBoolean(boolean value, long... position) {
        setLong(value ? 1 : 0, position);
    }

    /** Sets an element from an integer of any width. */
    public void setLong(long value, long... position) {
        elements().set(value, DType.INT64, position);
    }

    /** Sets an element from a float32. */
    public void setFloat(float value, long... position) {
        elements().set(Float.floatToRawIntBits(value), DType.FLOAT32, position);
    }

    /** Sets an element from a float64. */
    public void setDouble(double value, long... position) {
        elements().set(Double.doubleToRawLongBits(value), DType.FLOAT64, position);
    }

    /** Sets both parts of a complex element. A tensor of a real type refuses. */
    public void setComplex(double real, double imaginary, long... position) {
        elements().setParts(real, imaginary, position);
    }

    /** Sets a real element to the low bits of {@code bits}, unconverted. */
    public void setBits(long bits, long... position) {
        elements().setBits(bits, position);
    }

    /** Does {@link #setLong}, unless the position is outside the shape or masked. Returns whether it wrote. */
    public boolean trySetLong(long value, long... position) {
        return elements().contains("set", position) && elements().set(value, DType.INT64, position);
    }

    /** Does {@link #setDouble}, unless the position is outside the shape or masked. Returns whether it wrote. */
    public boolean trySetDouble(double value, long... position) {
        return elements().contains("set", position)
                && elements().set(Double.doubleToRawLongBits(value), DType.FLOAT64, position);
    }

    /** This tensor as the engine sees it. */
    Operand operand() {
        Operand known = operand;
        if (known == null) {
            known = new Operand(segment, Format.of(dtype, order), layout);
            operand = known;
        }
        return known;
    }

    private Elements elements() {
        Elements known = elements;
        if (known == null) {
            known = new Elements(this);
            elements = known;
        }
        return known;
    }

    /** Returns the elements in row-major order, cast to bool. See {@link #toFloatArray}. */
    public boolean[] toBooleanArray() {
        return Storage.toBooleans(this);
    }

    /** Returns the elements in row-major order, cast to int8. See {@link #toFloatArray}. */
    public byte[] toByteArray() {
        return Storage.toArray(this, DType.INT8, byte[]::new, MemorySegment::ofArray);
    }

    /** Returns the elements in row-major order, cast to int16. See {@link #toFloatArray}. */
    public short[] toShortArray() {
        return Storage.toArray(this, DType.INT16, short[]::new, MemorySegment::ofArray);
    }

    /** Returns the elements in row-major order, cast to int32. See {@link #toFloatArray}. */
    public int[] toIntArray() {
        return Storage.toArray(this, DType.INT32, int[]::new, MemorySegment::ofArray);
    }

    /** Returns the elements in row-major order, cast to int64. See {@link #toFloatArray}. */
    public long[] toLongArray() {
        return Storage.toArray(this, DType.INT64, long[]::new, MemorySegment::ofArray);
    }

    /** Returns the elements in row-major order, cast to float64. See {@link #toFloatArray}. */
    public double[] toDoubleArray() {
        return Storage.toArray(this, DType.FLOAT64, double[]::new, MemorySegment::ofArray);
    }

    /**
     * Returns the elements in row-major order in a new array, {@linkplain #castTo(Tensor, Threads) cast} to float32.
     *
     * @throws IllegalArgumentException if they are complex, or more than the 2^31 - 9 that an array holds
     */
    public float[] toFloatArray() {
        return Storage.toArray(this, DType.FLOAT32, float[]::new, MemorySegment::ofArray);
    }

    /** {@linkplain #fill(Number, Threads) Fills} on the calling thread. */
    public void fill(Number value) {
        fill(value, Threads.one());
    }

    /**
     * Sets every element that is not masked to a value. A complex element gets it as its real part.
     *
     * @throws IllegalArgumentException if the value does not fit the element type, or this view is read-only or repeats
     *     elements, as for the target of a {@linkplain #copyTo(Tensor, Threads) copy}
     */
    public void fill(Number value, Threads threads) {
        new Arguments(() -> "fill " + describe() + " with " + value).requireWritable(operand());
        Copy.fill(fitting("fill", value), operand(), Objects.requireNonNull(threads, "threads"), Settings.current());
    }

    /** Returns a row-major copy in new memory, in native byte order. */
    public Tensor copy(Arena arena) {
        return cast(arena, dtype);
    }

    /**
     * Returns a row-major {@linkplain #castTo(Tensor, Threads) cast} in new memory, as NumPy's {@code astype} does.
     *
     * @throws IllegalArgumentException if the types differ and one is complex
     */
    public Tensor cast(Arena arena, DType changed) {
        Tensor cast = allocate(arena, changed, shape());
        castTo(cast);
        return cast;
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
        CopyPlan.copy(this, target, Objects.requireNonNull(threads, "threads"));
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
        CopyPlan.cast(this, target, Objects.requireNonNull(threads, "threads"));
    }

    /**
     * Returns whether another tensor has this element type and shape, and the same {@linkplain #getBits bits} at each
     * position, whatever its layout and byte order. So a NaN equals itself, and 0.0 differs from -0.0. Bools compare by
     * their truth. In contrast, {@link #equals} is identity.
     */
    public boolean contentEquals(Tensor other) {
        return dtype == other.dtype && shape().equals(other.shape()) && Storage.haveSameBits(this, other);
    }

    /**
     * Returns the type and the shape, and under them the values as NumPy prints them: of more than 1000, only three at
     * each end of an axis. If they cannot be read, as after the arena has closed, the text gives the cause instead.
     */
    @Override
    public String toString() {
        return Printer.print(this);
    }
}
