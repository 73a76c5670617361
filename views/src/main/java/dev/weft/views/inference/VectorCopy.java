package dev.weft.views.inference;

import dev.weft.views.index.Loop;
import dev.weft.views.index.Strided;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which copies between buffers get a vector kernel, at every vector width. It states the least that the planner of the
 * module {@code memory} does, and a test there holds the two together.
 */
final class VectorCopy {
    /** The narrowest vector that Weft has kernels for. */
    private static final int VECTOR_BYTES = 16;

    /** Bytes are also transposed in half a vector. */
    private static final int BYTE_BLOCK = 8;

    /** A shuffle loads one vector for each channel, and pixels have no more than these. */
    private static final int MOST_CHANNELS = 4;

    /** A shuffle pays only where a channel has a few vectors. */
    private static final int SHORTEST_CHANNEL_BYTES = 64;

    private VectorCopy() {}

    static boolean exists(Strided source, Strided target, int elementBytes) {
        List<Loop> loops = loops(source, target);
        if (loops == null) {
            return false;
        }
        // What is adjacent on both sides moves as one cell.
        long cell = 1;
        Loop writing = withTargetStep(loops, cell);
        while (writing != null && writing.source().step() == cell) {
            cell *= writing.extent();
            writing = withTargetStep(loops, cell);
        }
        long cellBytes = cell * elementBytes;
        if (cellBytes >= VECTOR_BYTES) {
            return true;
        }
        if (writing == null || Long.bitCount(cellBytes) != 1) {
            return false;
        }
        long written = run(loops, writing);
        if (writing.source().step() == 0) {
            return written * cellBytes >= VECTOR_BYTES;
        }
        Loop reading = withSourceStep(loops, cell);
        if (reading == null) {
            return false;
        }
        long read = run(loops, reading);
        if (Math.min(read, written) * cellBytes >= (cellBytes == 1 ? BYTE_BLOCK : VECTOR_BYTES)) {
            return true;
        }
        if (withSourceStep(loops, 0) != null) {
            // The planner may take a broadcast for more channels than a shuffle can have.
            return false;
        }
        boolean interleaves = written <= MOST_CHANNELS && reading.target().step() == written * cell;
        boolean deinterleaves = read <= MOST_CHANNELS && writing.source().step() == read * cell;
        return (interleaves && read * cellBytes >= SHORTEST_CHANNEL_BYTES)
                || (deinterleaves && written * cellBytes >= SHORTEST_CHANNEL_BYTES);
    }

    /** The digits that both maps share. Null if they cut each other unevenly, or the target repeats elements. */
    private static @Nullable List<Loop> loops(Strided source, Strided target) {
        List<Loop> loops = new ArrayList<>();
        int to = -1;
        long uncovered = 1;
        for (int from = 0; from < source.digits(); from++) {
            for (long rest = source.extent(from); rest > 1; ) {
                uncovered = uncovered == 1 ? target.extent(++to) : uncovered;
                long extent = Math.min(rest, uncovered);
                if (Math.max(rest, uncovered) % extent != 0 || target.stride(to) == 0) {
                    return null;
                }
                rest /= extent;
                uncovered /= extent;
                loops.add(Loop.of(extent, rest * source.stride(from), uncovered * target.stride(to)));
            }
        }
        return loops;
    }

    /** The turns of a loop, together with those of the loops that carry it on, on both sides. */
    private static long run(List<Loop> loops, Loop first) {
        long turns = first.extent();
        while (true) {
            Loop next = withTargetStep(loops, turns * first.target().step());
            if (next == null || next.source().step() != turns * first.source().step()) {
                return turns;
            }
            turns *= next.extent();
        }
    }

    private static @Nullable Loop withSourceStep(List<Loop> loops, long step) {
        for (Loop loop : loops) {
            if (loop.source().step() == step) {
                return loop;
            }
        }
        return null;
    }

    private static @Nullable Loop withTargetStep(List<Loop> loops, long step) {
        for (Loop loop : loops) {
            if (loop.target().step() == step) {
                return loop;
            }
        }
        return null;
    }
}
