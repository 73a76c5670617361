package dev.weft.memory;

import dev.weft.memory.kernel.index.Action;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.index.ByIndex;
import dev.weft.memory.operation.index.ByMask;
import java.lang.foreign.Arena;

/**
 * Gathers and scatters by indices and masks, and sums through views. These rules hold for every method:
 *
 * <ul>
 *   <li>Any operand may be any view, in either byte order. If the target overlaps another operand, the result is as if
 *       that operand was read first. A masked position reads as its fill, and a write to it is dropped.
 *   <li>What is only read may be a formula. Of a take's source, only what is taken is computed. Indices, and the values of a
 *       put or a sum, are computed into a temporary of their own size first.
 *   <li>Indices have any integer type. Negative indices and axes count from the end. An index outside its axis throws
 *       {@link IndexOutOfBoundsException}: before anything is written, except to the target of a take that shares no
 *       memory with its source or its indices.
 *   <li>A mask is bool, int8 or uint8, and any element but 0 is set.
 *   <li>Writes take effect in row-major order, so the last put wins and sums have the same bits for any threads.
 *   <li>Floats of 8 and 16 bits are summed in float32, and rounded once in each call. Other floats are summed in their own
 *       type. Integers wrap, and the sum of bools is their or.
 *   <li>{@link IllegalArgumentException} is thrown, before anything is written, if a shape, an axis or the type of
 *       indices or a mask does not fit, or if the target is read-only or its element type differs from that of the
 *       values or of a select's source. A take {@linkplain Source#castTo(Tensor, Threads) casts} to its target's type. Except for a sum, it is also thrown if the target was made through a broadcast, windows or a pad that maps two
 *       of its positions to one.
 * </ul>
 */
public final class Indexing {
    private Indexing() {}

    /** {@linkplain #take(Source, int, Source, Tensor, Threads) Takes} into a new row-major tensor. */
    public static Tensor take(Arena arena, Source source, int axis, Source indices) {
        return take(arena, source, axis, indices, Threads.one());
    }

    /** {@linkplain #take(Source, int, Source, Tensor, Threads) Takes} into a new row-major tensor, on these threads. */
    public static Tensor take(Arena arena, Source source, int axis, Source indices, Threads threads) {
        Tensor target = Tensor.allocate(
                arena, source.dtype(), ByIndex.shapeOfSlices(source.expression(), axis, indices.expression()));
        take(source, axis, indices, target, threads);
        return target;
    }

    /** {@linkplain #take(Source, int, Source, Tensor, Threads) Takes} on the calling thread. */
    public static void take(Source source, int axis, Source indices, Tensor target) {
        take(source, axis, indices, target, Threads.one());
    }

    /**
     * Copies the slices that the indices name, as {@code numpy.take} does. The target's shape is the source's, with all
     * the axes of the indices in place of {@code axis}.
     */
    public static void take(Source source, int axis, Source indices, Tensor target, Threads threads) {
        byIndex(threads).takeSlices(source.expression(), axis, indices.expression(), target.operand());
    }

    /** {@linkplain #put(Tensor, int, Source, Source, Threads) Puts} on the calling thread. */
    public static void put(Tensor target, int axis, Source indices, Source values) {
        put(target, axis, indices, values, Threads.one());
    }

    /**
     * Writes to the slices that the indices name, as NumPy's {@code target[:, indices] = values} does for axis 1. The
     * values broadcast to the shape that a take from the target would have.
     */
    public static void put(Tensor target, int axis, Source indices, Source values, Threads threads) {
        byIndex(threads).writeSlices(Action.PUT, target.operand(), axis, indices.expression(), values.expression());
    }

    /** {@linkplain #add(Tensor, int, Source, Source, Threads) Adds} on the calling thread. */
    public static void add(Tensor target, int axis, Source indices, Source values) {
        add(target, axis, indices, values, Threads.one());
    }

    /**
     * Adds to the slices that the indices name, as {@code numpy.add.at} does: a repeated index counts each time. The
     * values broadcast to the shape that a take from the target would have.
     */
    public static void add(Tensor target, int axis, Source indices, Source values, Threads threads) {
        byIndex(threads).writeSlices(Action.ADD, target.operand(), axis, indices.expression(), values.expression());
    }

    /** {@linkplain #takeAlongAxis(Source, int, Source, Tensor, Threads) Takes} into a new row-major tensor. */
    public static Tensor takeAlongAxis(Arena arena, Source source, int axis, Source indices) {
        return takeAlongAxis(arena, source, axis, indices, Threads.one());
    }

    /** {@linkplain #takeAlongAxis(Source, int, Source, Tensor, Threads) Takes} into a new tensor, on these threads. */
    public static Tensor takeAlongAxis(Arena arena, Source source, int axis, Source indices, Threads threads) {
        Tensor target = Tensor.allocate(
                arena, source.dtype(), ByIndex.shapeOfElements(source.expression(), axis, indices.expression()));
        takeAlongAxis(source, axis, indices, target, threads);
        return target;
    }

    /** {@linkplain #takeAlongAxis(Source, int, Source, Tensor, Threads) Takes} on the calling thread. */
    public static void takeAlongAxis(Source source, int axis, Source indices, Tensor target) {
        takeAlongAxis(source, axis, indices, target, Threads.one());
    }

