package dev.weft.bench.workload;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Format;
import dev.weft.memory.element.Numbers;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Makes a workload's tensors from its noise, the longs of {@code new SplittableRandom(0)} read as unsigned.
 *
 * @param heap whether they lie in Java arrays and not in the arena
 */
public record Operands(Arena arena, boolean heap) {
    private static final int DISTINCT_ELEMENTS = 251;
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

    public Tensor zeros(DType dtype, Shape shape) {
        return heap ? Tensor.wrap(array(dtype, shape), dtype, shape) : Tensor.allocate(arena, dtype, shape);
    }

    public Tensor elements(DType dtype, Shape shape) {
        return elements(dtype, shape, 0);
    }

    /** Leaves out the first few numbers of the noise. */
    Tensor elements(DType dtype, Shape shape, int skipped) {
        int width = dtype.byteSize();
        long[] palette = new long[DISTINCT_ELEMENTS];
        MemorySegment cell = MemorySegment.ofArray(new long[2]);
        for (int value = 0; value < palette.length; value++) {
            Numbers.store((long) value, Format.nativeOrder(dtype), cell, 0);
            palette[value] = Bits.load(cell, 0, width);
        }
        Tensor tensor = zeros(dtype, shape);
        MemorySegment segment = tensor.segment();
        SplittableRandom noise = new SplittableRandom(0);
        for (int k = 0; k < skipped; k++) {
            noise.nextLong();
        }
        // Eight bytes hold all of any element that is not 0: the rest of a complex128 is its imaginary part.
        for (long offset = 0, end = shape.size() * width; offset < end; offset += width) {
            Bits.store(segment, offset, width, palette[(int) Long.remainderUnsigned(noise.nextLong(), palette.length)]);
        }
        return tensor;
    }

    Tensor mask(Shape shape) {
        Tensor mask = zeros(DType.BOOL, shape);
        SplittableRandom noise = new SplittableRandom(0);
        for (long k = 0; k < shape.size(); k++) {
            mask.segment().set(JAVA_BYTE, k, (byte) (noise.nextLong() >>> 63));
        }
        return mask;
    }

    /** Bytes of 32 to 63, which make every scale of a quantised block an ordinary number. */
    Tensor blocks(Shape shape) {
        Tensor blocks = zeros(DType.UINT8, shape);
        MemorySegment segment = blocks.segment();
        SplittableRandom noise = new SplittableRandom(0);
        for (long k = 0, size = shape.size(); k < size; k++) {
            segment.set(JAVA_BYTE, k, (byte) (32 + (noise.nextLong() & 31)));
        }
        return blocks;
    }

    Tensor of(long[] indices) {
        Tensor tensor = zeros(DType.INT64, Shape.of(indices.length));
        MemorySegment.copy(indices, 0, tensor.segment(), JAVA_LONG_UNALIGNED, 0, indices.length);
        return tensor;
    }

    /** The indices of a take, a put or an add. */
    public static long[] indices(Workload workload) {
        long extent = workload.shape().extent(workload.axis());
        if (workload.op() != Op.PUT) {
            return new SplittableRandom(0)
                    .longs(workload.count())
                    .map(noise -> Long.remainderUnsigned(noise, extent))
                    .toArray();
        }
        long[] keys = new SplittableRandom(0)
                .longs(extent)
                .map(noise -> noise ^ Long.MIN_VALUE)
                .toArray();
        long[] sorted = keys.clone();
        Arrays.sort(sorted);
        long[] indices = new long[workload.count()];
        for (int row = 0; row < keys.length; row++) {
            int rank = Arrays.binarySearch(sorted, 0, indices.length, keys[row]);
            if (rank >= 0) {
                indices[rank] = row;
            }
        }
        return indices;
    }

    private static MemorySegment array(DType dtype, Shape shape) {
        int parts = dtype.isComplex() ? 2 : 1;
        if (shape.size() > LONGEST_ARRAY / parts) {
            throw new IllegalArgumentException(dtype + "" + shape + " does not fit a Java array");
        }
        int length = (int) shape.size() * parts;
        return switch (dtype) {
            case BOOL, INT8, UINT8, FLOAT8_E4M3FN, FLOAT8_E5M2 -> MemorySegment.ofArray(new byte[length]);
            case INT16, UINT16, FLOAT16, BFLOAT16 -> MemorySegment.ofArray(new short[length]);
            case INT32, UINT32 -> MemorySegment.ofArray(new int[length]);
            case INT64, UINT64 -> MemorySegment.ofArray(new long[length]);
            case FLOAT32, COMPLEX64 -> MemorySegment.ofArray(new float[length]);
            case FLOAT64, COMPLEX128 -> MemorySegment.ofArray(new double[length]);
        };
    }
}
