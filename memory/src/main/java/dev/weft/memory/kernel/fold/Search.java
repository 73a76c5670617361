package dev.weft.memory.kernel.fold;

import dev.weft.memory.DType;
import dev.weft.memory.execution.Blueprint;
import dev.weft.memory.execution.Specialisation;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/**
 * The inner loops of argmin and argmax. For each result, native memory holds the best element so far, and {@link #POSITIONS}
 * bytes further on its position, as an integer of the same width. The first of equals wins, and the first NaN beats all.
 * Offsets and strides count bytes.
 */
public interface Search {
    int POSITIONS = 16 << 10;

    /**
     * What changes a search's code.
     *
     * @param input int32, int64, float32 or float64
     * @param onHeap whether the source is an array of that type, and not native memory
     */
    record Key(boolean forMinimum, DType input, boolean onHeap, int vectorBits, boolean along)
            implements Blueprint<Search> {
        Class<? extends MemorySegment> source() {
            return onHeap ? SegmentKinds.array(input, 0).getClass() : SegmentKinds.NATIVE;
        }

        /** The fewest elements in a row that its vector form takes. */
        int lanes() {
            return vectorBits / Byte.SIZE / input.byteSize();
        }

        /** The best that is ready for rows of this length. */
        public Search choose(int rows, int count, boolean eager) {
            Search vector = vectorBits == 0 || count < lanes()
                    ? null
                    : Specialisation.of(this).choose((long) rows * count * input.byteSize(), eager);
            return vector != null ? vector : new Key(forMinimum, input, onHeap, 0, along).build();
        }

        @Override
        public Search build() {
            return vectorBits == 0
                    ? Templates.instance(MethodHandles.lookup(), Search.class, ScalarSearch.class, this)
                    : Templates.instance(MethodHandles.lookup(), Search.class, VectorSearch.class, this);
        }

        @Override
        public Rehearsal rehearse(Search search, Arena arena) {
            return new SearchRehearsal(this, search, arena);
        }

        @Override
        public String toString() {
            return "vector search of " + input + (along ? " along" : " across") + " rows, " + vectorBits + " bits";
        }
    }

    /** Whether an element takes the place of the best so far. Both are bits, sign-extended. */
    static boolean beats(long next, long best, DType input, boolean forMinimum) {
        if (input == DType.INT32 || input == DType.INT64) {
            return forMinimum ? next < best : next > best;
        }
        double x = input == DType.FLOAT32 ? Float.intBitsToFloat((int) next) : Double.longBitsToDouble(next);
        double y = input == DType.FLOAT32 ? Float.intBitsToFloat((int) best) : Double.longBitsToDouble(best);
        return !(forMinimum ? x >= y : x <= y) && !Double.isNaN(y);
    }

    /**
     * Goes on with some searches. Along rows, each row belongs to one result. Across them, each column does.
     *
     * @param first the position of the first column or row
     */
    void run(
            MemorySegment source, long from, long stride, int rows, int count, long first, MemorySegment best, long at);
}
