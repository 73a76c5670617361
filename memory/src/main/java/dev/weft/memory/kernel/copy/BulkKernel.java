package dev.weft.memory.kernel.copy;

import dev.weft.views.index.Loop;
import java.lang.foreign.MemorySegment;

/** Copies each cell through the JVM's own routine, which is vectorised, needs no warm-up, and costs a call a cell. */
record BulkKernel(long cellBytes) implements ScalarKernel {
    @Override
    public void run(MemorySegment source, long from, MemorySegment target, long to, Grid grid) {
        Loop rows = grid.rows();
        Loop columns = grid.columns();
        for (int row = 0; row < (int) rows.extent(); row++) {
            long read = from + rows.source().at(row);
            long written = to + rows.target().at(row);
            for (int k = 0; k < (int) columns.extent(); k++) {
                MemorySegment.copy(
                        source,
                        read + columns.source().at(k),
                        target,
                        written + columns.target().at(k),
                        cellBytes);
            }
        }
    }

    @Override
    public void line(
            MemorySegment source,
            long from,
            long sourceStep,
            MemorySegment target,
            long to,
            long targetStep,
            int count) {
        for (int k = 0; k < count; k++) {
            MemorySegment.copy(source, from + k * sourceStep, target, to + k * targetStep, cellBytes);
        }
    }

    @Override
    public String toString() {
        return "bulk copy of " + cellBytes + "-byte runs";
    }
}
