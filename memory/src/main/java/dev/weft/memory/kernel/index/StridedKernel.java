package dev.weft.memory.kernel.index;

import static dev.weft.memory.machine.Caches.CACHE_LINE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import dev.weft.memory.DType;
import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Format;
import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** The template of the loop over indices, for a table with strides. Its {@link Row} is a constant, and so inlines. */
final class StridedKernel implements RowKernel {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final Row ROW = KEY.row().build();
    private static final int FIXED = KEY.row().bytes();
    private static final boolean RESOLVED = KEY.indexWidth() == OFFSETS;
    private static final int INDEX_WIDTH = RESOLVED ? Long.BYTES : KEY.indexWidth();

    private static final boolean ADDS_FLOATS = KEY.row().action() == Action.ADD
            && FIXED == Float.BYTES
            && KEY.row().lanes().equals(Format.nativeOrder(DType.FLOAT32));

    /** The word that holds a row of 3, 5, 6 or 7 bytes, for a take. Otherwise 0. */
    private static final int WORD =
            KEY.row().action() == Action.TAKE && FIXED < Long.BYTES && Integer.bitCount(FIXED) > 1
                    ? 2 * Integer.highestOneBit(FIXED)
                    : 0;

    /** In a smaller table, the last row would stop the loop over words too often. */
    private static final int FEWEST_FOR_WORDS = 64;

    /** The long rows whose starts are fetched together. */
    private static final int GROUP = 128;

    /** Keeps the JIT from dropping loads that are only there to fetch cache lines. */
    @SuppressWarnings("unused")
    private long fetched;

    @Override
    @NotInlined
    public void move(Rows rows, long tableAt, long indexAt, long streamAt, int count) {
        if (KEY.adjacent()) {
            MemorySegment line = rows.table().asSlice(tableAt, rows.extent() * FIXED);
            // The hardware cannot foresee random reads, so a line that is read all over is fetched in order first.
            if (line.byteSize() <= (long) count * CACHE_LINE / 4) {
                fetch(line);
            }
            MemorySegment indices = rows.indices().asSlice(indexAt, (long) count * INDEX_WIDTH);
            MemorySegment stream = rows.stream().asSlice(streamAt, (long) count * FIXED);
            if (ADDS_FLOATS && line.heapBase().orElse(null) instanceof float[] sums && sums.length == rows.extent()) {
                addToArray(sums, indices, stream, count);
            } else if (WORD > 0 && rows.extent() >= FEWEST_FOR_WORDS) {
                for (int k = 0; k < count; k++) {
                    k = takeWords(line, indices, stream, k, count - 1);
                    moveSpaced(rows, tableAt, indexAt + (long) k * INDEX_WIDTH, streamAt + (long) k * FIXED, 1);
                }
            } else {
                moveAdjacent(line, indices, stream, count);
            }
        } else if (FIXED != Row.ANY) {
            moveSpaced(rows, tableAt, indexAt, streamAt, count);
        } else {
            for (int done = 0; done < count; done += GROUP) {
                int some = Math.min(GROUP, count - done);
                long listedAt = indexAt + (long) done * INDEX_WIDTH;
                fetchStarts(rows, tableAt, listedAt, some);
                moveSpaced(rows, tableAt, listedAt, streamAt + (long) done * rows.rowBytes(), some);
            }
        }
    }

    private void fetch(MemorySegment segment) {
        MemorySegment table = KEY.row().table().cast(segment);
        long sum = 0;
        for (int at = 0; at < (int) table.byteSize(); at += CACHE_LINE) {
            sum += Bits.load(table, at, 1);
        }
        fetched = sum;
    }

