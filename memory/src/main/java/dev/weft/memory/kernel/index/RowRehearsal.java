package dev.weft.memory.kernel.index;

import dev.weft.memory.element.Bits;
import dev.weft.memory.execution.Blueprint;
import dev.weft.memory.kernel.SegmentKinds;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A small table and a stream of zeros, on which the kernels of one kind of row rehearse. */
final class RowRehearsal {
    private static final int EXTENT = 4;

    /** The rows in a full play: enough for the kernel to fetch its table first. There are fewer where they are long. */
    private static final int SHORT_ROWS = 64;

    private static final int LONG_ROWS = 4;

    /** Rows of any length are played as whole vectors, and with one element more. */
    private static final int LONG_ROW_BYTES = 1024;

    /** The instructions for each row, and for each of its vectors. */
    private static final int ROW_COST = 8;

    private static final int VECTOR_COST = 6;

    private final Row.Key key;
    private final Arena arena;
    private final int[] lengths;
    private final int count;
    private final int step;
    private final MemorySegment table;
    private final MemorySegment stream;

    RowRehearsal(Row.Key key, Arena arena) {
        this.key = key;
        this.arena = arena;
        boolean fixed = key.bytes() != Row.ANY;
        this.step = fixed ? key.bytes() : LONG_ROW_BYTES + key.lanes().width();
        this.lengths = fixed ? new int[] {step} : new int[] {step, LONG_ROW_BYTES};
        this.count = fixed ? SHORT_ROWS : LONG_ROWS;
        this.table = SegmentKinds.allocate(key.table(), EXTENT * step, arena);
        this.stream = SegmentKinds.allocate(key.stream(), count * step, arena);
    }

    Blueprint.Rehearsal of(Row row) {
        return brief -> {
            for (int length : lengths) {
                for (int k = 0; k < (brief ? 1 : count); k++) {
                    row.apply(table, 0, stream, 0, length);
                }
            }
            return instructions();
        };
    }

    /** The first index is negative. The first row is left to another thread, where rows are shared. */
    Blueprint.Rehearsal of(RowKernel kernel, RowKernel.Key loop) {
        boolean resolved = loop.indexWidth() == RowKernel.OFFSETS;
        int width = resolved ? Long.BYTES : loop.indexWidth();
        MemorySegment indices = SegmentKinds.allocate(loop.indices(), count * width, arena);
        for (int k = 0; k < count; k++) {
            Bits.store(indices, (long) k * width, width, resolved ? (long) k % EXTENT * step : k % EXTENT - 1);
        }
        return brief -> {
            for (int length : lengths) {
                long low = length == step ? 0 : step;
                RowKernel.Rows rows =
                        new RowKernel.Rows(table, indices, stream, EXTENT, step, length, low, table.byteSize() - low);
                kernel.move(rows, 0, 0, 0, brief ? 1 : count);
                kernel.move(rows, 0, 0, 0, 1);
            }
            return instructions();
        };
    }

    private int instructions() {
        return lengths.length * count * (ROW_COST + VECTOR_COST * Math.ceilDiv(step * Byte.SIZE, key.vectorBits()));
    }
}
