package dev.weft.memory.kernel.resize;

import dev.weft.memory.DType;
import dev.weft.memory.Filter;
import dev.weft.memory.execution.Blueprint;
import dev.weft.memory.execution.Specialisation;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Adds rows by their weights, from the first tap to the last, with each product rounded. Offsets and strides count bytes. */
public interface Weigher {
    /** The lanes of the widest vector, which is the shortest row that the kernels with vectors take. */
    int SHORTEST_ROW = 16;

    /**
     * What changes the code of a weigher with vectors.
     *
     * @param input uint8, float32 or float64
     * @param isExact whether it gets only {@linkplain Taps#isExact exact} taps
     */
    record Key(DType input, boolean isExact, Class<? extends MemorySegment> source, int vectorBits)
            implements Blueprint<Weigher> {
        private static final int REHEARSED_ROWS = 8;
        private static final int TAP_COST = 8;

        /** Null unless it is ready, and suits rows of this length. */
        public @Nullable Weigher choose(int columns, long byteSize, boolean eager) {
            // The Vector API boxes the vectors of an array of another type.
            boolean suits = input != DType.FLOAT64
                    && columns >= SHORTEST_ROW
                    && vectorBits > 0
                    && (source == SegmentKinds.NATIVE
                            || source == SegmentKinds.array(input, 0).getClass());
            return suits ? Specialisation.of(this).choose(byteSize, eager) : null;
        }

        @Override
        public Weigher build() {
            return Templates.instance(MethodHandles.lookup(), Weigher.class, VectorWeigher.class, this);
        }

        /** The first row of an enlargement has one tap, and the others two. */
        @Override
        public Rehearsal rehearse(Weigher weigher, Arena arena) {
            int columns = 8 * SHORTEST_ROW - 1;
            Taps taps = Taps.of(new Weighting(Filter.BILINEAR, REHEARSED_ROWS / 2, REHEARSED_ROWS, input));
            MemorySegment in = SegmentKinds.allocate(source, columns * Float.BYTES, arena);
            MemorySegment out = SegmentKinds.allocate(SegmentKinds.NATIVE, columns * Float.BYTES, arena);
            return brief -> {
                weigher.run(in, 0, 0, taps, 0, brief ? 2 : REHEARSED_ROWS, out, 0, 0, brief ? SHORTEST_ROW : columns);
                return 2 * TAP_COST * REHEARSED_ROWS * columns * Float.SIZE / vectorBits;
            };
        }

        @Override
        public String toString() {
            return "vector weigher of rows of " + input + ", " + vectorBits + " bits";
        }
    }

    /**
     * Writes the rows of so many positions, from the first on, to native memory.
     *
     * @param from where row 0 of the source's axis would start
     */
    void run(
            MemorySegment source,
            long from,
            long stride,
            Taps taps,
            int first,
            int count,
            MemorySegment target,
            long to,
            long targetStride,
            int columns);
}