    /** A long row fills the CPU's window, so its first miss would wait alone. In this loop many wait together. */
    private void fetchStarts(Rows rows, long tableAt, long indexAt, int count) {
        MemorySegment table = KEY.row().table().cast(rows.table());
        MemorySegment indices = KEY.indices().cast(rows.indices());
        long sum = 0;
        for (int k = 0; k < count; k++) {
            long index = Bits.load(indices, indexAt + (long) k * INDEX_WIDTH, INDEX_WIDTH);
            long at = tableAt + (RESOLVED ? index : RowKernel.checked(index, rows.extent()) * rows.step());
            sum += at >= rows.low() && at < rows.high() ? Bits.load(table, at, 1) : 0;
        }
        fetched = sum;
    }

    /** The same loop as for spaced rows, with half the instructions. Offsets from 0 keep it small enough to unroll. */
    private static void moveAdjacent(MemorySegment line, MemorySegment listed, MemorySegment dense, int count) {
        MemorySegment table = KEY.row().table().cast(line);
        MemorySegment stream = KEY.row().stream().cast(dense);
        MemorySegment indices = KEY.indices().cast(listed);
        long extent = table.byteSize() / FIXED;
        for (int k = 0; k < count; k++) {
            long index = Bits.load(indices, (long) k * INDEX_WIDTH, INDEX_WIDTH);
            if (Long.compareUnsigned(index, extent) >= 0) {
                index = RowKernel.checked(index, extent);
            }
            ROW.apply(table, index * FIXED, stream, (long) k * FIXED, FIXED);
        }
    }

    /**
     * Takes each row in one move, whose excess the next row overwrites. Returns where it stopped: at the end, or at the
     * index of the table's last row.
     */
    @NotInlined
    private static int takeWords(MemorySegment line, MemorySegment listed, MemorySegment dense, int start, int end) {
        MemorySegment table = KEY.row().table().cast(line);
        MemorySegment stream = KEY.row().stream().cast(dense);
        MemorySegment indices = KEY.indices().cast(listed);
        long followed = table.byteSize() / FIXED - 1;
        int k = start;
        for (; k < end; k++) {
            long index = Bits.load(indices, (long) k * INDEX_WIDTH, INDEX_WIDTH);
            if (Long.compareUnsigned(index, followed) >= 0) {
                index = RowKernel.checked(index, followed + 1);
                if (index == followed) {
                    break;
                }
            }
            Bits.store(stream, (long) k * FIXED, WORD, Bits.load(table, index * FIXED, WORD));
        }
        return k;
    }

    /** An array's read and write share one bounds check, and a segment's do not. That is a quarter of this loop. */
    private static void addToArray(float[] sums, MemorySegment listed, MemorySegment dense, int count) {
        MemorySegment stream = KEY.row().stream().cast(dense);
        MemorySegment indices = KEY.indices().cast(listed);
        for (int k = 0; k < count; k++) {
            long index = Bits.load(indices, (long) k * INDEX_WIDTH, INDEX_WIDTH);
            if (Long.compareUnsigned(index, sums.length) >= 0) {
                index = RowKernel.checked(index, sums.length);
            }
            sums[(int) index] += stream.getAtIndex(JAVA_FLOAT_UNALIGNED, k);
        }
    }

    private static void moveSpaced(Rows rows, long tableAt, long indexAt, long streamAt, int count) {
        MemorySegment table = KEY.row().table().cast(rows.table());
        MemorySegment stream = KEY.row().stream().cast(rows.stream());
        MemorySegment indices = KEY.indices().cast(rows.indices());
        int bytes = FIXED == Row.ANY ? rows.rowBytes() : FIXED;
        long extent = rows.extent();
        long step = rows.step();
        for (int k = 0; k < count; k++) {
            long index = Bits.load(indices, indexAt + (long) k * INDEX_WIDTH, INDEX_WIDTH);
            long at = tableAt + (RESOLVED ? index : RowKernel.checked(index, extent) * step);
            if (FIXED != Row.ANY || (at >= rows.low() && at < rows.high())) {
                ROW.apply(table, at, stream, streamAt + (long) k * bytes, bytes);
            }
        }
    }
}
