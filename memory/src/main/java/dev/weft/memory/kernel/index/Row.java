package dev.weft.memory.kernel.index;

import static dev.weft.memory.machine.Vectors.NARROWEST;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Blueprint;
import dev.weft.memory.execution.Specialisation;
import dev.weft.memory.kernel.Templates;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Locale;

/** An action on one row of adjacent elements. */
public interface Row {
    /** The length in a key that serves rows of any length. */
    int ANY = 0;

    /** Up to this many bytes, a constant length saves more than a loop or a call costs. */
    int LONGEST_FIXED = 256;

    /** Fewer rows do not pay for compiling a class for their length. */
    int FEWEST_FIXED = 256;

    /**
     * What changes a row's code.
     *
     * @param lanes what is added: a part of a complex element, and bytes for a copy
     * @param bytes the length of every row, or {@link #ANY}
     */
    record Key(
            Action action,
            Format lanes,
            int bytes,
            int vectorBits,
            Class<? extends MemorySegment> table,
            Class<? extends MemorySegment> stream)
            implements Blueprint<Row> {
        /** The key for rows of any length. It has no vectors for a table in a mapped file. */
        public static Key of(
                Action action, Format format, MemorySegment table, MemorySegment stream, Settings settings) {
            DType lane = action == Action.ADD ? laneOf(format.dtype()) : DType.INT8;
            Format lanes = new Format(lane, format.swapped());
            int bits = table.isMapped() ? 0 : settings.bits(Knob.RUN_BITS);
            return new Key(action, lanes, ANY, bits, table.getClass(), stream.getClass());
        }

        private static DType laneOf(DType dtype) {
            return switch (dtype) {
                case UINT8 -> DType.INT8;
                case UINT16 -> DType.INT16;
                case UINT32 -> DType.INT32;
                case UINT64 -> DType.INT64;
                default -> Conversions.partOf(dtype);
            };
        }

        /** The key that suits so many rows of this length. */
        public Key forRows(int rowBytes, int width, long count) {
            boolean fixed = rowBytes == width || (rowBytes <= LONGEST_FIXED && count >= FEWEST_FIXED);
            return fixed ? withBytes(rowBytes) : this;
        }

        /** The key for one length, with no vector longer than that. */
        Key withBytes(int length) {
            int bits = Math.min(vectorBits, Integer.highestOneBit(length) * Byte.SIZE);
            return new Key(action, lanes, length, bits < NARROWEST ? 0 : bits, table, stream);
        }

        Key withoutVectors() {
            return new Key(action, lanes, bytes, 0, table, stream);
        }

        boolean usesVectors() {
            if (vectorBits == 0 || action != Action.ADD) {
                // Nothing beats the JDK's own copy on a long row.
                return vectorBits > 0 && bytes != ANY;
            }
            return switch (lanes.dtype()) {
                case INT8, INT16, INT32, INT64, FLOAT32, FLOAT64, BFLOAT16 -> !lanes.swapped();
                default -> false;
            };
        }

        @Override
        public Row build() {
            return usesVectors()
                    ? Templates.instance(MethodHandles.lookup(), Row.class, VectorRow.class, this)
                    : Templates.instance(MethodHandles.lookup(), Row.class, ScalarRow.class, withoutVectors());
        }

        @Override
        public Rehearsal rehearse(Row row, Arena arena) {
            return new RowRehearsal(this, arena).of(row);
        }

        @Override
        public String toString() {
            return "vector " + action.name().toLowerCase(Locale.ROOT) + " of rows of " + lanes + ", " + vectorBits
                    + " bits";
        }
    }

    /** The best that is ready for so many bytes. */
    static Row choose(Key key, long byteSize, boolean eager) {
        Row vector = key.usesVectors() ? Specialisation.of(key).choose(byteSize, eager) : null;
        return vector != null ? vector : key.withoutVectors().build();
    }

    /** Offsets count bytes. The two rows do not overlap. */
    void apply(MemorySegment table, long tableAt, MemorySegment stream, long streamAt, int bytes);
}
