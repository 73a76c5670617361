package dev.weft.stubs.internal;

import dev.weft.memory.kernel.index.RowKernel;
import java.lang.foreign.MemorySegment;

/** A function of {@code indexed.c}. Java proves the ranges of all three segments, and C checks each index. */
record IndexKernel(MemorySegment function, boolean writesTable, int rowBytes, int indexWidth) implements RowKernel {
    /** The most for one call: a few tenths of a millisecond. */
    static final int MOST_BYTES = 1 << 20;

    private static final int MOST_ROWS = 2048;

    @Override
    public void move(Rows rows, long tableAt, long indexAt, long streamAt, int count) {
        ByteRange table = new ByteRange(0, rowBytes).repeated(rows.extent(), rows.step());
        ByteRange stream = new ByteRange(0, (long) count * rowBytes);
        new ByteRange(0, (long) count * indexWidth).prove(rows.indices(), indexAt);
        if (writesTable) {
            table.proveWritable(rows.table(), tableAt);
            stream.prove(rows.stream(), streamAt);
        } else {
            table.prove(rows.table(), tableAt);
            stream.proveWritable(rows.stream(), streamAt);
        }
        int most = Math.min(MOST_BYTES / rowBytes, MOST_ROWS);
        for (long first = 0; first < count; first += most) {
            long wanted = Math.min(most, count - first);
            long done = Downcalls.call(
                    function,
                    rows.table(),
                    tableAt,
                    rows.stream(),
                    streamAt + first * rowBytes,
                    rows.indices(),
                    indexAt + first * indexWidth,
                    wanted,
                    rows.extent(),
                    rows.step(),
                    rowBytes,
                    rows.low(),
                    rows.high());
            if (done < wanted) {
                throw new IndexOutOfBoundsException("an index is outside an axis of extent " + rows.extent());
            }
        }
    }
}
