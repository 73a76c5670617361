package dev.weft.stubs.internal;

import dev.weft.memory.kernel.resize.Taps;
import dev.weft.memory.kernel.resize.Weigher;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** The loop of {@code weigh.c}, over elements of this width. Every call first proves that it stays inside both segments. */
record NativeWeigher(MemorySegment function, int width) implements Weigher {
    private static final int EXACT_BYTES = 0;

    @Override
    public void run(
            MemorySegment source,
            long from,
            long stride,
            Taps taps,
            int first,
            int count,
            MemorySegment target,
            long to,
            long targetStride,
            int columns) {
        Objects.checkFromIndexSize(0, SHORTEST_ROW, columns);
        int start = taps.start(first);
        new ByteRange(0, (long) columns * width)
                .repeated(taps.end(first + count - 1) - start, stride)
                .prove(source, from + start * stride);
        new ByteRange(0, (long) columns * Float.BYTES)
                .repeated(count, targetStride)
                .proveWritable(target, to);
        Downcalls.call(
                function,
                source,
                from,
                target,
                to,
                taps.table(),
                first,
                count,
                taps.entryBytes(),
                stride,
                targetStride,
                columns,
                width == 1 && taps.isExact() ? EXACT_BYTES : width);
    }
}
