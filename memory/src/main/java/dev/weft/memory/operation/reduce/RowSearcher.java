package dev.weft.memory.operation.reduce;

import java.lang.foreign.MemorySegment;

/**
 * Hands the rows of one block to a search.
 *
 * @param first the position at which the block starts on the reduced axis
 */
record RowSearcher(ReductionPlan plan, MemorySegment input, long first) implements RowLoops {
    @Override
    public void along(long from, long stride, int rows, int length, MemorySegment out, long to) {
        plan.search(rows, length).run(input, from, stride, rows, length, first, out, to);
    }

    /** The plan's search knows its direction. */
    @Override
    public void across(long from, long stride, int rows, int count, MemorySegment out, long to) {
        along(from, stride, rows, count, out, to);
    }
}
