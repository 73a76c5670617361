package dev.weft.memory.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
    void aSignalLeavesNoFile() throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        Process writer = new ProcessBuilder(java, "-cp", classPath, Stalled.class.getName(), folder + "/a").start();
        try {
            assertEquals("writing", writer.inputReader().readLine());
            assertEquals(1, files().size());
        } finally {
            writer.toHandle().destroy();
            writer.waitFor();
        }
        assertEquals(List.of(), files());
    }

    /** A program that stops in the middle of a write. */
    static final class Stalled {
        private Stalled() {}

        public static void main(String[] args) throws IOException {
            AtomicFile.write(Path.of(args[0]), _ -> {
                System.out.println("writing");
                System.in.readAllBytes();
            });
        }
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
