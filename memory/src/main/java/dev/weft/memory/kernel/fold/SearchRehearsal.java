package dev.weft.memory.kernel.fold;

import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.execution.Blueprint;
import dev.weft.memory.kernel.SegmentKinds;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Searches rows that end in part of a vector, in which the best element lies in the middle, and then finds none better. */
final class SearchRehearsal implements Blueprint.Rehearsal {
    private static final int VECTORS = 32;
    private static final int ROWS = 4;
    private static final int VECTOR_COST = 10;

    private final Search.Key key;
    private final Search search;
    private final MemorySegment source;
    private final MemorySegment best;

    SearchRehearsal(Search.Key key, Search search, Arena arena) {
        int width = key.input().byteSize();
        this.key = key;
        this.search = search;
        this.source = SegmentKinds.allocate(key.source(), VECTORS * key.lanes() * width, arena);
        this.best = arena.allocate(2L * Search.POSITIONS, width);
        Bits.store(
                source, (long) key.lanes() * width, width, Conversions.bitsOf(key.forMinimum() ? -1 : 1, key.input()));
    }

    @Override
    public int play(boolean brief) {
        int count = (brief ? 3 : VECTORS) * key.lanes() - 1;
        best.asSlice(0, (long) count * key.input().byteSize()).fill((byte) 0);
        search.run(source, 0, 0, brief ? 1 : ROWS, count, 0, best, 0);
        search.run(source, 0, 0, 1, key.lanes(), count, best, 0);
        search.run(source, 0, 0, 1, count, count, best, 0);
        return ROWS * VECTORS * VECTOR_COST;
    }
}
