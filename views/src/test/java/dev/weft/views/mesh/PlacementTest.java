package dev.weft.views.mesh;

import static dev.weft.views.Checks.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PlacementTest {
    @Property(tries = 200, seed = "1")
    void whatIsPrintedIsReadBack(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Sharding sharding = new RandomSharding(random, RandomSharding.shape(random)).sharding();
        String placements =
                sharding.placements().stream().map(Placement::toString).collect(Collectors.joining(", "));
        Sharding read = Sharding.parse(DeviceMesh.parse(sharding.mesh().toString()), placements);
        assertEquals(sharding, read);
        assertEquals(sharding.hashCode(), read.hashCode());
    }

    @Test
    void spellingsDoNotMatter() {
        for (String text : List.of("replicate", "Replicate()", "R", " REPLICATE ( )\r\n", "\uFEFFreplicate")) {
            assertEquals(Placement.replicate(), Placement.parse(text));
        }
        for (String text : List.of("shard(-1)", "Shard(dim=-1)", "S(-1)", "\tshard\u00A0( axis = -1 ) ")) {
            assertEquals(Placement.shard(-1), Placement.parse(text));
        }
        assertEquals(
                Placement.shard(0).withRatios(4, 1, 1).withUnit(128),
                Placement.parse("Shard(0,UNIT=128,ratios = 4 : 1 : 1)"));
        assertNotEquals(Placement.shard(0).withRatios(4, 1), Placement.shard(0).withSizes(4, 1));
    }

    @Test
    void aListMayBeAsPythonPrintsIt() {
        DeviceMesh mesh = DeviceMesh.parse("dp=2, tp=2");
        Sharding expected = Sharding.of(mesh, Placement.replicate(), Placement.shard(1));
        for (String text : List.of("R,S(1)", "[Replicate(), Shard(1)]", " (Replicate(), Shard(dim=1))\n")) {
            assertEquals(expected, Sharding.parse(mesh, text));
        }
        assertEquals(
                List.of(Placement.shard(0)),
                Sharding.parse(DeviceMesh.parse("tp=2"), "(Shard(dim=0),)").placements());
    }

    @Test
    void bothListsMayBePastedAlike() {
        DeviceMesh mesh = DeviceMesh.parse("dp=1, tp=2").withRanks(1, 0);
        for (String text : List.of("(dp=1, tp=2) on [1, 0]", "dp=1,tp=2, on [1,0,]", "dp=1\u200B, tp=2 on [1, 0]")) {
            assertEquals(mesh, DeviceMesh.parse(text));
        }
        for (String text : List.of("R, S(1),", "\u200ER,\u200B S(1)", "[\n  R,\n  S(1),\n]")) {
            assertEquals(Sharding.parse(mesh, "R, S(1)"), Sharding.parse(mesh, text));
        }
    }

    @Test
    void badTextIsRefusedWithItsCause() {
        String expected = "expected replicate, or a shard such as shard(0) or shard(0, ratios=4:1:1, unit=128)";
        for (String text : List.of("", "Partial()", "shard", "shard(0", "shard(0))", "replicate(0)")) {
            assertUnreadable(expected, text);
        }
        assertUnreadable("the axis \"rows\" is not a whole number of 64 bits", "shard(rows)");
        assertUnreadable("the axis 4294967296 is past the limit of 2^31 - 1", "shard(4294967296)");
        assertUnreadable(
                "expected sizes=A:B:C, ratios=A:B:C, unit=N, even or repeat, not \"1\"", "shard(0, sizes=4,1,1)");
        assertUnreadable("even or repeat is given twice", "shard(0, even, repeat)");
        assertUnreadable("the ratio \"0.5\" is not a whole number of 64 bits", "shard(0, ratios=0.5:0.5)");
        assertUnreadable("the sizes of a shard must be positive, not 0", "shard(0, sizes=4:0)");
        assertUnreadable("the unit of a shard must be positive, not -1", "shard(0, unit=-1)");
        assertUnreadable("the sections are given twice", "shard(0, sizes=1:1, ratios=1:1)");
        assertUnreadable("the unit is given twice", "shard(0, unit=2, unit=2)");
    }

    @Test
    void sectionsHaveLimits() {
        assertRefused(
                "a shard takes from 1 to the limit of 256 sizes, not 257",
                () -> Placement.shard(0).withSizes(new long[257]));
        assertRefused(
                "the sum of a shard's ratios is past the limit of 2^63 - 1",
                () -> Placement.shard(0).withRatios(Long.MAX_VALUE, 1));
        assertRefused("replicate takes no unit", () -> Placement.replicate().withUnit(2));
    }

    private static void assertUnreadable(String cause, String text) {
        assertRefused("placement \"" + text + "\": " + cause, () -> Placement.parse(text));
    }
}
