package dev.weft.memory;

import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Allocation;
import dev.weft.memory.operation.Arguments;
import dev.weft.memory.operation.Copy;
import dev.weft.memory.operation.Regrouping;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.Viewable;
import dev.weft.views.index.Layers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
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
public final class Tensor extends Source implements Viewable<Tensor> {
    private final MemorySegment segment;
    private final DType dtype;
    private final ByteOrder order;
    private final Layers layout;
    private final int unit;
    // Made on first use, so that a view costs nothing for them. Racy but safe: they are immutable.
    private @Nullable Operand operand;
    private @Nullable Expression expression;
    private @Nullable Elements elements;

    Tensor(MemorySegment segment, DType dtype, ByteOrder order, Layers layout, int unit) {
        this.segment = segment;
        this.dtype = dtype;
        this.order = order;
        this.layout = layout;
        this.unit = unit;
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
                unbounded ? segment.asSlice(0, needed) : segment,
                dtype,
                ByteOrder.nativeOrder(),
                Layers.of(layout),
                dtype.byteSize());
    }

    /**
     * Views an array as a row-major tensor of float32, without a copy. With no extents it has rank 1. One extent may be
     * -1, and is then worked out.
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
     * Views a part of an array as a row-major tensor of float32, without a copy.
     *
     * @param offset the index of the first element
     * @throws IllegalArgumentException if the part does not lie inside the array
     */
    public static Tensor wrap(float[] data, int offset, Shape shape) {
        return Storage.part(MemorySegment.ofArray(data), DType.FLOAT32, offset, shape);
    }

    /** {@linkplain #wrap(float[], int, Shape) Views a part of an array} as int8. */
    public static Tensor wrap(byte[] data, int offset, Shape shape) {
        return Storage.part(MemorySegment.ofArray(data), DType.INT8, offset, shape);
    }

    /** {@linkplain #wrap(float[], int, Shape) Views a part of an array} as int16. */
    public static Tensor wrap(short[] data, int offset, Shape shape) {
        return Storage.part(MemorySegment.ofArray(data), DType.INT16, offset, shape);
    }

    /** {@linkplain #wrap(float[], int, Shape) Views a part of an array} as uint16. */
    public static Tensor wrap(char[] data, int offset, Shape shape) {
        return Storage.part(MemorySegment.ofArray(data), DType.UINT16, offset, shape);
    }

    /** {@linkplain #wrap(float[], int, Shape) Views a part of an array} as int32. */
    public static Tensor wrap(int[] data, int offset, Shape shape) {
        return Storage.part(MemorySegment.ofArray(data), DType.INT32, offset, shape);
    }

    /** {@linkplain #wrap(float[], int, Shape) Views a part of an array} as int64. */
    public static Tensor wrap(long[] data, int offset, Shape shape) {
        return Storage.part(MemorySegment.ofArray(data), DType.INT64, offset, shape);
    }

    /** {@linkplain #wrap(float[], int, Shape) Views a part of an array} as float64. */
    public static Tensor wrap(double[] data, int offset, Shape shape) {
        return Storage.part(MemorySegment.ofArray(data), DType.FLOAT64, offset, shape);
    }

    /**
     * Views a buffer from its position to its limit as a row-major tensor, without a copy. With no extents it has rank
     * 1, and one extent may be -1. The tensor keeps the byte order that the buffer has now, and is read-only if the buffer
     * is. The buffer's position does not move.
     *
     * @throws IllegalArgumentException if the elements do not take exactly the buffer's remaining bytes
     */
    public static Tensor wrap(ByteBuffer buffer, DType dtype, long... extents) {
        return Storage.remaining(buffer, buffer.order(), dtype, extents);
    }

    /** {@linkplain #wrap(ByteBuffer, DType, long...) Views a buffer} as int16. */
    public static Tensor wrap(ShortBuffer buffer, long... extents) {
        return Storage.remaining(buffer, buffer.order(), DType.INT16, extents);
    }

    /** {@linkplain #wrap(ByteBuffer, DType, long...) Views a buffer} as uint16. One that wraps a string is refused. */
    public static Tensor wrap(CharBuffer buffer, long... extents) {
        return Storage.remaining(buffer, buffer.order(), DType.UINT16, extents);
    }

    /** {@linkplain #wrap(ByteBuffer, DType, long...) Views a buffer} as int32. */
    public static Tensor wrap(IntBuffer buffer, long... extents) {
        return Storage.remaining(buffer, buffer.order(), DType.INT32, extents);
    }

    /** {@linkplain #wrap(ByteBuffer, DType, long...) Views a buffer} as int64. */
    public static Tensor wrap(LongBuffer buffer, long... extents) {
        return Storage.remaining(buffer, buffer.order(), DType.INT64, extents);
    }

    /** {@linkplain #wrap(ByteBuffer, DType, long...) Views a buffer} as float32. */
    public static Tensor wrap(FloatBuffer buffer, long... extents) {
        return Storage.remaining(buffer, buffer.order(), DType.FLOAT32, extents);
    }

    /** {@linkplain #wrap(ByteBuffer, DType, long...) Views a buffer} as float64. */
    public static Tensor wrap(DoubleBuffer buffer, long... extents) {
        return Storage.remaining(buffer, buffer.order(), DType.FLOAT64, extents);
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

    /**
     * Returns this tensor's own memory as a buffer in the tensor's byte order, with no copy. The buffer runs from 0 to its
     * capacity, and lives as long as the tensor. It is direct if the memory is off the heap, and read-only if that is.
     *
     * @throws IllegalArgumentException if the elements do not follow each other in row-major order, take more than
     *     2^31 - 9 bytes, or lie in a Java array that is no {@code byte[]}
     */
    public ByteBuffer asByteBuffer() {
        return Buffers.bytes(this);
    }

    /**
     * Returns float32 elements as a {@linkplain #asByteBuffer buffer}, with no copy. They may also be those of a writable
     * {@code float[]}, in native byte order.
     *
     * @throws IllegalArgumentException for another element type, or where {@link #asByteBuffer} would refuse other memory
     */
    public FloatBuffer asFloatBuffer() {
        return Buffers.floats(this);
    }

    /** Returns float64 elements as a {@linkplain #asFloatBuffer typed buffer}. */
    public DoubleBuffer asDoubleBuffer() {
        return Buffers.doubles(this);
    }

    /** Returns the bits of int16, uint16, float16 or bfloat16 elements as a {@linkplain #asFloatBuffer typed buffer}. */
    public ShortBuffer asShortBuffer() {
        return Buffers.shorts(this);
    }

    /** Returns uint16 elements as a {@linkplain #asFloatBuffer typed buffer}. */
    public CharBuffer asCharBuffer() {
        return Buffers.chars(this);
    }

    /** Returns the bits of int32 or uint32 elements as a {@linkplain #asFloatBuffer typed buffer}. */
    public IntBuffer asIntBuffer() {
        return Buffers.ints(this);
    }

    /** Returns the bits of int64 or uint64 elements as a {@linkplain #asFloatBuffer typed buffer}. */
    public LongBuffer asLongBuffer() {
        return Buffers.longs(this);
    }

    /**
     * Returns the bytes of a step along each axis, if one number for each says where all elements lie. An axis of extent 1,
     * and every axis of an empty tensor, has 0. They are absent after a pad, a roll, an index list, a layout of your own, or
     * a reshape that joins axes which lie apart.
     */
    public Optional<long[]> byteStrides() {
        return operand().hasStrides() ? Optional.of(operand().byteStrides()) : Optional.empty();
    }

    /** Returns where in the segment the first element lies, if the tensor has {@linkplain #byteStrides strides}. */
    public OptionalLong byteOffset() {
        return operand().hasStrides()
                ? OptionalLong.of(size() == 0 ? 0 : operand().origin())
                : OptionalLong.empty();
    }

    @Override
    public DType dtype() {
        return dtype;
    }

    /** Returns the byte order of the elements. */
    public ByteOrder order() {
        return order;
    }

    /** Returns the same bytes, read in another byte order. */
    public Tensor withOrder(ByteOrder changed) {
        return new Tensor(segment, dtype, Objects.requireNonNull(changed, "order"), layout, unit);
    }

    /**
     * Returns the same bytes, read as another type: int8 as uint8, say, or int16 as bfloat16. No value is converted. If the
     * types differ in size, the extent of the last axis changes to match, as in NumPy's {@code view}.
     *
     * @throws IllegalArgumentException if the sizes differ, unless the tensor has {@linkplain #byteStrides strides} and a
     *     last axis of adjacent elements whose bytes make whole elements of the new type
     */
    public Tensor reinterpret(DType changed) {
        if (changed.byteSize() == dtype.byteSize()) {
            return new Tensor(segment, changed, order, layout, unit);
        }
        return viewOf(Regrouping.of(operand(), changed));
    }

    /** Returns the real parts of complex elements as a view of float32 or float64. A real tensor returns itself. */
    public Tensor real() {
        return dtype.isComplex() ? viewOf(operand().real()) : this;
    }

    /**
     * Returns the imaginary parts of complex elements as a view of float32 or float64, in which a masked position reads
     * as 0. A real tensor returns read-only zeros of its own type and shape.
     */
    public Tensor imaginary() {
        return dtype.isComplex() ? viewOf(operand().imaginary()) : Storage.zerosLike(this);
    }

    private Tensor viewOf(Operand part) {
        return new Tensor(segment, part.dtype(), order, Layers.of(part.layout()), part.unit());
    }

    /** Returns the map from this tensor's positions to the elements of its segment. See also {@link #layoutUnit}. */
    public Layout layout() {
        return layout;
    }

    /**
     * Returns the bytes from one position of the layout's source to the next. That is the size of an element, except in
     * a {@linkplain Structs#field field} of packed structs, where it is less.
     */
    public int layoutUnit() {
        return unit;
    }

    @Override
    public Shape shape() {
        return layout.shape();
    }

    @Override
    public Tensor view(Layout outer) {
        return new Tensor(segment, dtype, order, Layers.of(layout, outer), unit);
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

    @Override
    public Tensor tiles(long[] sizes, long[] halo, Number fill) {
        return Viewable.super.tiles(sizes, halo, fitting("tiles of", fill));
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

    /** Sets an element from an int32. */
    public void setInt(int value, long... position) {
        setLong(value, position);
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
            known = new Operand(segment, Format.of(dtype, order), layout, unit);
            operand = known;
        }
        return known;
    }

    @Override
    Expression expression() {
        Expression known = expression;
        if (known == null) {
            known = Expression.of(operand());
            expression = known;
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
        return describe() + Printer.values(this);
    }
}
