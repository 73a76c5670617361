package dev.weft.views.mesh;

import static dev.weft.views.Checks.assertRefused;
import static dev.weft.views.Checks.dense;
import static dev.weft.views.mesh.RandomSharding.elements;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.views.Checks;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.index.IndexMap;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ShardingTest {
    @Property(tries = 500, seed = "1")
    void aShardHoldsTheIndicesDealtToItsRank(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Shape tensor = RandomSharding.shape(random);
        RandomSharding dealt = new RandomSharding(random, tensor);
        Sharding sharding = dealt.sharding();
        for (int rank : sharding.mesh().ranks()) {
            Layout shard = sharding.shard(Layout.rowMajor(tensor), rank);
            long[] expected = elements(dealt.expected(rank));
            assertEquals(dealt.expected(rank).shape(), shard.shape(), sharding::toString);
            assertEquals(shard.shape(), sharding.shardShape(tensor, rank), sharding::toString);
            assertArrayEquals(expected, elements(shard), sharding::toString);
            IndexMap simplified = IndexMap.of(shard);
            assertArrayEquals(
                    expected,
                    LongStream.range(0, expected.length)
                            .map(simplified::elementAt)
                            .toArray(),
                    sharding::toString);
        }
    }

    @Test
    void unevenPartsFollowChunk() {
        assertShards(5, "tp=4", "shard(0)", "[0, 1]", "[2, 3]", "[4]", "[]");
        assertShards(5, "dp=2, tp=2", "shard(0), shard(0)", "[0, 1]", "[2]", "[3]", "[4]");
        assertShards(1, "dp=2, tp=2", "shard(0), shard(0)", "[0]", "[]", "[]", "[]");
    }

    @Test
    void aRankHoldsItsPartOfEverySection() {
        assertShards(8, "tp=2", "shard(0, ratios=2:1:1)", "[0, 1, 4, 6]", "[2, 3, 5, 7]");
        assertShards(6, "tp=2", "shard(0, sizes=4:1:1)", "[0, 1, 4, 5]", "[2, 3]");
    }

    @Test
    void aPlainShardSplitsTheJoinedSectionsOfAnEarlierOne() {
        assertShards(8, "tp=2, dp=2", "shard(0, ratios=2:1:1), shard(0)", "[0, 1]", "[4, 6]", "[2, 3]", "[5, 7]");
    }

    @Test
    void aUnitIsNeverCut() {
        assertShards(6, "tp=2", "shard(0, unit=2)", "[0, 1, 2, 3]", "[4, 5]");
    }

    @Test
    void neighbouringRanksShareAUnitThatIsRepeated() {
        assertShards(4, "tp=4", "shard(0, unit=2, repeat)", "[0, 1]", "[0, 1]", "[2, 3]", "[2, 3]");
        assertShards(8, "tp=4", "shard(0, ratios=2:1:1, repeat)", "[0, 4, 6]", "[1, 4, 6]", "[2, 5, 7]", "[3, 5, 7]");
        assertShards(4, "tp=2", "shard(0, even)", "[0, 1]", "[2, 3]");
    }

    @Test
    void evenPartsAreNeverRounded() {
        assertMisfit("2 ranks cannot share 5 indices evenly", "shard(1, even), replicate");
        assertMisfit("2 ranks cannot share 1 whole units of 12 evenly", "shard(0, unit=12, even), replicate");
        assertMisfit("2 ranks cannot share 3 whole units of 4 evenly", "shard(0, unit=4, repeat), replicate");
        assertMisfit("a placement with even parts must be the first that splits its axis", "shard(0), shard(0, even)");
        assertMisfit(
                "a placement with repeats must be the only one that splits its axis", "shard(0, repeat), shard(0)");
    }

    @Test
    void theLongestAxisDoesNotOverflow() {
        Sharding sharding = sharding("tp=3", "shard(0)");
        Layout last = sharding.shard(dense(Long.MAX_VALUE), 2);
        long chunk = Long.MAX_VALUE / 3 + 1;
        assertEquals(Shape.of(chunk - 2), last.shape());
        assertEquals(Long.MAX_VALUE - 1, Checks.elementAt(last, chunk - 3));
    }

    @Test
    void sectionsOfALongAxisNeedNoIndexList() {
        Layout shard = sharding("tp=2", "shard(0, ratios=1:1)").shard(dense(1L << 42), 1);
        assertEquals(Shape.of(1L << 41), shard.shape());
        assertEquals(3L << 40, IndexMap.of(shard).elementAt(1L << 40));
    }

    @Test
    void aTensorThatDoesNotFitIsRefused() {
        assertMisfit("axis 2 is outside rank 2", "shard(2), replicate");
        assertMisfit(
                "the sections of shard(0, sizes=4:1:1) add up to 6, which is not the extent 12",
                "shard(0, sizes=4:1:1), replicate");
        assertMisfit(
                "the sections of shard(1, ratios=1:1) add up to 2, which does not divide the extent 5",
                "shard(1, ratios=1:1), replicate");
        assertMisfit("the unit of shard(0, unit=5) does not divide the extent 12", "shard(0, unit=5), replicate");
        assertMisfit(
                "the unit of shard(0, ratios=3:1, unit=2) does not divide a section of 9",
                "shard(0, ratios=3:1, unit=2), replicate");
        assertMisfit(
                "units of 4 would be cut, since an earlier placement splits the same axis in units of 1",
                "shard(0), shard(-2, unit=4)");
    }

    @Test
    void placementsAndRanksMustSuitTheMesh() {
        assertRefused(
                "mesh dp=2, tp=2 needs one placement for each of its 2 axes, not [shard(0)]",
                () -> sharding("dp=2, tp=2", "shard(0)"));
        assertRefused(
                "rank 1 is not in mesh tp=2 on [0, 2]",
                () -> sharding("tp=2 on [0, 2]", "shard(0)").shard(dense(4), 1));
    }

    static Sharding sharding(String mesh, String placements) {
        return Sharding.parse(DeviceMesh.parse(mesh), placements);
    }

    private static void assertShards(long extent, String mesh, String placements, String... expected) {
        Sharding sharding = sharding(mesh, placements);
        assertEquals(
                List.of(expected),
                Arrays.stream(sharding.mesh().ranks())
                        .mapToObj(rank -> Arrays.toString(elements(sharding.shard(dense(extent), rank))))
                        .toList());
    }

    private static void assertMisfit(String cause, String placements) {
        assertRefused(
                "shard [12, 5] as [" + placements + "] over dp=2, tp=2: " + cause,
                () -> sharding("dp=2, tp=2", placements).shardShape(Shape.of(12, 5), 0));
    }
}
