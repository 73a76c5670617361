package dev.weft.memory.kernel.copy;

import java.lang.foreign.MemorySegment;

/** The two innermost loops of a copy. The bytes that it reads and those that it writes never overlap. */
public interface Kernel {
    /** Moves every cell of a grid whose first cell is at these byte offsets. */
    void run(MemorySegment source, long from, MemorySegment target, long to, Grid grid);
}
