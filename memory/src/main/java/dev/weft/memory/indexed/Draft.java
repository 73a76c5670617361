package dev.weft.memory.indexed;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.weft.memory.Tensor;
import dev.weft.memory.engine.Scratch;
import java.lang.foreign.MemorySegment;

/**
 * A copy of a small table that takes a put or an add in its place. A bad index must throw before anything is written,
 * and where there are far more indices than elements, as in a histogram, this is cheaper than reading them all twice.
 */
final class Draft implements AutoCloseable {
    private static final int ROOM = Scratch.BYTE_SIZE / 2;

    private final Scratch scratch = Scratch.borrow();
    private final MemorySegment real;
    private final Tensor copy;

    Draft(Tensor table) {
        this.real = Operands.reach(table);
        this.copy = Operands.blank(table, table.order(), scratch.segment());
        MemorySegment.copy(real, 0, scratch.segment(), 0, real.byteSize());
        MemorySegment.copy(scratch.segment(), 0, scratch.segment(), ROOM, real.byteSize());
    }

    static boolean pays(Tensor table, Tensor indices) {
        long byteSize = Operands.byteSize(table);
        return byteSize <= ROOM
                && Operands.byteSize(indices) >= Math.max(32 * byteSize, Scratch.BYTE_SIZE)
                && table.dtype().byteSize() >= Integer.BYTES
                && Operands.isDense(table, table.order());
    }

    Tensor table() {
        return copy;
    }

    /** Writes only what has changed, since other threads may be writing the other elements. */
    void commit() {
        MemorySegment both = scratch.segment();
        for (int at = 0; at < (int) real.byteSize(); at += Integer.BYTES) {
            int word = both.get(JAVA_INT_UNALIGNED, at);
            if (word != both.get(JAVA_INT_UNALIGNED, (long) ROOM + at)) {
                real.set(JAVA_INT_UNALIGNED, at, word);
            }
        }
    }

    @Override
    public void close() {
        scratch.close();
    }
}
