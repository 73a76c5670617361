package dev.weft.memory.kernel.stubs;

import dev.weft.memory.element.Format;
import dev.weft.views.index.Loop;
import java.util.List;

/**
 * What one step of a gather moves: some lines of the target, each of the same adjacent elements, from anywhere in the
 * source.
 *
 * @param line the loops of a line, outermost first
 * @param lines the loop from one line to the next
 */
public record GatherBlock(List<Loop> line, Loop lines, Format from, Format to) {
    /** A native gather writes vectors of this size, so no line may be shorter. */
    public static final int VECTOR_BYTES = 32;

    /** It reads so many bytes at a time, so the block must span that much of the source. */
    public static final int LOAD_BYTES = 16;

    /** The source offset of each element of the first line. */
    public long[] sources() {
        long[] offsets = {0};
        for (Loop loop : line.reversed()) {
            long[] inner = offsets;
            offsets = new long[Math.toIntExact(inner.length * loop.extent())];
            for (int turn = 0, next = 0; turn < loop.extent(); turn++) {
                long start = loop.source().at(turn);
                for (long offset : inner) {
                    offsets[next++] = start + offset;
                }
            }
        }
        return offsets;
    }
}
