package dev.weft.memory;

import dev.weft.views.Shape;
import dev.weft.views.Slice;
import java.lang.foreign.MemorySegment;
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
        Shape shape = extents.length == 0 ? Shape.of(count) : Shape.of(extents);
        if (shape.size() != count) {
            throw new IllegalArgumentException("wrap " + dtype + shape + ": the shape has " + shape.size()
                    + " elements, and the data has " + count);
        }
        return Tensor.wrap(segment, dtype, shape);
    }

    static <A> A toArray(Tensor tensor, DType dtype, IntFunction<A> allocate, Function<A, MemorySegment> segmentOf) {
        A array = allocate.apply(arrayLength(tensor));
        tensor.castTo(Tensor.wrap(segmentOf.apply(array), dtype, tensor.shape()));
        return array;
    }

    private static int arrayLength(Tensor tensor) {
        long size = tensor.shape().size();
        if (tensor.dtype().isComplex()) {
            throw new IllegalArgumentException(
                    "copy " + tensor.describe() + " to an array: Java has no arrays of complex numbers");
        }
        if (size > MAX_ARRAY_LENGTH) {
            throw new IllegalArgumentException("copy " + tensor.describe() + " to an array: " + size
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
    static boolean[] toBooleans(Tensor tensor) {
        boolean[] values = new boolean[arrayLength(tensor)];
        toBooleans(tensor, new byte[Math.min(values.length, BOOLEAN_BLOCK)], values, 0);
        return values;
    }

    /** Cuts the tensor along its leading axes into slabs that fit the block. Slabs of one shape can share a plan. */
    private static void toBooleans(Tensor tensor, byte[] block, boolean[] values, int start) {
        int size = (int) tensor.shape().size();
        if (size <= block.length) {
            tensor.castTo(Tensor.wrap(MemorySegment.ofArray(block).asSlice(0, size), DType.BOOL, tensor.shape()));
            for (int index = 0; index < size; index++) {
                values[start + index] = block[index] != 0;
            }
            return;
        }
        long rows = tensor.shape().extent(0);
        long rowSize = size / rows;
        long together = Math.max(1, block.length / rowSize);
        for (long row = 0; row < rows; row += together) {
            Slice slab = together == 1 ? Slice.at(row) : Slice.range(row, Math.min(rows, row + together));
            toBooleans(tensor.slice(slab), block, values, (int) (start + row * rowSize));
        }
    }
}
