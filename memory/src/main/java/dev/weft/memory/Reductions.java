package dev.weft.memory;

import dev.weft.memory.operation.reduce.Statistic;
import java.lang.foreign.Arena;

/**
 * Reductions over any axes of any view or formula, as in NumPy. These are the short forms. A {@link Reduction} also keeps the
 * axes, skips NaN, takes threads, and writes to any target. These rules hold for both:
 *
 * <ul>
 *   <li>Negative axes count from the end. A masked position counts as its fill.
 *   <li>A new minimum or maximum has the source's type. A new sum is uint64 for an unsigned type, int64 for other
 *       integers and bools, float64 for float64, and float32 for every other float. A new mean or variance is the same for
 *       floats, and float64 otherwise. A complex sum or mean keeps its type. Positions are int64.
 *   <li>A given target has the source's shape without the reduced axes, or with an extent of 1 for each. It may have any
 *       type to which the results can be {@linkplain Source#castTo(Tensor, Threads) cast}, and may overlap the source.
 *   <li>Integers are summed in 64 bits, and wrap there. Floats are summed pairwise on every axis: in float64 if the source
 *       or the target has that type, and otherwise in float32. Each part of a complex sum is such a sum. A mean or a variance
 *       neither wraps nor sums in float32, and a variance takes a second pass around the mean.
 *   <li>The order of the additions depends on the operands' types and layouts alone. So a result has the same bits for
 *       any threads, vector width, kind of memory and byte order, apart from the sign and the payload of a NaN.
 *   <li>A NaN among the elements makes the result NaN. In a minimum or a maximum, -0.0 is less than 0.0. A sum starts
 *       from 0, so that of no elements is 0, and that of -0.0 alone is 0.0. The mean and the variance of none are NaN.
 *   <li>An argmin or an argmax is that of the first NaN, or else the first of equals, which the two zeros are. Over several
 *       axes, it counts their positions in row-major order.
 *   <li>{@link IllegalArgumentException} is thrown, before anything is written, if an axis is outside the rank or named
 *       twice, an extreme or its position is asked over an axis of extent 0, or anything but a sum or a mean is asked of
 *       complex numbers; or if the target has another shape, is real for a complex source, is read-only, or was made
 *       through a broadcast, windows or a pad that maps two of its positions to one.
 * </ul>
 */
public final class Reductions {
    private Reductions() {}

    /** Returns the sum of all elements, as a tensor of rank 0 on the heap. */
    public static Tensor sum(Source source) {
        return Reduction.of(source).onHeap(Statistic.SUM);
    }

    /** Returns the sums over one or more axes, as a new row-major tensor that lacks them. */
    public static Tensor sum(Arena arena, Source source, int axis, int... moreAxes) {
        return Reduction.of(source, axis, moreAxes).sum(arena);
    }

    /** Writes the {@linkplain #sum(Source, int[], Tensor, Threads) sums} on the calling thread. */
    public static void sum(Source source, int[] axes, Tensor target) {
        Reduction.of(source, axes).sum(target);
    }

    /** Writes the sums over these axes to the target. With no axes, each element is its own result. */
    public static void sum(Source source, int[] axes, Tensor target, Threads threads) {
        Reduction.of(source, axes).threads(threads).sum(target);
    }

    /** Returns the least of all elements, as a tensor of rank 0 on the heap. */
    public static Tensor min(Source source) {
        return Reduction.of(source).onHeap(Statistic.MIN);
    }

    /** Returns the minima over one or more axes, as a new row-major tensor that lacks them. */
    public static Tensor min(Arena arena, Source source, int axis, int... moreAxes) {
        return Reduction.of(source, axis, moreAxes).min(arena);
    }

    /** Writes the {@linkplain #min(Source, int[], Tensor, Threads) minima} on the calling thread. */
    public static void min(Source source, int[] axes, Tensor target) {
        Reduction.of(source, axes).min(target);
    }

    /** Writes the minima over these axes to the target. With no axes, each element is its own result. */
    public static void min(Source source, int[] axes, Tensor target, Threads threads) {
        Reduction.of(source, axes).threads(threads).min(target);
    }

