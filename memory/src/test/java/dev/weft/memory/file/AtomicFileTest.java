package dev.weft.memory.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AtomicFileTest {
    @TempDir
    Path folder;

    @Test
    void aFailureKeepsTheOldFileAndLeavesNoOther() throws IOException {
        Path file = Files.writeString(folder.resolve("a"), "old");
        IOException e = assertThrows(
                IOException.class,
                () -> AtomicFile.write(file, channel -> {
                    channel.write(UTF_8.encode("half"));
                    throw new IOException("No space left on device");
                }));
        assertEquals(file + ": cannot write: No space left on device", e.getMessage());
        assertEquals("old", Files.readString(file));
        assertEquals(List.of(file), files());
    }

    @Test
    void aFailureOfALaterFileKeepsTheEarlierOnesAsTheyWere() throws IOException {
        Path old = Files.writeString(folder.resolve("old"), "old");
        SequencedMap<Path, AtomicFile.Content> contents = new LinkedHashMap<>();
        contents.put(old, channel -> channel.write(UTF_8.encode("new")));
        contents.put(folder.resolve("new"), channel -> channel.write(UTF_8.encode("new")));
        contents.put(folder.resolve("last"), _ -> {
            throw new InternalError("a fault occurred in an unsafe memory access operation");
        });
        assertThrows(InternalError.class, () -> AtomicFile.writeAll(contents));
        assertEquals("old", Files.readString(old));
        assertEquals(List.of(old), files());
    }

    @Test
    void aRenameThatFailsTakesTheNewFilesBack() throws IOException {
        Path last = folder.resolve("last");
        SequencedMap<Path, AtomicFile.Content> contents = new LinkedHashMap<>();
        contents.put(folder.resolve("first"), _ -> {});
        contents.put(last, _ -> Files.createDirectory(last));
        IOException e = assertThrows(IOException.class, () -> AtomicFile.writeAll(contents));
        assertTrue(e.getMessage().startsWith(last + ": cannot write: "), e.getMessage());
        assertEquals(List.of(last), files());
    }

    @ParameterizedTest
    @CsvSource({"rw-r-----, rw-------", "rw-rw-r--, rw-r--r--"})
    void aGroupThatCannotBeKeptPassesNoRightsToAnother(String old, String expected) {
        assertEquals(
                expected,
                PosixFilePermissions.toString(Destination.forAnotherGroup(PosixFilePermissions.fromString(old))));
    }

    @Test
    void writesThroughLinksWhetherOrNotTheirTargetExists() throws IOException {
        Path inner = Files.createSymbolicLink(folder.resolve("inner"), Path.of("target"));
        Path outer = Files.createSymbolicLink(folder.resolve("outer"), inner);
        for (String text : List.of("first", "second")) {
            write(outer, text);
            assertEquals(text, Files.readString(folder.resolve("target")));
            assertTrue(Files.isSymbolicLink(inner) && Files.isSymbolicLink(outer));
        }
    }

    @Test
    void aNewFileHasTheUsualPermissionsAndAnOldOneKeepsItsOwn() throws IOException {
        Path file = folder.resolve("n".repeat(255));
        write(file, "new");
        Path usual = Files.createFile(folder.resolve("usual"));
        assertEquals(Files.getPosixFilePermissions(usual), Files.getPosixFilePermissions(file));

        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw--w----"));
        write(file, "again");
        assertEquals("rw--w----", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
    }

    @Test
    void refusesWhatCannotBecomeAFile() throws IOException {
        Path cycle = Files.createSymbolicLink(folder.resolve("cycle"), Path.of("cycle"));
        for (Path path : List.of(folder, folder.resolve("missing/a"), cycle)) {
            IOException e = assertThrows(IOException.class, () -> write(path, "text"));
            assertTrue(e.getMessage().startsWith(path + ": cannot write: "), e.getMessage());
        }
        assertEquals(List.of(cycle), files());
    }

    private static void write(Path path, String text) throws IOException {
        AtomicFile.write(path, channel -> channel.write(UTF_8.encode(text)));
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }
}
