package dev.weft.memory;

import dev.weft.memory.element.Format;
import dev.weft.memory.element.Numbers;
import dev.weft.memory.kernel.Templates;
import dev.weft.views.Shape;
import dev.weft.views.index.IndexMap;
import dev.weft.views.index.SeparateAxes;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the elements of one view by their coordinates, for hot loops. It allocates nothing, and on a strided
 * view it compiles to about what a loop written over the segment would.
 *
 * <p>The methods do what those of the same names in {@link Tensor} do. A getter converts as a {@linkplain
 * Tensor#castTo(Tensor, Threads) cast} does. A masked position reads as its fill, and a write to it is dropped. They
 * throw {@link IndexOutOfBoundsException} for a position outside the shape, as any negative one is, and {@link
 * IllegalArgumentException} for one of another rank or a value that does not fit the element type. Past rank 4, pass an array and reuse it.
 *
 * <p>A setter takes the value first. An accessor is immutable, and any thread that may use the tensor may use it. The
 * class cannot be extended.
 */
public abstract class Accessor {
    /** What changes an accessor's code. It holds no stride, so a loop that meets many layouts still meets one class. */
    record Key(Format format, int unit, Class<? extends MemorySegment> segment, Way way) {}

    /** What leads from a position to its element. */
    enum Way {
        /** One stride for each axis. */
        STRIDES,
        /** The terms of {@link SeparateAxes}. */
        TERMS,
        /** The stages of the index map. */
        STAGES
    }

    Accessor() {}

    /**
     * Returns an accessor of a tensor. Make it outside the loop.
     *
     * @throws IllegalArgumentException if the elements are complex
     */
    public static Accessor of(Tensor tensor) {
        if (tensor.dtype().isComplex()) {
            throw new IllegalArgumentException(
                    "access " + tensor.describe() + ": the elements are complex; use getReal and getImaginary");
        }
        IndexMap map = IndexMap.of(tensor.layout());
        boolean strided = map.strides() != null;
        SeparateAxes axes = strided ? null : termsOf(map, tensor);
        Way way = strided ? Way.STRIDES : axes != null ? Way.TERMS : Way.STAGES;
        Key key = new Key(
                tensor.operand().format(), tensor.layoutUnit(), tensor.segment().getClass(), way);
        return Templates.instance(MethodHandles.lookup(), Accessor.class, AccessorTemplate.class, key)
                .over(tensor, axes);
    }

    /** A fill that does not fit is refused only where it is read, which takes the stages. */
    private static @Nullable SeparateAxes termsOf(IndexMap map, Tensor tensor) {
        SeparateAxes axes = SeparateAxes.of(map, tensor.layoutUnit());
        try {
            if (axes != null && axes.fill() != null) {
                Numbers.bitsOf(axes.fill(), tensor.dtype());
            }
            return axes;
        } catch (IllegalArgumentException _) {
            return null;
        }
    }

    /** An accessor of this one's class, for a tensor with the same key. */
    abstract Accessor over(Tensor tensor, @Nullable SeparateAxes axes);

    /** Returns the extents that positions must lie in. */
    public abstract Shape shape();

    /** Returns an element of a view of rank 1 as int32. */
    public abstract int getInt(long i);

    /** Returns an element of a view of rank 2 as int32. */
    public abstract int getInt(long i, long j);

    /** Returns an element of a view of rank 3 as int32. */
    public abstract int getInt(long i, long j, long k);

    /** Returns an element of a view of rank 4 as int32. */
    public abstract int getInt(long i, long j, long k, long l);

    /** Returns an element of a view of any rank as int32. */
    public abstract int getInt(long... position);

    /** Returns an element of a view of rank 1 as int64. */
    public abstract long getLong(long i);

    /** Returns an element of a view of rank 2 as int64. */
    public abstract long getLong(long i, long j);

    /** Returns an element of a view of rank 3 as int64. */
    public abstract long getLong(long i, long j, long k);

    /** Returns an element of a view of rank 4 as int64. */
    public abstract long getLong(long i, long j, long k, long l);

    /** Returns an element of a view of any rank as int64. */
    public abstract long getLong(long... position);

    /** Returns an element of a view of rank 1 as float32. */
    public abstract float getFloat(long i);

    /** Returns an element of a view of rank 2 as float32. */
    public abstract float getFloat(long i, long j);

    /** Returns an element of a view of rank 3 as float32. */
    public abstract float getFloat(long i, long j, long k);

    /** Returns an element of a view of rank 4 as float32. */
    public abstract float getFloat(long i, long j, long k, long l);

    /** Returns an element of a view of any rank as float32. */
    public abstract float getFloat(long... position);

    /** Returns an element of a view of rank 1 as float64. */
    public abstract double getDouble(long i);

    /** Returns an element of a view of rank 2 as float64. */
    public abstract double getDouble(long i, long j);

    /** Returns an element of a view of rank 3 as float64. */
    public abstract double getDouble(long i, long j, long k);

    /** Returns an element of a view of rank 4 as float64. */
    public abstract double getDouble(long i, long j, long k, long l);

    /** Returns an element of a view of any rank as float64. */
    public abstract double getDouble(long... position);

    /** Sets an element of a view of rank 1 from an integer. */
    public abstract void setLong(long value, long i);

    /** Sets an element of a view of rank 2 from an integer. */
    public abstract void setLong(long value, long i, long j);

    /** Sets an element of a view of rank 3 from an integer. */
    public abstract void setLong(long value, long i, long j, long k);

    /** Sets an element of a view of rank 4 from an integer. */
    public abstract void setLong(long value, long i, long j, long k, long l);

    /** Sets an element of a view of any rank from an integer. */
    public abstract void setLong(long value, long... position);

    /** Sets an element of a view of rank 1 from a float32. */
    public abstract void setFloat(float value, long i);

    /** Sets an element of a view of rank 2 from a float32. */
    public abstract void setFloat(float value, long i, long j);

    /** Sets an element of a view of rank 3 from a float32. */
    public abstract void setFloat(float value, long i, long j, long k);

    /** Sets an element of a view of rank 4 from a float32. */
    public abstract void setFloat(float value, long i, long j, long k, long l);

    /** Sets an element of a view of any rank from a float32. */
    public abstract void setFloat(float value, long... position);

    /** Sets an element of a view of rank 1 from a float64. */
    public abstract void setDouble(double value, long i);

    /** Sets an element of a view of rank 2 from a float64. */
    public abstract void setDouble(double value, long i, long j);

    /** Sets an element of a view of rank 3 from a float64. */
    public abstract void setDouble(double value, long i, long j, long k);

    /** Sets an element of a view of rank 4 from a float64. */
    public abstract void setDouble(double value, long i, long j, long k, long l);

    /** Sets an element of a view of any rank from a float64. */
    public abstract void setDouble(double value, long... position);
}
