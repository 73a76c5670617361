package dev.weft.memory.kernel.stubs;

import dev.weft.memory.element.Format;
import dev.weft.views.index.Loop;
import dev.weft.views.index.Stride;
import java.util.List;

/**
 * What one step of a gather moves: some lines of the target, each of the same elements, from anywhere in the source.
 *
 * @param line the loops of a line, outermost first, which run forward through the target
 * @param lines the loop from one line to the next
 */
public record GatherBlock(List<Loop> line, Loop lines, Format from, Format to) {
    /** The offset of each element of the first line, on one side. */
    public long[] offsets(boolean inTarget) {
        long[] offsets = {0};
        for (Loop loop : line.reversed()) {
            Stride stride = inTarget ? loop.target() : loop.source();
            long[] inner = offsets;
            offsets = new long[Math.toIntExact(inner.length * loop.extent())];
            for (int turn = 0, next = 0; turn < loop.extent(); turn++) {
                long start = stride.at(turn);
                for (long offset : inner) {
                    offsets[next++] = start + offset;
                }
            }
        }
        return offsets;
    }
}
