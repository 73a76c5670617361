package dev.weft.memory;

import dev.weft.memory.element.Numbers;
import dev.weft.memory.expression.Expression;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Elements that can be read: those that a {@link Tensor} stores, or those that a {@link Formula} computes. Whatever only
 * reads an operand takes either.
 */
public abstract sealed class Source permits Tensor, Formula {
    Source() {}

    /** This as the engine sees it. */
    abstract Expression expression();

    /** Returns the type of the elements. */
    public abstract DType dtype();

    /** Returns the extents. */
    public abstract Shape shape();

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

    /** Returns a short name for messages, such as {@code float32[4, 5]}. */
    public String describe() {
        return dtype().toString() + shape();
    }

    /** The number, if it fits the element type. */
    Number fitting(String operation, Number value) {
        try {
            Numbers.bitsOf(value, dtype());
            return value;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(operation + " " + describe() + ": " + e.getMessage(), e);
        }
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

    /** Returns a row-major copy in new memory, in native byte order. */
    public Tensor copy(Arena arena) {
        return cast(arena, dtype());
    }

    /** Makes a {@linkplain #copy(Arena) copy} on these threads. */
    public Tensor copy(Arena arena, Threads threads) {
        return cast(arena, dtype(), threads);
    }

    /** Makes a {@linkplain #cast(Arena, DType, Threads) cast} on the calling thread. */
    public Tensor cast(Arena arena, DType changed) {
        return cast(arena, changed, Threads.one());
    }

    /**
     * Returns a row-major {@linkplain #castTo(Tensor, Threads) cast} in new memory, as NumPy's {@code astype} does.
     *
     * @throws IllegalArgumentException if this is complex and the type is not
     */
    public Tensor cast(Arena arena, DType changed, Threads threads) {
        Tensor cast = Tensor.allocate(arena, changed, shape());
        castTo(cast, threads);
        return cast;
    }

    /** {@linkplain #copyTo(Tensor, Threads) Copies} on the calling thread. */
    public void copyTo(Tensor target) {
        copyTo(target, Threads.one());
    }

    /**
     * Copies every element to the same position of {@code target}, and keeps every bit of its value. If the target
     * overlaps what is read, the result is as if all of that was read first.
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
     * round to nearest even, a float saturates to an integer with NaN as 0, and integers wrap. A real number becomes a
     * complex one with an imaginary part of 0.
     *
     * @throws IllegalArgumentException as a copy does, or if this is complex and the target is not
     */
    public void castTo(Tensor target, Threads threads) {
        CopyPlan.cast(this, target, Objects.requireNonNull(threads, "threads"));
    }
}
