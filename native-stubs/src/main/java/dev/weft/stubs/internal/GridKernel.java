package dev.weft.stubs.internal;

import dev.weft.memory.kernel.Grid;
import dev.weft.memory.kernel.Kernel;
import dev.weft.views.index.Loop;
import dev.weft.views.index.Stride;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.Predicate;

/** A C function over a grid of cells. Every call first proves that the grid suits it and lies inside both segments. */
record GridKernel(MemorySegment function, long cellBytes, Predicate<Grid> suits, String name) implements Kernel {
    @Override
    public void run(MemorySegment source, long from, MemorySegment target, long to, Grid grid) {
        Loop rows = grid.rows();
        Loop columns = grid.columns();
        if (target.isReadOnly() || !rows.isEven() || !columns.isEven() || !suits.test(grid)) {
            throw new IllegalArgumentException(name + " cannot write " + grid + " to " + target);
        }
        prove(source, from, rows.source(), columns.source(), grid);
        prove(target, to, rows.target(), columns.target(), grid);
        Downcalls.grid(function, source, from, target, to, rows.extent(), rows.source().step(), rows.target().step(), columns.extent(), columns.source().step(), columns.target().step(), cellBytes);
    }

    private void prove(MemorySegment segment, long start, Stride row, Stride column, Grid grid) {
        long down = Math.multiplyExact(grid.rows().extent() - 1, row.step());
        long across = Math.multiplyExact(grid.columns().extent() - 1, column.step());
        long first = Math.addExact(Math.addExact(start, Math.min(down, 0)), Math.min(across, 0));
        long last = Math.addExact(Math.addExact(start, Math.max(down, 0)), Math.max(across, 0));
        Objects.checkFromToIndex(first, Math.addExact(last, cellBytes), segment.byteSize());
    }

    @Override
    public String toString() {
        return name;
    }
}
