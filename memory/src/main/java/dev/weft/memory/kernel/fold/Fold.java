package dev.weft.memory.kernel.fold;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.execution.Blueprint;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/**
 * The inner loops of a reduction. They fix the order of the additions, so scalars and vectors of any width give the same
 * bits. Offsets and strides count bytes, and partial results lie in native memory.
 */
public interface Fold {
    /** The most rows that are folded across at once, as a balanced tree. */
    int GROUP = 8;

    /** A row is folded along in as many lanes as this has room for, whatever the machine's vectors hold. */
    int STEP_BYTES = 32;

    /** So many rows are best folded along at once. */
    int STREAMS = 4;

    /**
     * What changes a fold's code.
     *
     * @param onHeap whether the source is an array of the input's own type, and not native memory
     * @param rows how many rows are folded across, or 0 for a fold along
     */
    record Key(Operator operator, DType input, DType partial, boolean onHeap, int vectorBits, int rows)
            implements Blueprint<Fold> {
        /** The key for folding partial results further. */
        public Key ofPartials() {
            return new Key(operator, partial, partial, false, vectorBits, rows);
        }

        public Key with(int bits, int group) {
            return new Key(operator, input, partial, onHeap, bits, group);
        }

        /** The elements in a step. */
        public int lanes() {
            return STEP_BYTES / partial.byteSize();
        }

        /** Whether the order of the terms can change a result. */
        public boolean rounds() {
            return operator == Operator.SUM && Conversions.isFloat(partial);
        }

        /** The most steps that a lane adds one after another. Where that rounds, they are as many as in NumPy. */
        public int leaf() {
            return rounds() ? 16 : 256;
        }

        Class<? extends MemorySegment> source() {
            return onHeap ? SegmentKinds.array(input, 0).getClass() : SegmentKinds.NATIVE;
        }

        @Override
        public Fold build() {
            return Templates.instance(MethodHandles.lookup(), Fold.class, VectorFold.class, this);
        }

        @Override
        public Rehearsal rehearse(Fold fold, Arena arena) {
            return new FoldRehearsal(this, fold, arena);
        }

        @Override
        public String toString() {
            return "vector " + operator + " of " + input + (rows == 0 ? " along rows" : " across " + rows + " rows")
                    + ", " + vectorBits + " bits";
        }
    }

    /**
     * Folds the key's rows of {@code count} elements into as many partial results, which may take the first row's place.
     * Returns how many it did: whole vectors.
     */
    int across(MemorySegment source, long from, long stride, MemorySegment partials, long to, int count);

    /**
     * Folds the first {@code steps} steps of each row, each {@linkplain Key#leaf leaf} of them into one step of lanes.
     * The lanes of every row's first leaf come first. A row of no steps has one empty leaf.
     */
    void along(MemorySegment source, long from, long stride, int rows, int steps, MemorySegment lanes, long to);

    /** The fold that takes any count, and so also does what vectors leave. */
    interface Scalar extends Fold {
        /**
         * For each row, folds its step of lanes and the {@code rest} elements that filled no step into one result. The
         * results take the place of the first lanes.
         */
        void finish(MemorySegment source, long from, long stride, int rows, int rest, MemorySegment lanes, long at);
    }
}
