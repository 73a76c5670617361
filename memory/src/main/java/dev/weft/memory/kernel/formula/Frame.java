package dev.weft.memory.kernel.formula;

import dev.weft.memory.expression.Codes;
import dev.weft.memory.kernel.Registers;
import java.lang.foreign.MemorySegment;

/** The arguments of a routine's kernel, and its working memory. One thread sets them in place before each call. */
public final class Frame {
    /** So many bytes at the start of the room belong to the kernel. */
    public static final int KERNEL_BYTES = 192 << 10;

    /** For each port, its segment. */
    public final MemorySegment[] memory = new MemorySegment[Routine.MOST_PORTS];

    /** For each port, the byte offset of its first element. A kernel may change them. */
    public final long[] offsets = new long[Routine.MOST_PORTS];

    /** The bits of the numbers. Those of 32 bits or fewer are extended as an {@code int} is. */
    public long[] numbers = {};

    /** Native memory that starts on a cache line. */
    public MemorySegment room = MemorySegment.NULL;

    final Registers registers;

    private final float[] table = new float[Codes.TABLE_ENTRIES];

    public Frame(Registers registers) {
        this.registers = registers;
        clear();
    }

    /** The entries of the table that starts at a number. The next call overwrites them. */
    float[] table(int start) {
        for (int k = 0; k < table.length; k++) {
            table[k] = Codes.entry(numbers, start, k);
        }
        return table;
    }

    /** A frame is long-lived, so the collector makes each store of a segment cost a fence. Most would change nothing. */
    @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"})
    public void set(int port, MemorySegment segment, long offset) {
        if (memory[port] != segment) {
            memory[port] = segment;
        }
        offsets[port] = offset;
    }

    /** Lets go of all memory but the room, which outlives the frame or is closed. */
    public void clear() {
        for (int port = 0; port < memory.length; port++) {
            set(port, room, 0);
        }
    }
}
