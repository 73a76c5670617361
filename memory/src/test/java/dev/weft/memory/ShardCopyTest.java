package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.views.Shape;
import dev.weft.views.mesh.Block;
import dev.weft.views.mesh.DeviceMesh;
import dev.weft.views.mesh.ReshardPlan;
import dev.weft.views.mesh.Sharding;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Shards and blocks as views of real tensors. */
class ShardCopyTest {
    private static final Shape SHAPE = Shape.of(96, 70);
    private static final Tensor WHOLE = Tensor.wrap(
            MemorySegment.ofArray(IntStream.range(0, (int) SHAPE.size()).toArray()), DType.INT32, SHAPE);

    private final Arena arena = Arena.ofAuto();

    @Test
    void reshardingInTurnEndsInTheOriginalBits() {
        Sharding current = Sharding.parse(DeviceMesh.parse("tp=2"), "shard(0, ratios=4:1:1)");
        List<Tensor> shards = List.of(dense(current.shard(WHOLE, 0)), dense(current.shard(WHOLE, 1)));
        for (Sharding next : List.of(
                Sharding.parse(DeviceMesh.parse("tp=3"), "shard(1)"),
                Sharding.parse(
                        DeviceMesh.parse("dp=2, tp=2"), "shard(1, sizes=7:63), shard(0, ratios=4:1:1, unit=16)"))) {
            ReshardPlan plan = ReshardPlan.of(SHAPE, current, next);
            List<Tensor> sources = shards;
            shards = IntStream.of(next.mesh().ranks())
                    .mapToObj(rank -> assemble(plan, sources, rank))
                    .toList();
            current = next;
        }
        Tensor merged = Tensor.allocate(arena, DType.INT32, SHAPE);
        for (int rank : current.mesh().ranks()) {
            shards.get(rank).copyTo(current.shard(merged, rank));
        }
        assertEquals(-1, WHOLE.segment().mismatch(merged.segment()));
    }

    @Test
    void aShardBySectionCopiesAsOneBoxForEachSection() {
        for (String placement : List.of("shard(0, ratios=4:1:1)", "shard(1, ratios=3:2:2)")) {
            Tensor shard = Sharding.parse(DeviceMesh.parse("tp=2"), placement).shard(WHOLE, 1);
            Tensor dense = dense(shard);
            for (CopyPlan plan : List.of(CopyPlan.of(shard, dense), CopyPlan.of(dense, shard))) {
                assertEquals(
                        3,
                        plan.toString()
                                .lines()
                                .filter(line -> line.contains("from byte"))
                                .count(),
                        plan::toString);
            }
        }
    }

    private Tensor assemble(ReshardPlan plan, List<Tensor> sources, int rank) {
        Tensor shard = Tensor.allocate(arena, DType.INT32, plan.target().shardShape(SHAPE, rank));
        for (Block block : plan.blocks(rank)) {
            block.inSource(sources.get(block.sourceRank())).copyTo(block.inTarget(shard));
        }
        return shard;
    }

    private Tensor dense(Tensor view) {
        Tensor dense = Tensor.allocate(arena, view.dtype(), view.shape());
        view.copyTo(dense);
        return dense;
    }
}
