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
 *   <li>Indices are int32 or int64. Negative indices and axes count from the end. An index outside its axis throws
 *       {@link IndexOutOfBoundsException}: before anything is written, except to the target of a take that shares no
 *       memory with its source or its indices.
 *   <li>A mask is bool, int8 or uint8, and any element but 0 is set.
 *   <li>Writes take effect in row-major order, so the last put wins and sums have the same bits for any threads.
 *   <li>Floats of 8 and 16 bits are summed in float32, and rounded once in each call. Other floats are summed in their own
 *       type. Integers wrap, and the sum of bools is their or.
 *   <li>{@link IllegalArgumentException} is thrown, before anything is written, if a shape, an axis or the type of
 *       indices or a mask does not fit, or if the target is read-only or its element type differs from that of the
 *       source or the values.
 *       Except for a sum, it is also thrown if the target was made through a broadcast, windows or a pad that maps two
 *       of its positions to one.
 * </ul>
 */
public final class Indexing {
    private Indexing() {}

    /** {@linkplain #take(Tensor, int, Tensor, Tensor, Threads) Takes} into a new row-major tensor. */
    public static Tensor take(Arena arena, Tensor source, int axis, Tensor indices) {
        Tensor target =
                Tensor.allocate(arena, source.dtype(), ByIndex.shapeOfTake(source.operand(), axis, indices.operand()));
        take(source, axis, indices, target);
        return target;
    }

    /** {@linkplain #take(Tensor, int, Tensor, Tensor, Threads) Takes} on the calling thread. */
    public static void take(Tensor source, int axis, Tensor indices, Tensor target) {
        take(source, axis, indices, target, Threads.one());
    }

    /**
     * Copies the slices that the indices name, as {@code numpy.take} does. The target's shape is the source's, with all
     * the axes of the indices in place of {@code axis}.
     */
    public static void take(Tensor source, int axis, Tensor indices, Tensor target, Threads threads) {
        byIndex(threads).slices(Action.TAKE, source.operand(), axis, indices.operand(), target.operand());
    }

    /** {@linkplain #put(Tensor, int, Tensor, Tensor, Threads) Puts} on the calling thread. */
    public static void put(Tensor target, int axis, Tensor indices, Tensor values) {
        put(target, axis, indices, values, Threads.one());
    }

    /**
     * Writes to the slices that the indices name, as NumPy's {@code target[:, indices] = values} does for axis 1. The
     * values broadcast to the shape that a take from the target would have.
     */
    public static void put(Tensor target, int axis, Tensor indices, Tensor values, Threads threads) {
        byIndex(threads).slices(Action.PUT, target.operand(), axis, indices.operand(), values.operand());
    }

    /** {@linkplain #add(Tensor, int, Tensor, Tensor, Threads) Adds} on the calling thread. */
    public static void add(Tensor target, int axis, Tensor indices, Tensor values) {
        add(target, axis, indices, values, Threads.one());
    }

    /**
     * Adds to the slices that the indices name, as {@code numpy.add.at} does: a repeated index counts each time. The
     * values broadcast to the shape that a take from the target would have.
     */
    public static void add(Tensor target, int axis, Tensor indices, Tensor values, Threads threads) {
        byIndex(threads).slices(Action.ADD, target.operand(), axis, indices.operand(), values.operand());
    }

    /** {@linkplain #takeAlongAxis(Tensor, int, Tensor, Tensor, Threads) Takes} on the calling thread. */
    public static void takeAlongAxis(Tensor source, int axis, Tensor indices, Tensor target) {
        takeAlongAxis(source, axis, indices, target, Threads.one());
    }

    /**
     * Copies one element for each index, as {@code numpy.take_along_axis} does. The indices have the source's rank, and
     * on every other axis the two broadcast against each other. The target has that shape, with the indices' extent on
     * {@code axis}.
     */
    public static void takeAlongAxis(Tensor source, int axis, Tensor indices, Tensor target, Threads threads) {
        byIndex(threads).elements(Action.TAKE, source.operand(), axis, indices.operand(), target.operand());
    }

    /** {@linkplain #putAlongAxis(Tensor, int, Tensor, Tensor, Threads) Puts} on the calling thread. */
    public static void putAlongAxis(Tensor target, int axis, Tensor indices, Tensor values) {
        putAlongAxis(target, axis, indices, values, Threads.one());
    }

