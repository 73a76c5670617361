package dev.weft.stubs.internal;

import dev.weft.memory.kernel.copy.Grid;
import org.jspecify.annotations.Nullable;

/** Which C function transposes a grid whose columns are adjacent in the source, and whose rows are in the target. */
final class Transposers {
    /** Addresses this far apart fall into one set of a first-level cache. */
    private static final int CACHE_WAY = 4096;

    private static final int VECTOR = 32;
    private static final int WIDE_VECTOR = 2 * VECTOR;
    private static final int HALF = VECTOR / 2;

    /** So few channels are quicker as a shuffle than in overlapping blocks. */
    private static final int MOST_SHUFFLED = 4;

    private Transposers() {}

    /** What follows {@code weft_transpose_} in its name, or null if there is none. */
    static @Nullable String form(int width, Grid grid, boolean cached) {
        long height = grid.rows().extent() * width;
        long length = grid.columns().extent() * width;
        long sourceLine = grid.rows().source().step();
        if (grid.rows().target().step() != width || grid.columns().source().step() != width) {
            return null;
        }
        long targetLine = grid.columns().target().step();
        if (Math.min(height, length) > width
                && (arePixels(height, targetLine, length) || arePixels(length, sourceLine, height))) {
            return "channels";
        }
        if (Math.min(height, length) <= (long) MOST_SHUFFLED * width || length < HALF) {
            return null;
        }
        if (height < VECTOR) {
            return height >= HALF && length >= VECTOR ? "halves" : null;
        }
        boolean crowded = VECTOR / width * Long.lowestOneBit(sourceLine | CACHE_WAY) >= 4 * CACHE_WAY;
        return cached ? "cached" : crowded ? "buffered" : "prefetched";
    }

    /**
     * Whether blocks of two vectors a side are quicker. They read twice as many rows at once, which must not share cache
     * sets, and the last of a short column must not be mostly overlap.
     */
    static boolean suitsWideBlocks(int width, Grid grid) {
        long height = grid.rows().extent() * width;
        long rest = height % WIDE_VECTOR;
        boolean fills = height >= WIDE_VECTOR && (rest == 0 || rest > VECTOR || height > 2 * WIDE_VECTOR + VECTOR);
        long rowsInOneSet =
                WIDE_VECTOR / width * Long.lowestOneBit(grid.rows().source().step() | CACHE_WAY) / CACHE_WAY;
        return fills && (width < 4 || rowsInOneSet < 4);
    }

    /** Whether one side is adjacent pixels that divide half a vector, and the other planes of a vector or more. */
    private static boolean arePixels(long pixelBytes, long step, long planeBytes) {
        return HALF % pixelBytes == 0 && step == pixelBytes && planeBytes >= VECTOR;
    }
}
