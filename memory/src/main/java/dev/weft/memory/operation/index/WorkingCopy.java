package dev.weft.memory.operation.index;

import dev.weft.memory.DType;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Scratch;
import java.lang.foreign.MemorySegment;

/**
 * A copy of a small table that takes a put or an add in its place. A bad index must throw before anything is written,
 * and where there are far more indices than elements, as in a histogram, this is cheaper than reading them all twice.
 */
final class WorkingCopy implements AutoCloseable {
    private static final int ROOM = Scratch.BYTE_SIZE / 2;

    /** The indices must be so many times the table's size to repay its three passes. */
    private static final int FEWEST_INDICES = 32;

    private final Scratch scratch = Scratch.borrow();
    private final MemorySegment real;
    private final Operand copy;

    WorkingCopy(Operand table) {
        this.real = table.reach();
        // Java adds floats fastest in an array.
        MemorySegment memory = table.dtype() == DType.FLOAT32
                ? MemorySegment.ofArray(scratch.floats((int) table.size()))
                : scratch.segment().asSlice(0, real.byteSize());
        this.copy = Operand.dense(memory.copyFrom(real), table.format(), table.shape());
        MemorySegment.copy(memory, 0, scratch.segment(), ROOM, real.byteSize());
    }

    static boolean pays(Operand table, Operand indices) {
        long byteSize = table.byteSize();
        return byteSize <= ROOM
                && indices.byteSize() >= Math.max(FEWEST_INDICES * byteSize, Scratch.BYTE_SIZE)
                && table.width() >= Integer.BYTES
                && table.isDense();
    }

    Operand table() {
        return copy;
    }

    void commit() {
        Changes.write(scratch.segment().asSlice(ROOM), copy.segment(), real, copy.width());
    }

    @Override
    public void close() {
        scratch.close();
    }
}
