package dev.weft.memory.indexed;

import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import dev.weft.views.Slice;
import java.util.Arrays;

/** A shape cut into boxes that follow each other in row-major order. Boxes, unlike flat ranges, keep their strides. */
final class Blocks {
    private final Shape shape;
    /** The axis that is cut into ranges. Those before it go one position at a time, and those after it stay whole. */
    private final int cut;

    private final long turns;
    private final long ranges;
    private final long count;

    /** Blocks of at most {@code most} positions. */
    Blocks(Shape shape, long most) {
        this.shape = shape;
        int axis = -1;
        long inner = shape.size();
        while (inner > most) {
            inner /= shape.extent(++axis);
        }
        this.cut = axis;
        this.turns = axis < 0 ? 1 : most / inner;
        this.ranges = axis < 0 ? 1 : Math.ceilDiv(shape.extent(axis), turns);
        this.count = axis < 0 ? Math.min(inner, 1) : shape.size() / inner / shape.extent(axis) * ranges;
    }

    long count() {
        return count;
    }

    Shape shape(long block) {
        if (cut < 0) {
            return shape;
        }
        long[] extents = shape.toArray();
        Arrays.fill(extents, 0, cut, 1);
        extents[cut] = Math.min(turns, extents[cut] - block % ranges * turns);
        return Shape.of(extents);
    }

    /** A block's part of a tensor that broadcasts to the shape. */
    Tensor part(long block, Tensor tensor) {
        return part(block, tensor, Integer.MAX_VALUE);
    }

    /** The same for a tensor with one more axis, which stays whole. */
    Tensor part(long block, Tensor tensor, int extraAxis) {
        if (cut < 0) {
            return tensor;
        }
        Slice[] slices = new Slice[tensor.shape().rank()];
        Arrays.fill(slices, Slice.all());
        long rest = block;
        for (int axis = cut; axis >= 0; axis--) {
            long choices = axis == cut ? ranges : shape.extent(axis);
            long length = axis == cut ? turns : 1;
            long start = rest % choices * length;
            rest /= choices;
            int own = axis < extraAxis ? axis : axis + 1;
            if (tensor.shape().extent(own) > 1) {
                slices[own] = Slice.range(start, start + Math.min(length, shape.extent(axis) - start));
            }
        }
        return tensor.slice(slices);
    }
}