    /** Returns the greatest of all elements, as a tensor of rank 0 on the heap. */
    public static Tensor max(Source source) {
        return Reduction.of(source).onHeap(Statistic.MAX);
    }

    /** Returns the maxima over one or more axes, as a new row-major tensor that lacks them. */
    public static Tensor max(Arena arena, Source source, int axis, int... moreAxes) {
        return Reduction.of(source, axis, moreAxes).max(arena);
    }

    /** Writes the {@linkplain #max(Source, int[], Tensor, Threads) maxima} on the calling thread. */
    public static void max(Source source, int[] axes, Tensor target) {
        Reduction.of(source, axes).max(target);
    }

    /** Writes the maxima over these axes to the target. With no axes, each element is its own result. */
    public static void max(Source source, int[] axes, Tensor target, Threads threads) {
        Reduction.of(source, axes).threads(threads).max(target);
    }

    /** Returns the mean of all elements, as a tensor of rank 0 on the heap. */
    public static Tensor mean(Source source) {
        return Reduction.of(source).onHeap(Statistic.MEAN);
    }

    /** Returns the means over one or more axes, as a new row-major tensor that lacks them. */
    public static Tensor mean(Arena arena, Source source, int axis, int... moreAxes) {
        return Reduction.of(source, axis, moreAxes).mean(arena);
    }

    /** Returns the variance of all elements, as a tensor of rank 0 on the heap. */
    public static Tensor variance(Source source) {
        return Reduction.of(source).onHeap(Statistic.VARIANCE);
    }

    /** Returns the variances over one or more axes, as a new row-major tensor that lacks them. */
    public static Tensor variance(Arena arena, Source source, int axis, int... moreAxes) {
        return Reduction.of(source, axis, moreAxes).variance(arena);
    }

    /** Returns the row-major position of the least of all elements, as a tensor of rank 0 on the heap. */
    public static Tensor argmin(Source source) {
        return Reduction.of(source).onHeap(Statistic.ARGMIN);
    }

    /** Returns the positions of the minima over one or more axes, as a new row-major tensor that lacks them. */
    public static Tensor argmin(Arena arena, Source source, int axis, int... moreAxes) {
        return Reduction.of(source, axis, moreAxes).argmin(arena);
    }

    /** Returns the row-major position of the greatest of all elements, as a tensor of rank 0 on the heap. */
    public static Tensor argmax(Source source) {
        return Reduction.of(source).onHeap(Statistic.ARGMAX);
    }

    /** Returns the positions of the maxima over one or more axes, as a new row-major tensor that lacks them. */
    public static Tensor argmax(Arena arena, Source source, int axis, int... moreAxes) {
        return Reduction.of(source, axis, moreAxes).argmax(arena);
    }

    /** Returns whether any element is other than 0, as a tensor of rank 0 on the heap. */
    public static Tensor any(Source source) {
        return Reduction.of(source).onHeap(Statistic.ANY);
    }

    /** Returns the {@linkplain #any(Source) answers} over one or more axes, as a new row-major tensor that lacks them. */
    public static Tensor any(Arena arena, Source source, int axis, int... moreAxes) {
        return Reduction.of(source, axis, moreAxes).any(arena);
    }

    /** Returns whether all elements are other than 0, as a tensor of rank 0 on the heap. */
    public static Tensor all(Source source) {
        return Reduction.of(source).onHeap(Statistic.ALL);
    }

    /** Returns the {@linkplain #all(Source) answers} over one or more axes, as a new row-major tensor that lacks them. */
    public static Tensor all(Arena arena, Source source, int axis, int... moreAxes) {
        return Reduction.of(source, axis, moreAxes).all(arena);
    }

    /** Returns the {@linkplain Reduction#topK greatest elements} of each line along an axis, and their indices. */
    public static Reduction.Ranked topK(Arena arena, Source source, int axis, int k) {
        return Reduction.of(source, axis).topK(arena, k);
    }
}
