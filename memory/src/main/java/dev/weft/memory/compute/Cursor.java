package dev.weft.memory.compute;

import dev.weft.memory.Tensor;
import dev.weft.memory.indexed.Operands;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The run that one thread is at. It is moved on in place. */
public final class Cursor {
    private final MemorySegment[] memory;
    /** The same, but read-only where the operand is. */
    private final MemorySegment[] shown;

    private final long[] offsets;
    private int count;

    Cursor(int operands) {
        this.memory = new MemorySegment[operands];
        this.shown = new MemorySegment[operands];
        this.offsets = new long[operands];
    }

    /** All of some dense operands. */
    static Cursor whole(List<Operand> operands, int count) {
        Cursor cursor = new Cursor(operands.size());
        for (int k = 0; k < operands.size(); k++) {
            Tensor tensor = operands.get(k).tensor();
            cursor.attach(k, operands.get(k), tensor.segment());
            cursor.offsets[k] = Operands.map(tensor).base() * tensor.dtype().byteSize();
        }
        cursor.count = count;
        return cursor;
    }

    void attach(int index, Operand operand, MemorySegment segment) {
        memory[index] = segment;
        shown[index] = operand.target() == null ? segment.asReadOnly() : segment;
    }

    long[] offsets() {
        return offsets;
    }

    void setCount(int count) {
        this.count = count;
    }

    /** The segment as it was given. Only one that is not read-only tells its array. */
    MemorySegment memory(int operand) {
        return memory[operand];
    }

    public MemorySegment segment(int operand) {
        return shown[operand];
    }

    public long byteOffset(int operand) {
        return offsets[operand];
    }

    public int count() {
        return count;
    }
}
