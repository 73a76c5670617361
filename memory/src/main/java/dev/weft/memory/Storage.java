package dev.weft.memory;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.Slice;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.IntFunction;

/** A tensor's ways into and out of Java arrays. */
final class Storage {
    /** The longest array that every JVM can make. */
    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    /** The second-level cache holds so many bytes on their way into a {@code boolean[]}. */
    private static final int BOOLEAN_BLOCK = 1 << 18;

    private Storage() {}

    /** All of an array or a buffer as a tensor. */
    static Tensor whole(MemorySegment segment, DType dtype, long[] extents) {
        long count = segment.byteSize() / dtype.byteSize();
        if (count * dtype.byteSize() != segment.byteSize()) {
            throw new IllegalArgumentException("wrap " + dtype + ": " + segment.byteSize()
                    + " bytes are not a whole number of elements of " + dtype.byteSize() + " bytes");
        }
        Shape shape = extents.length == 0 ? Shape.of(count) : shapeOf(count, dtype, extents);
        if (shape.size() != count) {
            throw new IllegalArgumentException("wrap " + dtype + shape + ": the shape has " + shape.size()
                    + " elements, and the data has " + count);
        }
        return Tensor.wrap(segment, dtype, shape);
    }

    /** An extent of -1 is worked out as a reshape does it. The tensor gets no such step, so that it stays a plain one. */
    private static Shape shapeOf(long count, DType dtype, long[] extents) {
        for (long extent : extents) {
            if (extent == -1) {
                try {
                    return Layout.identity(Shape.of(count)).reshape(extents).shape();
                } catch (IllegalArgumentException e) {
                    throw new IllegalArgumentException(
                            "wrap " + dtype + Arrays.toString(extents) + ": " + e.getMessage(), e);
                }
            }
        }
        return Shape.of(extents);
    }

    /** The elements of an array from an index on. */
    static Tensor part(MemorySegment array, DType dtype, int offset, Shape shape) {
        long width = dtype.byteSize();
        long length = array.byteSize() / width;
        if (offset < 0 || shape.size() > length - offset) {
            throw new IllegalArgumentException("wrap " + dtype + shape + ": " + shape.size() + " elements from index "
                    + offset + " on do not lie inside an array of " + length);
        }
        return Tensor.wrap(array.asSlice(offset * width, shape.size() * width), dtype, shape);
    }

    /** A buffer from its position to its limit. */
    static Tensor remaining(Buffer buffer, ByteOrder order, DType dtype, long[] extents) {
        return whole(MemorySegment.ofBuffer(buffer), dtype, extents).withOrder(order);
    }

    /** One read-only zero at every position. */
    static Tensor zerosLike(Tensor tensor) {
        MemorySegment zero =
                MemorySegment.ofArray(new byte[tensor.dtype().byteSize()]).asReadOnly();
        return Tensor.wrap(zero, tensor.dtype(), Shape.of()).broadcast(tensor.shape());
    }

    static <A> A toArray(Source source, DType dtype, IntFunction<A> allocate, Function<A, MemorySegment> segmentOf) {
        A array = allocate.apply(arrayLength(source));
        source.castTo(Tensor.wrap(segmentOf.apply(array), dtype, source.shape()));
        return array;
    }

    private static int arrayLength(Source source) {
        long size = source.shape().size();
        if (source.dtype().isComplex()) {
            throw new IllegalArgumentException("copy " + source.describe()
                    + " to an array: Java has no arrays of complex numbers; take real() or imaginary() first");
        }
        if (size > MAX_ARRAY_LENGTH) {
            throw new IllegalArgumentException("copy " + source.describe() + " to an array: " + size
                    + " elements are past the limit of " + MAX_ARRAY_LENGTH);
        }
        return (int) size;
    }

    /** For tensors of one type and shape. */
    static boolean haveSameBits(Tensor one, Tensor other) {
        long width = one.dtype().byteSize();
        // The cast turns every true byte into 1.
        DType as = one.dtype() == DType.BOOL ? DType.UINT8 : one.dtype();
        boolean[] same = {true};
        Traversal.of().read(one, as).read(other, as).forEach(run -> {
            MemorySegment first = run.segment(0).asSlice(run.byteOffset(0), run.count() * width);
            MemorySegment second = run.segment(1).asSlice(run.byteOffset(1), run.count() * width);
            same[0] = same[0] && first.mismatch(second) < 0;
        });
        return same[0];
    }

    /** No segment can view a {@code boolean[]}, so this goes through a block of bytes. */
    static boolean[] toBooleans(Source source) {
        boolean[] values = new boolean[arrayLength(source)];
        toBooleans(Formula.of(source), new byte[Math.min(values.length, BOOLEAN_BLOCK)], values, 0);
        return values;
    }

    /** Cuts the source along its leading axes into slabs that fit the block. Slabs of one shape can share a plan. */
    private static void toBooleans(Formula source, byte[] block, boolean[] values, int start) {
        int size = (int) source.shape().size();
        if (size <= block.length) {
            source.castTo(Tensor.wrap(MemorySegment.ofArray(block).asSlice(0, size), DType.BOOL, source.shape()));
            for (int index = 0; index < size; index++) {
                values[start + index] = block[index] != 0;
            }
            return;
        }
        long rows = source.shape().extent(0);
        long rowSize = size / rows;
        long together = Math.max(1, block.length / rowSize);
        for (long row = 0; row < rows; row += together) {
            Slice slab = together == 1 ? Slice.at(row) : Slice.range(row, Math.min(rows, row + together));
            toBooleans(source.slice(slab), block, values, (int) (start + row * rowSize));
        }
    }
}
