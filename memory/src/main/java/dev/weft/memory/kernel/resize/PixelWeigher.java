package dev.weft.memory.kernel.resize;

import dev.weft.memory.DType;
import dev.weft.memory.Filter;
import dev.weft.memory.execution.Blueprint;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/**
 * Adds pixels of four float32 along a few rows of native memory, in the order of a {@link Weigher}. It reads and writes
 * all four, however many of them are channels. Offsets and strides count bytes.
 */
public interface PixelWeigher {
    int CHANNELS = 4;

    /** The most rows in a call. They share the loads of the weights, and their sums do not wait for each other. */
    int ROWS = 4;

    /** That of the one form with vectors, which hold a pixel each. */
    Key WITH_VECTORS = new Key(CHANNELS * Float.SIZE);

    /** What changes its code. */
    record Key(int vectorBits) implements Blueprint<PixelWeigher> {
        private static final int REHEARSED_PIXELS = 64;
        private static final int PIXEL_COST = 8;

        @Override
        public PixelWeigher build() {
            return Templates.instance(MethodHandles.lookup(), PixelWeigher.class, VectorPixelWeigher.class, this);
        }

        /** The first pixel of an enlargement has one tap, and the others two. */
        @Override
        public Rehearsal rehearse(PixelWeigher weigher, Arena arena) {
            Taps taps = Taps.of(new Weighting(Filter.BILINEAR, REHEARSED_PIXELS / 2, REHEARSED_PIXELS, DType.FLOAT32));
            MemorySegment pixel = SegmentKinds.allocate(SegmentKinds.NATIVE, CHANNELS * Float.BYTES, arena);
            return brief -> {
                weigher.run(pixel, 0, 0, 0, taps, 0, brief ? 2 : REHEARSED_PIXELS, pixel, 0, 0, 0, brief ? 1 : ROWS);
                return 2 * PIXEL_COST * REHEARSED_PIXELS * ROWS;
            };
        }

        @Override
        public String toString() {
            return "vector weigher of pixels, " + vectorBits + " bits";
        }
    }

    /**
     * Writes the pixels of so many positions, from the first on.
     *
     * @param from where pixel 0 of the source's first row would start
     */
    void run(
            MemorySegment source,
            long from,
            long step,
            long sourceRow,
            Taps taps,
            int first,
            int count,
            MemorySegment target,
            long to,
            long targetStep,
            long targetRow,
            int rows);
}
