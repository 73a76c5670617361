package dev.weft.memory.operation;

import dev.weft.memory.Threads;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Scratch;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.machine.Caches;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.tile.Tile;
import dev.weft.memory.tile.Tiles;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Computes an expression whose operands no plan covers, as with index lists, users' layouts and several resizes. Those are
 * copied to and from dense buffers a tile at a time, in row-major order, and the tile then has an ordinary plan.
 */
public final class StagedEvaluation {
    /** Each tile plans its copies anew, which a smaller one would not repay. */
    private static final int LARGEST_TILE = 1 << 16;

    /** Brings the elements of one leaf's tile into a dense buffer. */
    public interface Gather {
        void into(Operand buffer, int leaf, Tile tile);
    }

    private StagedEvaluation() {}

    static void run(Expression source, Operand target, Workers workers, Settings settings) {
        List<Operand> leaves = source.leaves();
        run(
                source,
                false,
                target,
                workers,
                settings,
                (buffer, leaf, tile) -> load(tile.of(leaves.get(leaf)), buffer, settings));
    }

    private static void load(Operand part, Operand buffer, Settings settings) {
        if (part.computed() == null) {
            Copy.run(part, buffer, Threads.one(), settings);
        } else if (!ResizedEvaluation.ran(Expression.of(part), buffer, Threads.one(), settings)) {
            ScatteredResize.run(part, buffer, settings);
        }
    }

    private static boolean isUsable(Operand leaf) {
        return leaf.hasStrides() && leaf.computed() == null;
    }

    /** With {@code all}, every leaf is gathered, and the source may have another shape than the target. */
    public static void run(
            Expression source, boolean all, Operand target, Workers workers, Settings settings, Gather gather) {
        long bytes = target.width();
        for (Operand leaf : source.leaves()) {
            bytes += all || !isUsable(leaf) ? leaf.width() : 0;
        }
        long room = Scratch.BYTE_SIZE - (source.leaves().size() + 1L) * Caches.CACHE_LINE;
        Tiles tiles = Tiles.inOrder(target.shape(), Math.min(room / bytes, LARGEST_TILE));
        boolean writesInPlace = target.hasStrides() && target.isOneToOne();
        workers.share(tiles.count(), (first, end) -> {
            try (Scratch scratch = Scratch.borrow()) {
                for (long number = first; number < end; number++) {
                    Tile tile = tiles.get(number);
                    MemorySegment free = scratch.segment();
                    List<Operand> leaves = new ArrayList<>();
                    for (Operand leaf : source.leaves()) {
                        if (all || !isUsable(leaf)) {
                            Operand buffer = buffer(free, leaf, tile.shape());
                            gather.into(buffer, leaves.size(), tile);
                            free = free.asSlice(Math.ceilDiv(buffer.byteSize(), Caches.CACHE_LINE) * Caches.CACHE_LINE);
                            leaves.add(buffer);
                        } else {
                            leaves.add(tile.of(leaf));
                        }
                    }
                    Operand result = writesInPlace ? tile.of(target) : buffer(free, target, tile.shape());
                    Evaluation.run(source.withLeaves(tile.shape(), leaves), result, Threads.one(), settings);
                    if (!writesInPlace) {
                        Copy.run(result, tile.of(target), Threads.one(), settings);
                    }
                }
            }
        });
    }

    private static Operand buffer(MemorySegment room, Operand like, Shape shape) {
        return Operand.dense(room, Format.nativeOrder(like.dtype()), shape);
    }
}
