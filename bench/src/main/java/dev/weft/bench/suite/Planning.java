package dev.weft.bench.suite;

import com.google.gson.JsonObject;
import dev.weft.bench.report.Table;
import dev.weft.views.Shape;
import dev.weft.views.mesh.Block;
import dev.weft.views.mesh.DeviceMesh;
import dev.weft.views.mesh.ReshardPlan;
import dev.weft.views.mesh.Sharding;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How long it takes to plan the resharding of a large checkpoint on a large mesh, in which no data moves. Then come the
 * copies of {@link ChangingShapes}, which must do with little planning.
 */
final class Planning {
    /** Listing the blocks of every rank is timed only up to this many for each tensor. */
    private static final long MOST_LISTED = 1 << 14;

    private record Change(String id, Sharding source, Sharding target) {
        static Change of(String id, String sourceMesh, String source, String targetMesh, String target) {
            return new Change(
                    id,
                    Sharding.parse(DeviceMesh.parse(sourceMesh), source),
                    Sharding.parse(DeviceMesh.parse(targetMesh), target));
        }

        /** Tensors differ in shape, and most split unevenly. */
        ReshardPlan plan(int tensor) {
            return ReshardPlan.of(Shape.of(6L * (8192 + tensor), 8192 + tensor), source, target);
        }
    }

    private static final List<Change> CHANGES = List.of(
            Change.of("split", "all=1", "replicate", "tp=1024", "shard(0)"),
            Change.of("merge", "tp=1024", "shard(0)", "all=1", "replicate"),
            Change.of("fewer-ranks", "tp=1024", "shard(0)", "tp=1000", "shard(0)"),
            Change.of("other-grid", "dp=128, tp=8", "shard(0), shard(1)", "dp=64, tp=16", "shard(0), shard(1)"),
            Change.of(
                    "fused-replicas",
                    "dp=128, tp=8",
                    "replicate, shard(0, ratios=4:1:1)",
                    "dp=64, tp=16",
                    "replicate, shard(0, ratios=4:1:1)"),
            Change.of("rows-to-columns", "tp=1024", "shard(0)", "tp=1024", "shard(1)"));

    private Planning() {}

    static void run(Session session) {
        run(session, session.quick() ? 100 : 1000);
        session.out().println();
        ChangingShapes.run(session);
    }

    static void run(Session session, int tensors) {
        Table table = new Table(
                session.out(),
                CHANGES.stream().map(Change::id).toList(),
                List.of(tensors + " tensors", "blocks in all", "plan and count", "list one rank", "list all ranks"));
        for (Change change : CHANGES) {
            int[] ranks = change.target.mesh().ranks();
            list(List.of(change.plan(0)), ranks);

            long start = System.nanoTime();
            List<ReshardPlan> plans =
                    IntStream.range(0, tensors).mapToObj(change::plan).toList();
            long blocks = plans.stream().mapToLong(ReshardPlan::blockCount).sum();
            double planning = (System.nanoTime() - start) / 1e9;
            double oneRank = list(plans, ranks[ranks.length / 2]);

            JsonObject result = session.result(change.id, planning);
            result.addProperty("blocks", blocks);
            result.addProperty("one_rank_seconds", oneRank);
            String allRanks = "-";
            if (blocks <= MOST_LISTED * tensors) {
                double seconds = list(plans, ranks);
                result.addProperty("all_ranks_seconds", seconds);
                allRanks = Table.time(seconds);
            }
            table.row(change.id, Long.toString(blocks), Table.time(planning), Table.time(oneRank), allRanks);
        }
    }

    /** Makes every block of these ranks, checks that they add up to the shards, and returns the seconds. */
    private static double list(List<ReshardPlan> plans, int... ranks) {
        long start = System.nanoTime();
        for (ReshardPlan plan : plans) {
            for (int rank : ranks) {
                long missing = plan.target().shardShape(plan.shape(), rank).size();
                for (Block block : plan.blocks(rank)) {
                    missing -= block.shape().size();
                }
                if (missing != 0) {
                    throw new IllegalStateException("rank " + rank + " lacks " + missing + " elements in " + plan);
                }
            }
        }
        return (System.nanoTime() - start) / 1e9;
    }
}
