package dev.weft.stubs.internal;

import dev.weft.memory.DType;
import dev.weft.memory.kernel.fold.Search;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;

/** The loops of {@code search.c}. Every call first proves that it stays inside both segments. */
record NativeSearch(MemorySegment function, Search.Key key) implements Search {
    private static final List<DType> TYPES = List.of(DType.INT32, DType.INT64, DType.FLOAT32, DType.FLOAT64);

    @Override
    public void run(
            MemorySegment source,
            long from,
            long stride,
            int rows,
            int count,
            long first,
            MemorySegment best,
            long at) {
        int width = key.input().byteSize();
        long results = (long) width * (key.along() ? rows : count);
        Objects.checkIndex(results - 1, POSITIONS);
        // C keeps offsets within a row in 32 bits.
        new ByteRange(0, Math.multiplyExact(count, width))
                .repeated(rows, stride)
                .prove(source, from);
        new ByteRange(0, POSITIONS + results).proveWritable(best, at);
        long variant = 2L * TYPES.indexOf(key.input()) + (key.forMinimum() ? 1 : 0);
        Downcalls.call(
                function,
                source,
                from,
                best,
                at,
                MemorySegment.NULL,
                variant,
                key.along() ? 1 : 0,
                stride,
                rows,
                count,
                first,
                POSITIONS);
    }
}
