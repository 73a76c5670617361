package dev.weft.memory.file;

import dev.weft.views.Shape;
import dev.weft.views.Slice;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * A view cut into boxes of a bounded size, each with long runs in the source and in the row-major output.
 *
 * <p>Whole output rows would do for most views. But each such block of a transpose touches every page of the source, so
 * a file larger than memory would be read once a block. Here the boxes of a transpose are square, and come in the
 * source's order, so that what the system reads ahead is used next.
 */
final class Blocks {
    private final long[] extents;
    private final long[] box;

    /** The axes, from the one with the nearest neighbours in the source to the one with the farthest. */
    private final int[] sourceOrder;

    /** Cuts a shape that is not empty. Where the source's strides are unknown, zeros give whole rows in order. */
    Blocks(Shape shape, long[] sourceStrides, long mostElements) {
        extents = shape.toArray();
        box = new long[extents.length];
        Arrays.fill(box, 1);
        int[] outputOrder = IntStream.iterate(extents.length - 1, axis -> axis >= 0, axis -> axis - 1)
                .toArray();
        // An axis that stands still in the source, as in a broadcast, adds nothing to a run there.
        sourceOrder = Arrays.stream(outputOrder)
                .boxed()
                .sorted(Comparator.comparingLong(
                        axis -> sourceStrides[axis] == 0 ? Long.MAX_VALUE : Math.abs(sourceStrides[axis])))
                .mapToInt(Integer::intValue)
                .toArray();
        grow(sourceOrder, (long) Math.sqrt((double) mostElements));
        grow(outputOrder, mostElements);
    }

    /** Widens the box along each axis in turn, until one cannot be taken whole. */
    private void grow(int[] axes, long mostElements) {
        for (int axis : axes) {
            long others = largest() / box[axis];
            box[axis] = Math.min(extents[axis], mostElements / others);
            if (box[axis] < extents[axis]) {
                return;
            }
        }
    }

    /** The number of elements in a box that no edge cuts short. */
    long largest() {
        return Shape.of(box).size();
    }

    long count() {
        return Arrays.stream(sourceOrder).mapToLong(this::countAlong).reduce(1, Math::multiplyExact);
    }

    private long countAlong(int axis) {
        return Math.ceilDiv(extents[axis], box[axis]);
    }

    Block get(long index) {
        long[] start = new long[extents.length];
        long[] size = new long[extents.length];
        long rest = index;
        for (int axis : sourceOrder) {
            start[axis] = rest % countAlong(axis) * box[axis];
            size[axis] = Math.min(box[axis], extents[axis] - start[axis]);
            rest /= countAlong(axis);
        }
        return new Block(start, size);
    }

    /** One box. Its elements, in row-major order, are runs of equal length in the output. */
    final class Block {
        private final long[] start;
        private final long[] size;

        private Block(long[] start, long[] size) {
            this.start = start;
            this.size = size;
        }

        Slice[] ranges() {
            return IntStream.range(0, start.length)
                    .mapToObj(axis -> Slice.range(start[axis], start[axis] + size[axis]))
                    .toArray(Slice[]::new);
        }

        long runLength() {
            long length = 1;
            for (int axis = size.length - 1; axis >= 0; axis--) {
                length *= size[axis];
                if (size[axis] < extents[axis]) {
                    break;
                }
            }
            return length;
        }

        /** The row-major index in the whole view of a row-major index in this box. */
        long outputIndex(long index) {
            long output = 0;
            long stride = 1;
            long rest = index;
            for (int axis = size.length - 1; axis >= 0; axis--) {
                output += (start[axis] + rest % size[axis]) * stride;
                rest /= size[axis];
                stride *= extents[axis];
            }
            return output;
        }
    }
}
