package dev.weft.views.mesh;

import static dev.weft.views.Checks.assertOutside;
import static dev.weft.views.Checks.assertRefused;
import static dev.weft.views.mesh.DeviceMesh.concatenate;
import static dev.weft.views.mesh.DeviceMesh.parse;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DeviceMeshTest {
    private static final DeviceMesh MESH = parse("pp=2, dp=3, tp=2");

    @Property(tries = 200, seed = "1")
    void subMeshesConcatenateToTheirMesh(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        DeviceMesh root = RandomSharding.mesh(random);
        int rank = root.ranks()[random.nextInt(root.size())];
        List<String> names = new ArrayList<>(root.axisNames());
        Collections.shuffle(names, random);
        String[] axes = names.subList(0, random.nextInt(names.size()) + 1).toArray(String[]::new);

        DeviceMesh mesh = root.subMesh(rank, axes);
        for (int member : mesh.ranks()) {
            long[] position = root.positionOf(rank);
            for (int k = 0; k < axes.length; k++) {
                position[root.axisNames().indexOf(axes[k])] = mesh.positionOf(member)[k];
            }
            assertEquals(member, root.rankAt(position));
        }
        assertArrayEquals(
                mesh.layout().groups(root.ranks()),
                root.subMeshes(axes).stream().map(DeviceMesh::ranks).toArray(int[][]::new));
        assertTrue(root.subMeshes(axes).contains(mesh));

        DeviceMesh[] lines =
                Arrays.stream(axes).map(axis -> root.subMesh(rank, axis)).toArray(DeviceMesh[]::new);
        assertEquals(mesh, concatenate(lines[0], Arrays.copyOfRange(lines, 1, lines.length)));
        assertEquals(mesh, mesh.flatten("all").unflatten("all", mesh.shape(), axes));
    }

    @Test
    void aSubMeshIsTheOneAroundItsRank() {
        assertEquals(parse("dp=3 on [7, 9, 11]"), MESH.subMesh(9, "dp"));
        assertEquals(parse("tp=2, pp=2 on [2, 8, 3, 9]"), MESH.subMesh(9, "tp", "pp"));
        assertEquals(parse("pp=2 on [3, 9]"), MESH.subMesh(9, "tp", "pp").subMesh(3, "pp"));
    }

    @Test
    void flattenMergesAnyAxes() {
        assertEquals(parse("pp=2, rest=6"), MESH.flatten("rest", "dp", "tp"));
        DeviceMesh apart = MESH.flatten("model", "pp", "tp");
        assertEquals(parse("model=4, dp=3 on [0, 2, 4, 1, 3, 5, 6, 8, 10, 7, 9, 11]"), apart);
        assertEquals(MeshLayout.parse("((2,2),3):((6,1),2)"), apart.layout());
    }

    @Test
    void unflattenNeedsNoStridesOverTheRoot() {
        DeviceMesh line = MESH.subMesh(0, "tp", "dp").flatten("line");
        assertEquals(parse("a=3, b=2 on [0, 2, 4, 1, 3, 5]"), line.unflatten("line", Shape.of(3, 2), "a", "b"));
    }

    @Test
    void concatenateRefusesMeshesThatDoNotCross() {
        DeviceMesh dp = MESH.subMesh(0, "dp");
        assertNotJoined("they have no rank in common", dp, MESH.subMesh(6, "tp"));
        assertNotJoined("they were not taken from one mesh", dp, parse("tp=2"));
        assertNotJoined(
                "their axes (3,6):(2,1) overlap",
                dp,
                MESH.subMesh(0, "dp", "tp").flatten("both"));
        DeviceMesh regrouped = MESH.flatten("all").unflatten("all", Shape.of(2, 2, 3), "x", "dp", "z");
        assertNotJoined("their axes (2,2):(3,1) are not orthogonal", regrouped.subMesh(0, "dp"), MESH.subMesh(0, "tp"));
    }

    @Test
    void aRefusalNamesTheOperationAndTheMesh() {
        String of = " of mesh pp=2, dp=3, tp=2: ";
        assertRefused("subMesh [TP]" + of + "there is no axis \"TP\"", () -> MESH.subMesh(0, "TP"));
        assertRefused("subMeshes []" + of + "at least one axis must be named", MESH::subMeshes);
        assertRefused("flatten [dp, tp]" + of + "axis \"pp\" is named twice", () -> MESH.flatten("pp", "dp", "tp"));
        assertRefused(
                "unflatten [dp]" + of + "shape [2, 2] has size 4, not 3",
                () -> MESH.unflatten("dp", Shape.of(2, 2), "a", "b"));
        assertRefused("withRanks" + of + "shape [2, 3, 2] needs 12 ranks, not 2", () -> MESH.withRanks(0, 1));
        assertRefused("mesh of shape [2, 0]: there are no ranks", () -> DeviceMesh.of(Shape.of(2, 0), "dp", "tp"));
        assertRefused("rank 12 is not in mesh pp=2, dp=3, tp=2", () -> MESH.subMesh(12, "tp"));
        assertOutside("position [0, 3, 0] is outside mesh pp=2, dp=3, tp=2", () -> MESH.rankAt(0, 3, 0));
    }

    @Test
    void spacesDoNotMatter() {
        assertEquals(
                DeviceMesh.of(Shape.of(1, 2), "dp", "tp").withRanks(5, Integer.MAX_VALUE),
                parse("\uFEFF dp = 1,\ttp=2 ON[5,2147483647]\r\n"));
    }

    @Test
    void badTextIsRefusedWithItsCause() {
        assertUnreadable("expected a name and an extent, as in tp=4, not \"2x4\"", "2x4");
        assertUnreadable("the extent \"two\" is not a whole number of 64 bits", "tp=two");
        assertUnreadable("there are no ranks", "tp=0");
        assertUnreadable("4294967296 ranks are past the limit of 1048576", "dp=65536, tp=65536");
        assertUnreadable("axis \"tp\" is named twice", "tp=2, tp=2");
        assertUnreadable("a name is made of letters, digits, '_', '.' and '-', unlike \"t p\"", "t p=2");
        assertUnreadable("shape [2] needs 2 ranks, not 3", "tp=2 on [0, 1, 2]");
        assertUnreadable("rank 1 is listed twice", "tp=2 on [1, 1]");
        assertUnreadable("rank -1 is negative", "tp=2 on [0, -1]");
    }

    private static void assertNotJoined(String cause, DeviceMesh first, DeviceMesh second) {
        assertRefused(
                "concatenate meshes " + first + " and " + second + ": " + cause, () -> concatenate(first, second));
    }

    private static void assertUnreadable(String cause, String text) {
        assertRefused("mesh \"" + text + "\": " + cause, () -> parse(text));
    }
}
