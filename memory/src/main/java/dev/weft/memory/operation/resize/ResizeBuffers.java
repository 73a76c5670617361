package dev.weft.memory.operation.resize;

import dev.weft.memory.DType;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Scratch;
import dev.weft.memory.machine.Caches;
import dev.weft.memory.tile.AxisOrder;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The memory between the passes of a resize. Two buffers take turns, so each lasts until the next but one is asked for. */
final class ResizeBuffers implements AutoCloseable {
    private static final int STRIP_BYTES = 128 << 10;

    /** What a buffer holds without an allocation. */
    static final int BYTE_SIZE = (Scratch.BYTE_SIZE - STRIP_BYTES) / 2;

    private final Scratch scratch = Scratch.borrow();

    /** The two that take turns, and the strip. */
    private final MemorySegment[] buffers = {
        scratch.segment().asSlice(0, BYTE_SIZE),
        scratch.segment().asSlice(BYTE_SIZE, BYTE_SIZE),
        scratch.segment().asSlice(2L * BYTE_SIZE)
    };

    private int next;

    /** For a box of which even one position needs more than scratch memory holds. */
    private @Nullable Arena larger;

    /** With the axes in this order. */
    Operand dense(DType dtype, long[] extents, int[] order) {
        long[] strides = new long[extents.length];
        long bytes = dtype.byteSize();
        for (int k = order.length - 1; k >= 0; k--) {
            strides[order[k]] = bytes;
            bytes *= extents[order[k]];
        }
        return view(dtype, extents, strides, 0, bytes);
    }

    /** With rows of so many columns that lie as a source's do, and the other axes in that source's order. */
    Operand withRows(DType dtype, long[] extents, Operand source, RowSpan row, long columns) {
        long[] strides = source.byteStrides();
        int[] order = AxisOrder.slowestFirst(strides);
        long bytes = columns * dtype.byteSize();
        for (int k = order.length - 1; k >= 0; k--) {
            int axis = order[k];
            strides[axis] = row.has(axis) ? strides[axis] / source.width() * dtype.byteSize() : bytes;
            bytes *= row.has(axis) ? 1 : extents[axis];
        }
        return view(dtype, extents, strides, -row.start() / source.width() * dtype.byteSize(), bytes);
    }

    /** A third buffer, for the few rows between two passes that run together. */
    MemorySegment strip(long byteSize) {
        return atLeast(2, byteSize);
    }

    private Operand view(DType dtype, long[] extents, long[] strides, long origin, long byteSize) {
        next = 1 - next;
        return Operand.dense(atLeast(next, byteSize), Format.nativeOrder(dtype), Shape.of())
                .withByteStrides(Shape.of(extents), strides, origin);
    }

    private MemorySegment atLeast(int buffer, long byteSize) {
        if (buffers[buffer].byteSize() < byteSize) {
            larger = larger != null ? larger : Arena.ofConfined();
            buffers[buffer] = larger.allocate(byteSize + byteSize / 2, Caches.CACHE_LINE);
        }
        return buffers[buffer];
    }

    @Override
    public void close() {
        scratch.close();
        if (larger != null) {
            larger.close();
        }
    }
}
