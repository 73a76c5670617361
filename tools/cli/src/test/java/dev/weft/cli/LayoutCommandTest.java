package dev.weft.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LayoutCommandTest {
    private static final Path DOCS = Path.of("../../docs");

    @TempDir
    Path folder;

    @Test
    void printsTheGrid() {
        assertEquals(Outcome.success("0 2 | 1 3\n4 6 | 5 7\n"), Outcome.of("layout", "(2,(2,2)):(4,(1,2))"));
        assertEquals(Outcome.success("0 2 4\n-----\n1 3 5\n"), Outcome.of("layout", "(2, 3) : (1, 2)", "--tile=1,3"));
    }

    @Test
    void showsMortonOrderAndSwizzles() {
        assertEquals(Outcome.success("0 1 4 5\n2 3 6 7\n"), Outcome.of("layout", "(2,4)", "--morton"));
        assertEquals(Outcome.success("0 1 | 2 3\n5 4 | 7 6\n"), Outcome.of("layout", "(2,(2,2))", "--swizzle=1,0,2"));
        assertEquals(
                Outcome.success("0 1 5 4\n2 3 7 6\n"), Outcome.of("layout", "(2,4)", "--swizzle=1,0,2", "--morton"));
        assertEquals(
                Outcome.misuse("layout", "--morton takes extents without strides, not \"4:2\""),
                Outcome.of("layout", "4:2", "--morton"));
        assertEquals(
                Outcome.misuse("layout", "--swizzle \"3,3\": expected the bits, the base and the shift, such as 3,0,3"),
                Outcome.of("layout", "4:2", "--swizzle", "3,3"));
    }

    @Test
    void givesWhatTheDocsShow() throws IOException {
        Path svg = folder.resolve("my tiles.svg");
        String layout = "((2,2),(2,3)):((12,3),(6,1))";
        Outcome outcome = Outcome.of("layout", layout, "--svg", svg);
        String session = "$ ./weft layout \"" + layout + "\" --svg tiles.svg\n" + outcome.out();
        assertTrue(Files.readString(DOCS.resolve("algebra.md")).contains(session.indent(4) + "\n"), session);
        assertEquals(Files.readString(DOCS.resolve("pictures/tiles.svg")), Files.readString(svg));
    }

    @Test
    void aRefusalLeavesTheOldFile() throws IOException {
        Path svg = Files.writeString(folder.resolve("old.svg"), "old");
        assertEquals(
                Outcome.failure("picture of 300:1 with shape [300]: extent 300 is past the limit of 256"),
                Outcome.of("layout", "300:1", "--svg", svg));
        assertEquals(
                Outcome.misuse("layout", "--tile \"2x2\": \"2x2\" is not a 64-bit integer"),
                Outcome.of("layout", "(4,4)", "--tile", "2x2", "--svg", svg));
        assertEquals(
                Outcome.misuse("layout", "--tile: shape [-1, 2] has the negative extent -1"),
                Outcome.of("layout", "(4,4)", "--tile", "-1,2", "--svg", svg));
        String malformed = Outcome.of("layout", "(4,4):(4;1)", "--svg", svg).err();
        assertTrue(malformed.startsWith("weft: layout \"(4,4):(4;1)\": expected "), malformed);
        assertTrue(malformed.contains(" at character 9, found \";\" (see weft"), malformed);

        assertEquals("old", Files.readString(svg));
        try (Stream<Path> files = Files.list(folder)) {
            assertEquals(List.of(svg), files.toList());
        }
    }

    @Test
    void saysWhyItCannotWrite() {
        Path svg = folder.resolve("absent/out.svg");
        assertEquals(
                Outcome.failure(svg + ": cannot write: no such file or folder"),
                Outcome.of("layout", "4:1", "--svg", svg));
    }
}
