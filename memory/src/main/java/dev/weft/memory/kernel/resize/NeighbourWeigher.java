package dev.weft.memory.kernel.resize;

import java.lang.foreign.MemorySegment;

/**
 * Both passes at once, for uint8 pixels that each weigh at most two neighbours on each axis. It reads no other pixels, and
 * gives the bits of a {@link Weigher} and a {@link PixelWeigher}. Only the native stubs have one. Offsets count bytes.
 */
public interface NeighbourWeigher {
    /** The bytes that it reads from the start of each first neighbour, which hold the second too. */
    int READ_BYTES = 8;

    /**
     * Writes two or more pixels side by side, as four float32 each, in up to {@link PixelWeigher#ROWS} rows.
     *
     * @param from where the source's pixel (0, 0) would start
     * @param step the bytes from one pixel of the source to the next, from 1 to 4
     * @param down exact taps, of which {@code row} is the first position
     */
    void run(
            MemorySegment source,
            long from,
            long step,
            long sourceRow,
            Taps down,
            int row,
            int rows,
            Taps across,
            int first,
            int count,
            MemorySegment target,
            long to,
            long targetRow);
}
