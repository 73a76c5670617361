package dev.weft.memory.kernel.fold;

import dev.weft.memory.execution.Blueprint;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.machine.Caches;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Runs each loop of a fold for several turns and for none. */
final class FoldRehearsal implements Blueprint.Rehearsal {
    /** The length of a row, and room for it at any width. */
    private static final int VECTORS = 32;

    private static final int ROW_BYTES = VECTORS * 512 / Byte.SIZE;

    /** A load, and the addition that takes it. */
    private static final int LOAD_COST = 2;

    private final Fold.Key key;
    private final Fold fold;
    private final MemorySegment source;
    private final MemorySegment partials;

    FoldRehearsal(Fold.Key key, Fold fold, Arena arena) {
        this.key = key;
        this.fold = fold;
        this.source = SegmentKinds.allocate(key.source(), ROW_BYTES, arena);
        this.partials = arena.allocate(ROW_BYTES, Caches.CACHE_LINE);
    }

    @Override
    public int play(boolean brief) {
        int vectors = brief ? 1 : VECTORS;
        if (key.rows() > 0) {
            fold.across(
                    source,
                    0,
                    0,
                    partials,
                    0,
                    vectors * key.vectorBits() / Byte.SIZE / key.partial().byteSize());
            fold.across(source, 0, 0, partials, 0, 0);
            return LOAD_COST * (Math.max(key.rows(), 3) + 1) * vectors;
        }
        int rows = brief ? 1 : 2 * Fold.STREAMS;
        fold.along(source, 0, 0, rows, vectors, partials, 0);
        fold.along(source, 0, 0, 1, 0, partials, 0);
        return LOAD_COST * rows * vectors * Fold.STEP_BYTES * Byte.SIZE / key.vectorBits();
    }
}