    /**
     * Copies one element for each index, as {@code numpy.take_along_axis} does. The indices have the source's rank, and
     * on every other axis the two broadcast against each other. The target has that shape, with the indices' extent on
     * {@code axis}.
     */
    public static void takeAlongAxis(Source source, int axis, Source indices, Tensor target, Threads threads) {
        byIndex(threads).takeElements(source.expression(), axis, indices.expression(), target.operand());
    }

    /** {@linkplain #putAlongAxis(Tensor, int, Source, Source, Threads) Puts} on the calling thread. */
    public static void putAlongAxis(Tensor target, int axis, Source indices, Source values) {
        putAlongAxis(target, axis, indices, values, Threads.one());
    }

    /**
     * Writes one element for each index, as {@code numpy.put_along_axis} does. The values broadcast to the shape that
     * {@code takeAlongAxis} from the target would have.
     */
    public static void putAlongAxis(Tensor target, int axis, Source indices, Source values, Threads threads) {
        byIndex(threads).writeElements(Action.PUT, target.operand(), axis, indices.expression(), values.expression());
    }

    /** {@linkplain #addAlongAxis(Tensor, int, Source, Source, Threads) Adds} on the calling thread. */
    public static void addAlongAxis(Tensor target, int axis, Source indices, Source values) {
        addAlongAxis(target, axis, indices, values, Threads.one());
    }

    /**
     * Adds one element for each index, with the shapes of {@code putAlongAxis}.
     *
     * <p>As in PyTorch's {@code scatter_add}, the target and the values may also be longer than the indices on any axis,
     * and the excess is left out. But indices of extent 1 on an axis other than {@code axis} always broadcast, and a call
     * whose indices would both broadcast and leave something out is refused.
     */
    public static void addAlongAxis(Tensor target, int axis, Source indices, Source values, Threads threads) {
        byIndex(threads).writeElements(Action.ADD, target.operand(), axis, indices.expression(), values.expression());
    }

    /** {@linkplain #accumulate(Tensor, Source, Threads) Accumulates} on the calling thread. */
    public static void accumulate(Tensor target, Source values) {
        accumulate(target, values, Threads.one());
    }

    /**
     * Adds the values, which broadcast to the target's shape, to the target. Where the target repeats an element, every
     * contribution counts: accumulating into the view that makes im2col is col2im.
     */
    public static void accumulate(Tensor target, Source values, Threads threads) {
        byIndex(threads).accumulate(target.operand(), values.expression());
    }

    /** {@linkplain #countNonzero(Source, Threads) Counts} on the calling thread. */
    public static long countNonzero(Source mask) {
        return countNonzero(mask, Threads.one());
    }

    /** Returns the number of positions at which the mask is set. */
    public static long countNonzero(Source mask, Threads threads) {
        return byMask(threads).count(mask.expression());
    }

    /** {@linkplain #maskedSelect(Source, Source, Tensor, Threads) Selects} into a new tensor, which they fill. */
    public static Tensor maskedSelect(Arena arena, Source source, Source mask) {
        return maskedSelect(arena, source, mask, Threads.one());
    }

    /** {@linkplain #maskedSelect(Source, Source, Tensor, Threads) Selects} into a new tensor, on these threads. */
    public static Tensor maskedSelect(Arena arena, Source source, Source mask, Threads threads) {
        Tensor target = Tensor.allocate(
                arena, source.dtype(), byMask(threads).shapeOfSelect(source.expression(), mask.expression()));
        maskedSelect(source, mask, target, threads);
        return target;
    }

    /** {@linkplain #maskedSelect(Source, Source, Tensor, Threads) Selects} on the calling thread. */
    public static long maskedSelect(Source source, Source mask, Tensor target) {
        return maskedSelect(source, mask, target, Threads.one());
    }

    /**
     * Copies what lies at the set positions of a mask, in row-major order, to the start of the target, as NumPy's {@code
     * source[mask]} does. The mask has the source's shape and selects elements, or has its leading axes and selects whole
     * slices. The rest of the target is not written.
     *
     * @return the number of positions that are set
     * @throws IllegalArgumentException unless the target has one axis with room for them all, and then the source's axes
     *     that the mask lacks
     */
    public static long maskedSelect(Source source, Source mask, Tensor target, Threads threads) {
        return byMask(threads).select(source.expression(), mask.expression(), target.operand());
    }

    /** {@linkplain #maskedAssign(Tensor, Source, Source, Threads) Assigns} on the calling thread. */
    public static long maskedAssign(Tensor target, Source mask, Source values) {
        return maskedAssign(target, mask, values, Threads.one());
    }

    /**
     * Writes the first values, in row-major order, to the positions at which a mask of the target's shape is set. A
     * single value goes to all of them. No other position is written.
     *
     * @return the number of positions that are set
     * @throws IllegalArgumentException unless the values have rank 0 or 1, and are either one or enough
     */
    public static long maskedAssign(Tensor target, Source mask, Source values, Threads threads) {
        return byMask(threads).assign(target.operand(), mask.expression(), values.expression());
    }

    private static ByIndex byIndex(Threads threads) {
        return new ByIndex(threads, Settings.current());
    }

    private static ByMask byMask(Threads threads) {
        return new ByMask(threads, Settings.current());
    }
}
