package dev.weft.memory;

import dev.weft.memory.element.Conversions;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.reduce.Ranking;
import dev.weft.memory.operation.reduce.Request;
import dev.weft.memory.operation.reduce.Statistic;
import dev.weft.memory.tile.AxisOrder;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * A source with the axes to reduce and some options, by the {@linkplain Reductions rules of all reductions}. It is immutable:
 * each option returns a changed copy.
 *
 * {@snippet :
 * Tensor means = Reduction.of(scores, -1).keepAxes().skipNaN().mean(arena);
 * }
 */
public final class Reduction {
    /**
     * The first few elements of each line in some order, with the best first.
     *
     * @param values the elements, in the source's type
     * @param indices their positions on the axis, as int64
     */
    public record Ranked(Tensor values, Tensor indices) {}

    private final Source source;
    private final int[] axes;
    private final boolean keepsAxes;
    private final boolean skipsNaN;
    private final double correction;
    private final Threads threads;

    private Reduction(
            Source source, int[] axes, boolean keepsAxes, boolean skipsNaN, double correction, Threads threads) {
        this.source = Objects.requireNonNull(source, "source");
        this.axes = axes;
        this.keepsAxes = keepsAxes;
        this.skipsNaN = skipsNaN;
        this.correction = correction;
        this.threads = Objects.requireNonNull(threads, "threads");
    }

    /** Returns the reduction over all axes. */
    public static Reduction of(Source source) {
        return of(source, AxisOrder.rowMajor(source.rank()));
    }

    /** Returns the reduction over one or more axes. */
    public static Reduction of(Source source, int axis, int... moreAxes) {
        int[] axes = new int[1 + moreAxes.length];
        axes[0] = axis;
        System.arraycopy(moreAxes, 0, axes, 1, moreAxes.length);
        return of(source, axes);
    }

    /** Returns the reduction over these axes. With none, each element is its own result. */
    public static Reduction of(Source source, int[] axes) {
        return new Reduction(source, axes.clone(), false, false, 0, Threads.one());
    }

    /** Gives a new result an extent of 1 for each reduced axis, so that it broadcasts against the source. */
    public Reduction keepAxes() {
        return new Reduction(source, axes, true, skipsNaN, correction, threads);
    }

    /**
     * Leaves out every NaN, as {@code numpy.nansum} and its like do. Of nothing but NaN, a sum is 0, an argmin or an argmax
     * is refused, and a minimum, a maximum, a mean or a variance is NaN. In a ranking, a NaN comes last. As in
     * NumPy, an argmin reads a NaN as infinity and an argmax as its negative, so a NaN can win a tie with that infinity.
     */
    public Reduction skipNaN() {
        return new Reduction(source, axes, keepsAxes, true, correction, threads);
    }

    /** Makes a variance divide by so many fewer than its elements, as NumPy's {@code ddof} does. The default is 0. */
    public Reduction correction(double fewer) {
        return new Reduction(source, axes, keepsAxes, skipsNaN, fewer, threads);
    }

    /** Runs on these threads. */
    public Reduction threads(Threads allowed) {
        return new Reduction(source, axes, keepsAxes, skipsNaN, correction, allowed);
    }

    /** Returns the sums, as a new row-major tensor. */
    public Tensor sum(Arena arena) {
        return allocated(Statistic.SUM, arena);
    }

    /** Writes the sums to a target. */
    public void sum(Tensor target) {
        into(request(Statistic.SUM), target);
    }

    /** Returns the minima, as a new row-major tensor. */
    public Tensor min(Arena arena) {
        return allocated(Statistic.MIN, arena);
    }

    /** Writes the minima to a target. */
    public void min(Tensor target) {
        into(request(Statistic.MIN), target);
    }

    /** Returns the maxima, as a new row-major tensor. */
    public Tensor max(Arena arena) {
        return allocated(Statistic.MAX, arena);
    }

    /** Writes the maxima to a target. */
    public void max(Tensor target) {
        into(request(Statistic.MAX), target);
    }

    /** Returns the means, as a new row-major tensor. */
    public Tensor mean(Arena arena) {
        return allocated(Statistic.MEAN, arena);
    }

    /** Writes the means to a target. */
    public void mean(Tensor target) {
        into(request(Statistic.MEAN), target);
    }

    /** Returns the variances, as a new row-major tensor. */
    public Tensor variance(Arena arena) {
        return allocated(Statistic.VARIANCE, arena);
    }

    /** Writes the variances to a target. */
    public void variance(Tensor target) {
        into(request(Statistic.VARIANCE), target);
    }

    /** Returns the positions of the minima, as a new row-major tensor. */
    public Tensor argmin(Arena arena) {
        return allocated(Statistic.ARGMIN, arena);
    }

    /** Writes the positions of the minima to a target. */
    public void argmin(Tensor target) {
        into(request(Statistic.ARGMIN), target);
    }

    /** Returns the positions of the maxima, as a new row-major tensor. */
    public Tensor argmax(Arena arena) {
        return allocated(Statistic.ARGMAX, arena);
    }

    /** Writes the positions of the maxima to a target. */
    public void argmax(Tensor target) {
        into(request(Statistic.ARGMAX), target);
    }

    /** Returns the bools that tell whether any element is other than 0, as a new row-major tensor. */
    public Tensor any(Arena arena) {
        return allocated(Statistic.ANY, arena);
    }

    /** Writes the bools that tell whether any element is other than 0 to a target. */
    public void any(Tensor target) {
        into(request(Statistic.ANY), target);
    }

    /** Returns the bools that tell whether all elements are other than 0, as a new row-major tensor. */
    public Tensor all(Arena arena) {
        return allocated(Statistic.ALL, arena);
    }

    /** Writes the bools that tell whether all elements are other than 0 to a target. */
    public void all(Tensor target) {
        into(request(Statistic.ALL), target);
    }

    /**
     * Returns the {@code k} greatest elements of each line, in falling order, with the earlier of equals first. A NaN is
     * greater than all else. The results have the source's shape, with the extent {@code k} on the axis.
     *
     * @throws IllegalArgumentException unless there is one axis, and {@code k} is from 0 to its extent
     */
    public Ranked topK(Arena arena, int k) {
        return ranked(arena, k, true);
    }

    /** Returns the {@code k} least elements of each line in rising order, and is otherwise as {@link #topK}. */
    public Ranked bottomK(Arena arena, int k) {
        return ranked(arena, k, false);
    }

    private Ranked ranked(Arena arena, int k, boolean greatest) {
        Ranking ranking = new Ranking(source.expression(), axes, k, greatest, skipsNaN);
        Tensor indices = Tensor.allocate(arena, DType.INT64, ranking.shape());
        ranking.into(indices.operand(), threads, Settings.current());
        return new Ranked(Indexing.takeAlongAxis(arena, source, ranking.axis(), indices, threads), indices);
    }

    /** For a result of one element. */
    Tensor onHeap(Statistic statistic) {
        Request request = request(statistic);
        DType dtype = request.dtype();
        MemorySegment element = SegmentKinds.array(Conversions.partOf(dtype), dtype.isComplex() ? 2 : 1);
        return into(request, Tensor.wrap(element, dtype, Shape.of()));
    }

    private Tensor allocated(Statistic statistic, Arena arena) {
        Request request = request(statistic);
        return into(request, Tensor.allocate(arena, request.dtype(), request.shape(keepsAxes)));
    }

    private Request request(Statistic statistic) {
        return new Request(statistic, source.expression(), axes);
    }

    private Tensor into(Request request, Tensor target) {
        request.into(target.operand(), skipsNaN, correction, threads, Settings.current());
        return target;
    }
}
