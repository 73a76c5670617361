package dev.weft.memory.kernel.map;

import java.lang.foreign.MemorySegment;

/** The run that one thread is at. It is moved on in place. */
public final class Cursor {
    private final MemorySegment[] memory;
    /** The same, but read-only where the operand is. */
    private final MemorySegment[] shown;

    private final long[] offsets;
    private int count;

    public Cursor(int operands) {
        this.memory = new MemorySegment[operands];
        this.shown = new MemorySegment[operands];
        this.offsets = new long[operands];
    }

    public void attach(int operand, MemorySegment segment, boolean writable) {
        memory[operand] = segment;
        shown[operand] = writable ? segment : segment.asReadOnly();
    }

    public long[] offsets() {
        return offsets;
    }

    public void setCount(int count) {
        this.count = count;
    }

    /** The segment as it was given. Only one that is not read-only tells its array. */
    public MemorySegment memory(int operand) {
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
