package dev.weft.stubs.internal;

import dev.weft.memory.kernel.resize.PixelWeigher;
import dev.weft.memory.kernel.resize.Taps;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** The loop over pixels of {@code weigh.c}. Every call first proves that it stays inside both segments. */
record NativePixelWeigher(MemorySegment function) implements PixelWeigher {
    @Override
    public void run(
            MemorySegment source,
            long from,
            long step,
            long sourceRow,
            Taps taps,
            int first,
            int count,
            MemorySegment target,
            long to,
            long targetStep,
            long targetRow,
            int rows) {
        Objects.checkIndex(rows - 1, ROWS);
        int start = taps.start(first);
        ByteRange pixel = new ByteRange(0, CHANNELS * Float.BYTES);
        pixel.repeated(taps.end(first + count - 1) - start, step)
                .repeated(rows, sourceRow)
                .prove(source, from + start * step);
        pixel.repeated(count, targetStep).repeated(rows, targetRow).proveWritable(target, to);
        // The shared signature has no argument to spare.
        long sizes = (long) count << Integer.SIZE | rows;
        long entries = first * taps.entryBytes();
        Downcalls.call(
                function,
                source,
                from,
                target,
                to,
                taps.table(),
                entries,
                taps.entryBytes(),
                sizes,
                step,
                sourceRow,
                targetStep,
                targetRow);
    }
}
