package dev.weft.memory.indexed;

import static dev.weft.memory.engine.Vectors.NARROWEST;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.engine.Engine;
import dev.weft.memory.engine.Knob;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** An action on one row of adjacent elements. */
interface Row {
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
            Class<? extends MemorySegment> stream) {
        /** The key for rows of any length. */
        static Key of(Action action, Format format, MemorySegment table, MemorySegment stream, Engine engine) {
            DType lane = action == Action.ADD ? laneOf(format.dtype()) : DType.INT8;
            Format lanes = new Format(lane, format.swapped());
            return new Key(action, lanes, ANY, engine.bits(Knob.RUN_BITS), table.getClass(), stream.getClass());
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
        Key forRows(int rowBytes, int width, long count) {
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

        private boolean usesVectors() {
            if (vectorBits == 0 || action != Action.ADD) {
                // Nothing beats the JDK's own copy on a long row.
                return vectorBits > 0 && bytes != ANY;
            }
            return switch (lanes.dtype()) {
                case INT8, INT16, INT32, INT64, FLOAT32, FLOAT64, BFLOAT16 -> !lanes.swapped();
                default -> false;
            };
        }
    }

    static Row of(Key key) {
        return key.usesVectors() && Linkage.links(VectorRow.class)
                ? Templates.instance(MethodHandles.lookup(), Row.class, VectorRow.class, key)
                : Templates.instance(MethodHandles.lookup(), Row.class, ScalarRow.class, key.withoutVectors());
    }

    /** Offsets count bytes. The two rows do not overlap. */
    void apply(MemorySegment table, long tableAt, MemorySegment stream, long streamAt, int bytes);
}
