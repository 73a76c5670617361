package dev.weft.memory;

import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.fold.Operator;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.reduce.Reduction;
import dev.weft.memory.tile.AxisOrder;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.util.stream.IntStream;

/**
 * Sums, minima and maxima over any axes of any view, as in NumPy. These rules hold for every method:
 *
 * <ul>
 *   <li>Negative axes count from the end. A masked position counts as its fill.
 *   <li>A new minimum or maximum has the source's type. A new sum is uint64 for an unsigned type, int64 for other
 *       integers and bools, float64 for float64, and float32 for every other float.
 *   <li>A given target has the source's shape without the reduced axes, or with an extent of 1 for each. It may have any
 *       real type, to which the results are {@linkplain Tensor#castTo(Tensor, Threads) cast}, and may overlap the source.
 *   <li>Integers are summed in 64 bits, and wrap there. Floats are summed pairwise on every axis: in float64 if the source
 *       or the target has that type, and otherwise in float32.
 *   <li>The order of the additions depends on the operands' types and layouts alone. So a result has the same bits for
 *       any threads, vector width, kind of memory and byte order, apart from the sign and the payload of a NaN.
 *   <li>A NaN among the elements makes the result NaN. In a minimum or a maximum, -0.0 is less than 0.0. A sum starts
 *       from 0, so that of no elements is 0, and that of -0.0 alone is 0.0.
 *   <li>{@link IllegalArgumentException} is thrown, before anything is written, if a type is complex, an axis is outside
 *       the rank or named twice, or a minimum or a maximum is over an axis of extent 0; or if the target has another
 *       shape, is read-only, or was made through a broadcast, windows or a pad that maps two of its positions to one.
 * </ul>
 */
public final class Reductions {
    private Reductions() {}

    /** Returns the sum of all elements, as a tensor of rank 0 on the heap. */
    public static Tensor sum(Tensor source) {
        return ofAll(Operator.SUM, source);
    }

    /** Returns the sums over one or more axes, as a new row-major tensor that lacks them. */
    public static Tensor sum(Arena arena, Tensor source, int axis, int... moreAxes) {
        return allocated(arena, Operator.SUM, source, axis, moreAxes);
    }

    /** Writes the {@linkplain #sum(Tensor, int[], Tensor, Threads) sums} on the calling thread. */
    public static void sum(Tensor source, int[] axes, Tensor target) {
        sum(source, axes, target, Threads.one());
    }

    /** Writes the sums over these axes to the target. With no axes, each element is its own result. */
    public static void sum(Tensor source, int[] axes, Tensor target, Threads threads) {
        new Reduction(Operator.SUM, source.operand(), axes).into(target.operand(), threads, Settings.current());
    }

    /** Returns the least of all elements, as a tensor of rank 0 on the heap. */
    public static Tensor min(Tensor source) {
        return ofAll(Operator.MIN, source);
    }

    /** Returns the minima over one or more axes, as a new row-major tensor that lacks them. */
    public static Tensor min(Arena arena, Tensor source, int axis, int... moreAxes) {
        return allocated(arena, Operator.MIN, source, axis, moreAxes);
    }

    /** Writes the {@linkplain #min(Tensor, int[], Tensor, Threads) minima} on the calling thread. */
    public static void min(Tensor source, int[] axes, Tensor target) {
        min(source, axes, target, Threads.one());
    }

    /** Writes the minima over these axes to the target. With no axes, each element is its own result. */
    public static void min(Tensor source, int[] axes, Tensor target, Threads threads) {
        new Reduction(Operator.MIN, source.operand(), axes).into(target.operand(), threads, Settings.current());
    }

    /** Returns the greatest of all elements, as a tensor of rank 0 on the heap. */
    public static Tensor max(Tensor source) {
        return ofAll(Operator.MAX, source);
    }

    /** Returns the maxima over one or more axes, as a new row-major tensor that lacks them. */
    public static Tensor max(Arena arena, Tensor source, int axis, int... moreAxes) {
        return allocated(arena, Operator.MAX, source, axis, moreAxes);
    }

    /** Writes the {@linkplain #max(Tensor, int[], Tensor, Threads) maxima} on the calling thread. */
    public static void max(Tensor source, int[] axes, Tensor target) {
        max(source, axes, target, Threads.one());
    }

    /** Writes the maxima over these axes to the target. With no axes, each element is its own result. */
    public static void max(Tensor source, int[] axes, Tensor target, Threads threads) {
        new Reduction(Operator.MAX, source.operand(), axes).into(target.operand(), threads, Settings.current());
    }

    private static Tensor ofAll(Operator operator, Tensor source) {
        Reduction reduction = new Reduction(operator, source.operand(), AxisOrder.rowMajor(source.rank()));
        Tensor result = Tensor.wrap(SegmentKinds.array(reduction.dtype(), 1), reduction.dtype(), Shape.of());
        reduction.into(result.operand(), Threads.one(), Settings.current());
        return result;
    }

    private static Tensor allocated(Arena arena, Operator operator, Tensor source, int axis, int[] moreAxes) {
        int[] axes =
                IntStream.concat(IntStream.of(axis), IntStream.of(moreAxes)).toArray();
        Reduction reduction = new Reduction(operator, source.operand(), axes);
        Tensor result = Tensor.allocate(arena, reduction.dtype(), reduction.shape());
        reduction.into(result.operand(), Threads.one(), Settings.current());
        return result;
    }
}
