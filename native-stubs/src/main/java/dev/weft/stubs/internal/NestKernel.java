package dev.weft.stubs.internal;

import dev.weft.memory.kernel.copy.Grid;
import dev.weft.memory.kernel.copy.Kernel;
import java.lang.foreign.MemorySegment;

/** A C function with all its loops in its constants. Every call first proves that it stays inside both segments. */
record NestKernel(
        String name,
        Function function,
        MemorySegment constants,
        long tableAt,
        long cell,
        ByteRange read,
        ByteRange written)
        implements Kernel {
    @Override
    public void run(MemorySegment source, long from, MemorySegment target, long to, Grid unused) {
        read.prove(source, from);
        written.proveWritable(target, to);
        Downcalls.call(function.address(), source, from, target, to, constants, tableAt, cell, 0, 0, 0, 0, 0);
    }

    @Override
    public String toString() {
        return name + ", " + function.simd();
    }
}
