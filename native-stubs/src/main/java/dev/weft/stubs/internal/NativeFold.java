package dev.weft.stubs.internal;

import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.INT16;
import static dev.weft.memory.DType.INT32;
import static dev.weft.memory.DType.INT64;
import static dev.weft.memory.DType.INT8;
import static dev.weft.memory.DType.UINT16;
import static dev.weft.memory.DType.UINT32;
import static dev.weft.memory.DType.UINT64;
import static dev.weft.memory.DType.UINT8;

import dev.weft.memory.DType;
import dev.weft.memory.kernel.fold.Fold;
import dev.weft.memory.kernel.fold.Operator;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The loops of {@code fold.c}. Every call first proves that it stays inside both segments. */
final class NativeFold implements Fold.Scalar {
    // As in fold.c.
    private static final List<DType> TYPES =
            List.of(INT8, UINT8, INT16, UINT16, INT32, UINT32, INT64, UINT64, FLOAT32, FLOAT64);
    private static final List<Operator> OPERATORS = List.of(Operator.SUM, Operator.MIN, Operator.MAX);
    private static final int WIDENING_SUM = 3;
    private static final int ACROSS = 0;
    private static final int ALONG = 1;
    private static final int FINISH = 2;

    private final MemorySegment function;
    private final Key key;
    private final int read;
    private final int width;
    private final long variant;
    private final long identity;

    NativeFold(MemorySegment function, Key key) {
        this.function = function;
        this.key = key;
        this.read = key.input().byteSize();
        this.width = key.partial().byteSize();
        this.variant =
                4L * TYPES.indexOf(key.input()) + (read < width ? WIDENING_SUM : OPERATORS.indexOf(key.operator()));
        long bits = key.operator().identity(key.partial());
        for (int size = Byte.SIZE * width; size < Long.SIZE; size *= 2) {
            bits = bits << size | (bits & ~(-1L << size));
        }
        this.identity = bits;
    }

    @Override
    public int across(MemorySegment source, long from, long stride, MemorySegment partials, long to, int count) {
        call(ACROSS, source, from, stride, key.rows(), count, partials, to, (long) count * width);
        return count;
    }

    @Override
    public void along(MemorySegment source, long from, long stride, int rows, int steps, MemorySegment lanes, long to) {
        long leaves = Math.max(Math.ceilDiv(steps, key.leaf()), 1);
        call(ALONG, source, from, stride, rows, (long) steps * key.lanes(), lanes, to, leaves * rows * STEP_BYTES);
    }

    @Override
    public void finish(MemorySegment source, long from, long stride, int rows, int rest, MemorySegment lanes, long at) {
        call(FINISH, source, from, stride, rows, rest, lanes, at, (long) rows * STEP_BYTES);
    }

    private void call(
            int loop,
            MemorySegment source,
            long from,
            long stride,
            int rows,
            long count,
            MemorySegment out,
            long to,
            long written) {
        if (rows > 0) {
            new ByteRange(0, count * read).repeated(rows, stride).prove(source, from);
            new ByteRange(0, written).proveWritable(out, to);
            Downcalls.call(
                    function,
                    source,
                    from,
                    out,
                    to,
                    MemorySegment.NULL,
                    variant,
                    loop,
                    stride,
                    rows,
                    count,
                    key.leaf(),
                    identity);
        }
    }
}
