package dev.weft.memory.kernel.index;

import dev.weft.memory.execution.Blueprint;
import dev.weft.memory.execution.Specialisation;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Objects;

/** Applies an action to a batch of rows, which are scattered in the table and adjacent in the stream. */
public interface RowKernel {
    /** The index width that stands for 8-byte offsets in the table, which are already checked and scaled. */
    int OFFSETS = 0;

    /** With {@code adjacent}, the rows of the table have a fixed length, and follow each other without a gap. */
    record Key(Row.Key row, Class<? extends MemorySegment> indices, int indexWidth, boolean adjacent)
            implements Blueprint<RowKernel> {
        @Override
        public RowKernel build() {
            return Templates.instance(MethodHandles.lookup(), RowKernel.class, StridedKernel.class, this);
        }

        @Override
        public Rehearsal rehearse(RowKernel kernel, Arena arena) {
            return new RowRehearsal(row, arena).of(kernel, this);
        }

        @Override
        public String toString() {
            return row.toString();
        }
    }

    /**
     * What all batches of an operation share. Offsets and steps count bytes.
     *
     * @param extent the extent of the indexed axis
     * @param step the distance in the table from one index to the next
     * @param low with {@code high}, the range of the table in which this thread's rows start. It is only ever less than
     *     the whole for rows longer than {@link Row#LONGEST_FIXED}.
     */
    record Rows(
            MemorySegment table,
            MemorySegment indices,
            MemorySegment stream,
            long extent,
            long step,
            int rowBytes,
            long low,
            long high) {}

    /** The best that is ready for so many bytes. */
    static RowKernel choose(Key key, long byteSize, boolean eager) {
        RowKernel vector = key.row().usesVectors() ? Specialisation.of(key).choose(byteSize, eager) : null;
        return vector != null
                ? vector
                : new Key(key.row().withoutVectors(), key.indices(), key.indexWidth(), key.adjacent()).build();
    }

    /** The index counted from the start of its axis. No branch depends on its sign. */
    static long checked(long index, long extent) {
        return Objects.checkIndex(index + (index >> 63 & extent), extent);
    }

    /**
     * Moves {@code count} rows, in order.
     *
     * @throws IndexOutOfBoundsException at an index outside the axis
     */
    void move(Rows rows, long tableAt, long indexAt, long streamAt, int count);
}
