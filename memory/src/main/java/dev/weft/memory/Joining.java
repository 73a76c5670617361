package dev.weft.memory;

import dev.weft.memory.expression.Expression;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Join;
import java.lang.foreign.Arena;
import java.util.List;

/**
 * Joins tensors and formulas along an axis that they have, or along a new one. These rules hold for every method:
 *
 * <ul>
 *   <li>The parts and the target may be any views, in either byte order. Each element keeps all its bits.
 *   <li>If the target overlaps a part, the result is as if all parts were read first. Only that, or a target that may
 *       repeat elements, takes a temporary: otherwise each element is copied once.
 *   <li>A negative axis counts from the end of the result's axes.
 *   <li>{@link IllegalArgumentException} is thrown, before anything is written, if there is no part, or an element type,
 *       a shape or the axis does not fit; or if the target is read-only, or was made through a broadcast, windows or a
 *       pad that maps two of its positions to one.
 * </ul>
 */
public final class Joining {
    private Joining() {}

    /** {@linkplain #concatenate(List, int, Tensor, Threads) Concatenates} into a new row-major tensor. */
    public static Tensor concatenate(Arena arena, List<? extends Source> parts, int axis) {
        return concatenate(arena, parts, axis, Threads.one());
    }

    /** {@linkplain #concatenate(List, int, Tensor, Threads) Concatenates} into a new row-major tensor, on these threads. */
    public static Tensor concatenate(Arena arena, List<? extends Source> parts, int axis, Threads threads) {
        return allocated(arena, Join.concatenation(operands(parts), axis), threads);
    }

    /** {@linkplain #concatenate(List, int, Tensor, Threads) Concatenates} on the calling thread. */
    public static void concatenate(List<? extends Source> parts, int axis, Tensor target) {
        concatenate(parts, axis, target, Threads.one());
    }

    /**
     * Copies the parts end to end along an axis, as {@code numpy.concatenate} does. They have the target's element type,
     * and its extent on every other axis.
     */
    public static void concatenate(List<? extends Source> parts, int axis, Tensor target, Threads threads) {
        Join.concatenation(operands(parts), axis).into(target.operand(), threads, Settings.current());
    }

    /** {@linkplain #stack(List, int, Tensor, Threads) Stacks} into a new row-major tensor. */
    public static Tensor stack(Arena arena, List<? extends Source> parts, int axis) {
        return stack(arena, parts, axis, Threads.one());
    }

    /** {@linkplain #stack(List, int, Tensor, Threads) Stacks} into a new row-major tensor, on these threads. */
    public static Tensor stack(Arena arena, List<? extends Source> parts, int axis, Threads threads) {
        return allocated(arena, Join.stack(operands(parts), axis), threads);
    }

    /** {@linkplain #stack(List, int, Tensor, Threads) Stacks} on the calling thread. */
    public static void stack(List<? extends Source> parts, int axis, Tensor target) {
        stack(parts, axis, target, Threads.one());
    }

    /**
     * Copies part {@code k} to index {@code k} of one of the target's axes, as {@code numpy.stack} does. The parts have
     * the target's element type, and its shape without that axis.
     */
    public static void stack(List<? extends Source> parts, int axis, Tensor target, Threads threads) {
        Join.stack(operands(parts), axis).into(target.operand(), threads, Settings.current());
    }

    private static List<Expression> operands(List<? extends Source> parts) {
        return parts.stream().map(Source::expression).toList();
    }

    private static Tensor allocated(Arena arena, Join join, Threads threads) {
        Tensor result = Tensor.allocate(arena, join.dtype(), join.shape());
        join.into(result.operand(), threads, Settings.current());
        return result;
    }
}
