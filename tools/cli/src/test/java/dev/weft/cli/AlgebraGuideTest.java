package dev.weft.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.views.algebra.NestedLayout;
import dev.weft.views.algebra.Tiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The guide to layouts shows what the code draws and says today. */
class AlgebraGuideTest {
    private static final Path DOCS = Path.of("../../docs");

    @TempDir
    Path folder;

    @Test
    void thePicturesAreCurrent() throws IOException {
        NestedLayout matrix = NestedLayout.parse("(4,8)");
        assertDrawn("nested", NestedLayout.parse("(4,(2,2)):(4,(1,2))"), "4,2");
        assertDrawn("matrix", matrix, "2,4");
        assertDrawn("divided", matrix.zippedDivide(Tiler.tiles(2, 4)), "8,1");
        assertDrawn("product", NestedLayout.parse("(2,2):(4,1)").logicalProduct(NestedLayout.strided(6, 1)), "4,1");
    }

    @Test
    void theMessageIsCurrent() throws IOException {
        String message = assertThrows(IllegalArgumentException.class, () -> NestedLayout.parse("(4,(2,2)):(4,1)"))
                .getMessage();
        assertTrue(guide().contains(message.indent(4)), message);
    }

    private void assertDrawn(String name, NestedLayout layout, String tile) throws IOException {
        String picture = "pictures/algebra-" + name + ".svg";
        Path drawn = folder.resolve("drawn.svg");
        assertEquals(
                0, Outcome.of("layout", layout, "--tile", tile, "--svg", drawn).exitCode());
        assertEquals(
                Files.readString(drawn),
                Files.readString(DOCS.resolve(picture)),
                "redraw it: ./weft layout \"" + layout + "\" --tile " + tile + " --svg docs/" + picture);
        assertTrue(guide().contains("(" + picture + ")"), picture);
    }

    private static String guide() throws IOException {
        return Files.readString(DOCS.resolve("algebra.md"));
    }
}
