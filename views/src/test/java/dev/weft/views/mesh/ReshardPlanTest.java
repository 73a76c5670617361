package dev.weft.views.mesh;

import static dev.weft.views.Checks.assertRefused;
import static dev.weft.views.Checks.dense;
import static dev.weft.views.mesh.RandomSharding.elements;
import static dev.weft.views.mesh.ShardingTest.sharding;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ReshardPlanTest {
    @Property(tries = 500, seed = "1")
    void theBlocksFillEachShardExactlyOnce(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Shape tensor = RandomSharding.shape(random);
        RandomSharding source = new RandomSharding(random, tensor);
        RandomSharding target = new RandomSharding(random, tensor);
        ReshardPlan plan = ReshardPlan.of(tensor, source.sharding(), target.sharding());
        long blocks = 0;
        for (int rank : plan.target().mesh().ranks()) {
            Layout expected = target.expected(rank);
            assertArrayEquals(elements(expected), assemble(plan, source, rank, expected.shape()), plan::toString);
            blocks += plan.blocks(rank).size();
        }
        assertEquals(blocks, plan.blockCount(), plan::toString);
    }

    /** Also checks that no other rank is asked for what the target rank held itself. */
    private static long[] assemble(ReshardPlan plan, RandomSharding source, int rank, Shape shard) {
        Set<Long> own = new HashSet<>();
        if (plan.source().mesh().contains(rank)) {
            Arrays.stream(elements(source.expected(rank))).forEach(own::add);
        }
        long[] assembled = new long[(int) shard.size()];
        Arrays.fill(assembled, -1);
        long lastOrigin = -1;
        for (Block block : plan.blocks(rank)) {
            long[] values = elements(block.inSource(source.expected(block.sourceRank())));
            long[] places = elements(block.inTarget(Layout.rowMajor(shard)));
            assertTrue(places[0] > lastOrigin, plan::toString);
            lastOrigin = places[0];
            for (int k = 0; k < places.length; k++) {
                assertEquals(-1, assembled[(int) places[k]], plan::toString);
                assertFalse(block.sourceRank() != rank && own.contains(values[k]), plan::toString);
                assembled[(int) places[k]] = values[k];
            }
        }
        return assembled;
    }

    @Test
    void readersTakeReplicasInTurn() {
        Sharding source = sharding("dp=4, tp=2", "replicate, shard(0)");
        for (String placements : List.of(
                "R, R, R", "R, R, S(0)", "S(0), R, R", "S(0), S(0), S(0)", "S(1), S(0), S(1)", "S(1), S(1), S(1)")) {
            Sharding target = sharding("a=2, b=2, c=2 on [10, 11, 12, 13, 14, 15, 16, 17]", placements);
            ReshardPlan plan = ReshardPlan.of(Shape.of(16, 16), source, target);
            long[] read = new long[8];
            for (int rank : target.mesh().ranks()) {
                plan.blocks(rank)
                        .forEach(block ->
                                read[block.sourceRank()] += block.shape().size());
            }
            assertEquals(1, Arrays.stream(read).distinct().count(), plan::toString);
        }
    }

    @Test
    void oneRankOfAMillionIsPlannedAlone() {
        Sharding rows = sharding("tp=1048576", "shard(0)");
        Sharding halves = sharding("tp=524288", "shard(0)");
        ReshardPlan plan = ReshardPlan.of(Shape.of(1L << 40, 3), rows, halves);
        assertEquals(
                "[[0:1048576, 0:3] from rank 1048574 [0:1048576, 0:3],"
                        + " [1048576:2097152, 0:3] from rank 1048575 [0:1048576, 0:3]]",
                plan.blocks(524287).toString());
    }

    @Test
    void blocksAreCountedWithoutBeingMade() {
        ReshardPlan plan = ReshardPlan.of(
                Shape.of(1 << 16, 1 << 16), sharding("tp=65536", "shard(0)"), sharding("tp=65536", "shard(1)"));
        assertEquals(1L << 32, plan.blockCount());
        assertEquals(
                "[65535:65536, 0:1] from rank 65535 [0:1, 7:8]",
                plan.blocks(7).getLast().toString());
        assertTrue(plan.toString().endsWith("and 65520 more blocks\n  and 65520 more ranks"));
    }

    @Test
    void moreBlocksThanAListHoldsAreRefused() {
        String sections = ", ratios=1" + ":1".repeat(255) + ")";
        Sharding source =
                sharding("a=2, b=2, c=2, d=2", String.join(sections + ",", "S(0", "S(1", "S(2", "S(3") + sections);
        ReshardPlan plan = ReshardPlan.of(Shape.of(512, 512, 512, 512), source, sharding("all=1", "replicate"));
        assertEquals(1L << 36, plan.blockCount());
        assertRefused("the blocks of rank 0 are past the limit of 2^31 - 1", () -> plan.blocks(0));
    }

    @Test
    void plansAndShardingsAreValues() {
        ReshardPlan plan = columnsToRows();
        assertEquals(plan, columnsToRows());
        assertEquals(plan.hashCode(), columnsToRows().hashCode());
        assertNotEquals(plan, ReshardPlan.of(Shape.of(4, 4), plan.source(), plan.target()));
        assertNotEquals(plan, ReshardPlan.of(plan.shape(), sharding("tp=2", "shard(0)"), plan.target()));
        assertNotEquals(plan, ReshardPlan.of(plan.shape(), plan.source(), sharding("dp=3", "shard(0)")));
    }

    @Test
    void aPlanPrintsItself() {
        assertEquals("""
                reshard [2, 4] from [shard(1)] over tp=2 to [shard(0)] over tp=3
                  rank 0: [1, 4]
                    [0:1, 0:2] from rank 0 [0:1, 0:2]
                    [0:1, 2:4] from rank 1 [0:1, 0:2]
                  rank 1: [1, 4]
                    [0:1, 0:2] from rank 0 [1:2, 0:2]
                    [0:1, 2:4] from rank 1 [1:2, 0:2]
                  rank 2: [0, 4]""", columnsToRows().toString());
    }

    @Test
    void aBlockRefusesAShardThatIsTooSmall() {
        Block block = columnsToRows().blocks(0).getLast();
        assertEquals(block, columnsToRows().blocks(0).getLast());
        assertRefused("block [0:1, 2:4] lies outside the shard [1, 3]", () -> block.inTarget(dense(1, 3)));
        assertRefused("block [0:1, 0:2] lies outside the shard [4]", () -> block.inSource(dense(4)));
    }

    private static ReshardPlan columnsToRows() {
        return ReshardPlan.of(Shape.of(2, 4), sharding("tp=2", "shard(1)"), sharding("tp=3", "shard(0)"));
    }

    @Test
    void aPlanPrintsThoughItsBlocksArePastTheLimit() {
        DeviceMesh mesh = DeviceMesh.parse("a=2, b=2, c=2, d=2");
        long[] ratios = LongStream.generate(() -> 1).limit(256).toArray();
        List<Placement> placements = IntStream.range(0, 4)
                .mapToObj(axis -> Placement.shard(axis).withRatios(ratios))
                .toList();
        Sharding whole = Sharding.parse(DeviceMesh.parse("all=1"), "replicate");
        ReshardPlan plan = ReshardPlan.of(Shape.of(512, 512, 512, 512), Sharding.of(mesh, placements), whole);
        assertTrue(plan.toString().endsWith("and " + ((1L << 36) - 16) + " more blocks"));
    }
}
