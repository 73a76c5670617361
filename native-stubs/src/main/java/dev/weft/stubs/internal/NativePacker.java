package dev.weft.stubs.internal;

import dev.weft.memory.kernel.index.Packer;
import java.lang.foreign.MemorySegment;

/** The packer of {@code mask.c}. Every call first proves that it stays inside all three segments. */
record NativePacker(MemorySegment function, int width) implements Packer {
    @Override
    public int pack(MemorySegment spread, MemorySegment mask, MemorySegment packed, int start, int next) {
        long end = mask.byteSize();
        long limit = packed.byteSize() / width;
        new ByteRange((long) start * width, end * width).prove(spread, 0);
        new ByteRange((long) next * width, limit * width).proveWritable(packed, 0);
        return (int) Downcalls.call(function, spread, start, packed, next, mask, end, limit, width, 0, 0, 0, 0);
    }
}
