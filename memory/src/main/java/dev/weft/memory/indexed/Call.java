package dev.weft.memory.indexed;

import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import dev.weft.views.index.Aliasing;
import java.util.function.Supplier;

/** The checks that operations share. The name, which lists the operands, is only built for an error. */
public record Call(Supplier<String> name) {
    public IllegalArgumentException refuse(String cause) {
        return new IllegalArgumentException(name.get() + ": " + cause);
    }

    IndexOutOfBoundsException outside(long index, long extent) {
        return new IndexOutOfBoundsException(
                name.get() + ": index " + index + " is outside the axis, of extent " + extent);
    }

    /** The axis counted from the first. */
    public int axis(Tensor tensor, int axis) {
        int rank = tensor.shape().rank();
        if (axis < -rank || axis >= rank) {
            throw refuse("axis " + axis + " is outside rank " + rank);
        }
        return axis < 0 ? axis + rank : axis;
    }

    /** The shape of a result. If it is past the limits of a shape, the refusal names the call. */
    public Shape shape(long[] extents) {
        try {
            return Shape.of(extents);
        } catch (IllegalArgumentException e) {
            throw refuse(String.valueOf(e.getMessage()));
        }
    }

    /** Checks that elements of {@code source} may go to {@code target}. Only sums may go to one that repeats. */
    void checkTarget(Tensor source, Tensor target, Action action) {
        if (source.dtype() != target.dtype()) {
            throw refuse("the element types differ; cast one first");
        }
        if (action != Action.ADD && Operands.map(target).aliasing() == Aliasing.CERTAIN) {
            throw refuse("the target repeats elements, through a broadcast, windows or a pad");
        }
        // An empty write, so that memory which cannot be written fails alike in every kernel.
        target.segment().asSlice(0, 0).fill((byte) 0);
    }

    /** The values with the rank of a shape that they broadcast to. As in NumPy, spare leading 1s are dropped. */
    Tensor aligned(Tensor values, Shape shape) {
        long[] extents = new long[shape.rank()];
        int added = extents.length - values.shape().rank();
        for (int axis = Math.min(added, 0); axis < extents.length; axis++) {
            long extent = axis < added ? 1 : values.shape().extent(axis - added);
            if (extent != 1 && (axis < 0 || extent != shape.extent(axis))) {
                throw refuse("the values do not broadcast to " + shape);
            }
            if (axis >= 0) {
                extents[axis] = extent;
            }
        }
        return Operands.reshaped(values, extents);
    }
}
