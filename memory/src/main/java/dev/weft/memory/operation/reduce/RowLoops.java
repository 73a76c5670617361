package dev.weft.memory.operation.reduce;

import java.lang.foreign.MemorySegment;

/** What a reduction does with rows of adjacent elements. Offsets and strides count bytes, and results lie in native memory. */
sealed interface RowLoops permits RowFolder, RowSearcher {
    /** Reduces each row to one partial result. */
    void along(long from, long stride, int rows, int length, MemorySegment out, long to);

    /** Reduces rows of {@code count} elements to as many partial results. */
    void across(long from, long stride, int rows, int count, MemorySegment out, long to);
}