    /**
     * Writes one element for each index, as {@code numpy.put_along_axis} does. The values broadcast to the shape that
     * {@code takeAlongAxis} from the target would have.
     */
    public static void putAlongAxis(Tensor target, int axis, Tensor indices, Tensor values, Threads threads) {
        byIndex(threads).elements(Action.PUT, target.operand(), axis, indices.operand(), values.operand());
    }

    /** {@linkplain #addAlongAxis(Tensor, int, Tensor, Tensor, Threads) Adds} on the calling thread. */
    public static void addAlongAxis(Tensor target, int axis, Tensor indices, Tensor values) {
        addAlongAxis(target, axis, indices, values, Threads.one());
    }

    /**
     * Adds one element for each index, with the shapes of {@code putAlongAxis}.
     *
     * <p>As in PyTorch's {@code scatter_add}, the target and the values may also be longer than the indices on any axis,
     * and the excess is left out. But indices of extent 1 on an axis other than {@code axis} always broadcast, and a call
     * whose indices would both broadcast and leave something out is refused.
     */
    public static void addAlongAxis(Tensor target, int axis, Tensor indices, Tensor values, Threads threads) {
        byIndex(threads).elements(Action.ADD, target.operand(), axis, indices.operand(), values.operand());
    }

    /** {@linkplain #accumulate(Tensor, Tensor, Threads) Accumulates} on the calling thread. */
    public static void accumulate(Tensor target, Tensor values) {
        accumulate(target, values, Threads.one());
    }

    /**
     * Adds the values, which broadcast to the target's shape, to the target. Where the target repeats an element, every
     * contribution counts: accumulating into the view that makes im2col is col2im.
     */
    public static void accumulate(Tensor target, Tensor values, Threads threads) {
        byIndex(threads).accumulate(target.operand(), values.operand());
    }

    /** {@linkplain #countNonzero(Tensor, Threads) Counts} on the calling thread. */
    public static long countNonzero(Tensor mask) {
        return countNonzero(mask, Threads.one());
    }

    /** Returns the number of positions at which the mask is set. */
    public static long countNonzero(Tensor mask, Threads threads) {
        return byMask(threads).count(mask.operand());
    }

    /** {@linkplain #maskedSelect(Tensor, Tensor, Tensor, Threads) Selects} into a new tensor of rank 1, which they fill. */
    public static Tensor maskedSelect(Arena arena, Tensor source, Tensor mask) {
        long count = byMask(Threads.one()).countSelected(source.operand(), mask.operand());
        Tensor target = Tensor.allocate(arena, source.dtype(), count);
        maskedSelect(source, mask, target);
        return target;
    }

    /** {@linkplain #maskedSelect(Tensor, Tensor, Tensor, Threads) Selects} on the calling thread. */
    public static long maskedSelect(Tensor source, Tensor mask, Tensor target) {
        return maskedSelect(source, mask, target, Threads.one());
    }

    /**
     * Copies the elements at which a mask of the source's shape is set, in row-major order, to the start of the target.
     * The rest of the target is not written.
     *
     * @return the number of elements copied
     * @throws IllegalArgumentException unless the target has rank 1 and room for them all
     */
    public static long maskedSelect(Tensor source, Tensor mask, Tensor target, Threads threads) {
        return byMask(threads).select(source.operand(), mask.operand(), target.operand());
    }

    /** {@linkplain #maskedAssign(Tensor, Tensor, Tensor, Threads) Assigns} on the calling thread. */
    public static long maskedAssign(Tensor target, Tensor mask, Tensor values) {
        return maskedAssign(target, mask, values, Threads.one());
    }

    /**
     * Writes the first values, in row-major order, to the positions at which a mask of the target's shape is set. A
     * single value goes to all of them. No other position is written.
     *
     * @return the number of positions that are set
     * @throws IllegalArgumentException unless the values have rank 0 or 1, and are either one or enough
     */
    public static long maskedAssign(Tensor target, Tensor mask, Tensor values, Threads threads) {
        return byMask(threads).assign(target.operand(), mask.operand(), values.operand());
    }

    private static ByIndex byIndex(Threads threads) {
        return new ByIndex(threads, Settings.current());
    }

    private static ByMask byMask(Threads threads) {
        return new ByMask(threads, Settings.current());
    }
}
