package dev.weft.stubs.internal;

import dev.weft.memory.kernel.copy.Grid;
import dev.weft.memory.kernel.copy.Kernel;
import dev.weft.views.index.Loop;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** A C function on the one grid that it was found to suit. Every call first proves that it stays inside both segments. */
record GridKernel(
        String name,
        Function function,
        MemorySegment constants,
        Grid grid,
        long cellBytes,
        ByteRange read,
        ByteRange written)
        implements Kernel {
    /** For a function that touches the cells of the grid and nothing else. */
    static GridKernel ofCells(String name, Function function, Grid grid, long cellBytes) {
        return ofCells(name, function, grid, cellBytes, cellBytes);
    }

    static GridKernel ofCells(String name, Function function, Grid grid, long cellBytes, long writtenBytes) {
        Loop rows = grid.rows();
        Loop columns = grid.columns();
        ByteRange read = new ByteRange(0, cellBytes)
                .repeated(columns.extent(), columns.source().step())
                .repeated(rows.extent(), rows.source().step());
        ByteRange written = new ByteRange(0, writtenBytes)
                .repeated(columns.extent(), columns.target().step())
                .repeated(rows.extent(), rows.target().step());
        return new GridKernel(name, function, MemorySegment.NULL, grid, cellBytes, read, written);
    }

    /** This as the {@code struct call} of {@code repeat.c}, which is the function {@code repeat}. */
    NestKernel inside(Nest nest, Function repeat) {
        Loop rows = grid.rows();
        Loop columns = grid.columns();
        long[] call = {
            function.address().address(),
            rows.extent(),
            rows.source().step(),
            rows.target().step(),
            columns.extent(),
            columns.source().step(),
            columns.target().step(),
            cellBytes
        };
        long[] table = Arrays.copyOf(call, call.length + (int) Math.ceilDiv(constants.byteSize(), Long.BYTES));
        MemorySegment.ofArray(table).asSlice((long) Long.BYTES * call.length).copyFrom(constants);
        return nest.kernel(name, new Function(repeat.address(), function.simd()), table, 0, read, written);
    }

    @Override
    public void run(MemorySegment source, long from, MemorySegment target, long to, Grid planned) {
        read.prove(source, from);
        written.proveWritable(target, to);
        Loop rows = grid.rows();
        Loop columns = grid.columns();
        Downcalls.call(
                function.address(),
                source,
                from,
                target,
                to,
                constants,
                rows.extent(),
                rows.source().step(),
                rows.target().step(),
                columns.extent(),
                columns.source().step(),
                columns.target().step(),
                cellBytes);
    }

    @Override
    public String toString() {
        return name + ", " + function.simd();
    }
}
