package dev.weft.stubs.internal;

import dev.weft.memory.kernel.resize.NeighbourWeigher;
import dev.weft.memory.kernel.resize.PixelWeigher;
import dev.weft.memory.kernel.resize.Taps;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Objects;

/** The loop over neighbours of {@code weigh.c}. Every call first proves that it stays inside both segments. */
record NativeNeighbourWeigher(MemorySegment function) implements NeighbourWeigher {
    @Override
    public void run(
            MemorySegment source,
            long from,
            long step,
            long sourceRow,
            Taps down,
            int row,
            int rows,
            Taps across,
            int first,
            int count,
            MemorySegment target,
            long to,
            long targetRow) {
        Objects.checkFromIndexSize(0, 2, count);
        Objects.checkIndex(rows - 1, PixelWeigher.ROWS);
        new ByteRange(0, READ_BYTES)
                .repeated(across.end(first + count - 1) - across.start(first), step)
                .repeated(down.end(row + rows - 1) - down.start(row), sourceRow)
                .prove(source, from + across.start(first) * step + down.start(row) * sourceRow);
        new ByteRange(0, (long) count * PixelWeigher.CHANNELS * Float.BYTES)
                .repeated(rows, targetRow)
                .proveWritable(target, to);
        // The shared signature has no argument to spare, and room for one table.
        long entrySizes = across.entryBytes() << Integer.SIZE | down.entryBytes();
        long sizes = (long) count << Integer.SIZE | rows;
        long rowEntries = down.table().address() + row * down.entryBytes();
        try {
            Downcalls.call(
                    function,
                    source,
                    from,
                    target,
                    to,
                    across.table(),
                    first * across.entryBytes(),
                    entrySizes,
                    sizes,
                    step,
                    sourceRow,
                    targetRow,
                    rowEntries);
        } finally {
            Reference.reachabilityFence(down);
        }
    }
}
