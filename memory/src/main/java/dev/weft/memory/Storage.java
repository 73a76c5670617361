package dev.weft.memory;

import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import java.util.function.IntFunction;

/** A tensor's ways into and out of Java arrays. */
final class Storage {
    /** The longest array that every JVM can make. */
    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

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
        long size = tensor.shape().size();
        if (tensor.dtype().isComplex()) {
            throw new IllegalArgumentException(
                    "copy " + tensor.describe() + " to an array: Java has no arrays of complex numbers");
        }
        if (size > MAX_ARRAY_LENGTH) {
            throw new IllegalArgumentException("copy " + tensor.describe() + " to an array: " + size
                    + " elements are past the limit of " + MAX_ARRAY_LENGTH);
        }
        A array = allocate.apply((int) size);
        tensor.castTo(Tensor.wrap(segmentOf.apply(array), dtype, tensor.shape()));
        return array;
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

    /** No segment can view a {@code boolean[]}, so this goes through bytes. */
    static boolean[] toBooleans(Tensor tensor) {
        byte[] bytes = toArray(tensor, DType.BOOL, byte[]::new, MemorySegment::ofArray);
        boolean[] values = new boolean[bytes.length];
        for (int index = 0; index < bytes.length; index++) {
            values[index] = bytes[index] != 0;
        }
        return values;
    }
}
