package dev.weft.stubs.internal;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.views.index.IndexMap;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A matrix as BLAS can read it: dense lines, a fixed distance apart, that do not overlap.
 *
 * @param memory from the first element to the last
 * @param areRows whether the lines are the matrix's rows, and not its columns
 * @param length the elements in a line
 * @param pitch the elements from one line to the next, which BLAS calls the leading dimension
 * @param width the bytes of an element
 */
public record Lines(MemorySegment memory, boolean areRows, int length, int pitch, int width) {
    /** Null if the matrix must be packed first. So must a mapped file, whose truncation would end the JVM in C. Its extents must fit an int. */
    public static @Nullable Lines of(Tensor matrix) {
        IndexMap map = IndexMap.of(matrix.layout());
        long[] strides = map.strides();
        if (strides == null
                || matrix.layoutUnit() != matrix.dtype().byteSize()
                || !matrix.segment().isNative()
                || matrix.segment().isMapped()
                || Foreign.isSwapped(matrix)) {
            return null;
        }
        int rows = (int) matrix.shape().extent(0);
        int columns = (int) matrix.shape().extent(1);
        DType dtype = matrix.dtype();
        if (rows == 0 || columns == 0) {
            return new Lines(matrix.segment().asSlice(0, 0), true, columns, Math.max(columns, 1), dtype.byteSize());
        }
        MemorySegment memory = matrix.segment().asSlice(map.base() * dtype.byteSize(), map.span() * dtype.byteSize());
        if (memory.address() % (dtype.isComplex() ? dtype.byteSize() / 2 : dtype.byteSize()) != 0) {
            return null;
        }
        int rowPitch = pitch(rows, strides[0], columns, strides[1]);
        if (rowPitch > 0) {
            return new Lines(memory, true, columns, rowPitch, dtype.byteSize());
        }
        int columnPitch = pitch(columns, strides[1], rows, strides[0]);
        return columnPitch > 0 ? new Lines(memory, false, rows, columnPitch, dtype.byteSize()) : null;
    }

    /** 0 if there is none. BLAS checks the pitch of a single line too, although it never takes that step. */
    private static int pitch(int count, long lineStride, int length, long elementStride) {
        long pitch = count == 1 ? length : lineStride;
        return (length == 1 || elementStride == 1) && pitch >= length && pitch <= Integer.MAX_VALUE ? (int) pitch : 0;
    }

    /** False only if the two share no byte. Blocks that lie side by side in one matrix share none. */
    public boolean mayOverlap(Lines other) {
        if (memory.asOverlappingSlice(other.memory).isEmpty()) {
            return false;
        }
        long period = (long) pitch * width;
        long phase = Math.floorMod(other.memory.address() - memory.address(), period);
        return period != (long) other.pitch * other.width
                || phase < (long) length * width
                || phase + (long) other.length * other.width > period;
    }
}
