package dev.weft.memory.operation;

import dev.weft.memory.DType;
import dev.weft.memory.Threads;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.resize.ResizePlan;
import dev.weft.memory.operation.resize.Resizer;
import dev.weft.memory.plan.formula.Cover;
import dev.weft.memory.plan.formula.Region;
import dev.weft.memory.tile.Tile;
import dev.weft.memory.tile.Tiles;
import dev.weft.views.Shape;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Computes an expression with one resize among its leaves, a tile at a time. The box of the resize that a tile shows is
 * weighed into scratch memory, which then takes the leaf's place.
 */
final class ResizedEvaluation {
    private ResizedEvaluation() {}

    /** Does nothing unless there is just one resize, and all operands come apart into strided boxes. */
    static boolean ran(Expression source, Operand target, Threads threads, Settings settings) {
        int resized = onlyResize(source.leaves());
        List<Region> regions = resized >= 0 && target.isOneToOne() ? Cover.of(List.of(source.leavesAnd(target))) : null;
        if (regions == null) {
            return false;
        }
        for (Region given : regions) {
            Region region = given.inOrderOf(resized);
            List<Operand> leaves = new ArrayList<>();
            for (Operand leaf : source.leaves()) {
                leaves.add(region.view(leaves.size(), leaf));
            }
            Expression part = source.withLeaves(Shape.of(region.extents()), leaves);
            Operand place = region.view(leaves.size(), target);
            if (leaves.get(resized).computed() == null) {
                Evaluation.run(part, place, threads, settings);
            } else {
                runTiles(part, resized, place, Evaluation.workers(part, place, threads, settings), settings);
            }
        }
        return true;
    }

    /** Its index, or -1 if there are none or several. */
    private static int onlyResize(List<Operand> leaves) {
        int found = -1;
        for (int k = 0; k < leaves.size(); k++) {
            if (leaves.get(k).computed() != null) {
                if (found >= 0) {
                    return -1;
                }
                found = k;
            }
        }
        return found;
    }

    private static void runTiles(Expression source, int resized, Operand target, Workers workers, Settings settings) {
        BiConsumer<Expression, Operand> compute = (part, place) -> Evaluation.run(part, place, Threads.one(), settings);
        Operand leaf = source.leaves().get(resized);
        try (Temporaries temporaries = new Temporaries(Threads.upTo(workers.count()), settings)) {
            SegmentAllocator tables = (byteSize, _) -> temporaries
                    .allocate(Format.nativeOrder(DType.INT8), Shape.of(byteSize))
                    .segment();
            ResizePlan plan = new ResizePlan(leaf, tables, settings);
            Tiles tiles = new Tiles(source.shape().toArray(), plan.tileSizes(leaf));
            workers.share(tiles.count(), (first, end) -> {
                try (Resizer resizer = new Resizer(plan, compute)) {
                    for (long number = first; number < end; number++) {
                        Tile tile = tiles.get(number);
                        List<Operand> leaves = new ArrayList<>(tile.of(source).leaves());
                        leaves.set(resized, resizer.weigh(leaves.get(resized)));
                        compute.accept(source.withLeaves(tile.shape(), leaves), tile.of(target));
                    }
                }
            });
        }
    }
}
