package dev.weft.memory.checkpoint;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.weft.memory.file.FileErrors;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The little that {@link Files} lacks for folders. */
final class Folders {
    private Folders() {}

    /** The sorted names in a folder, or none if there is no such folder. */
    static List<String> names(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> String.valueOf(file.getFileName()))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw FileErrors.of("list", folder, e);
        }
    }

    /** A folder and those above it, as far as they do not exist, outermost first. */
    static List<Path> missing(Path folder) {
        return Stream.iterate(folder, above -> above != null && !Files.exists(above, NOFOLLOW_LINKS), Path::getParent)
                .toList()
                .reversed();
    }

    /**
     * Makes a folder and those above it.
     *
     * @param shared whether each gets the group and the mode of the folder that it is made in, so that the same users
     *     may write there whatever the umask
     */
    static void create(Path folder, boolean shared) throws IOException {
        List<Path> missing = missing(folder);
        Files.createDirectories(folder);
        if (!shared || !folder.getFileSystem().supportedFileAttributeViews().contains("unix")) {
            return;
        }
        // The folder itself may be left from a run that did not share it.
        for (Path made : missing.isEmpty() ? List.of(folder) : missing) {
            Path parent = made.resolveSibling(".");
            // With the sticky bit, as of /tmp, and the bit that passes the group on.
            int mode = ((int) Files.getAttribute(parent, "unix:mode") & 07777) | 0700;
            if (!trySet(made, "unix:gid", Files.getAttribute(parent, "unix:gid"))) {
                // This user's own group gets only what all others have.
                mode = (mode & ~070) | (mode & 07) << 3;
            }
            trySet(made, "unix:mode", mode);
        }
    }

    /** Fails for a group that is not one of this user's, and on storage that has no modes. */
    private static boolean trySet(Path folder, String attribute, Object value) throws IOException {
        try {
            Files.setAttribute(folder, attribute, value);
            return true;
        } catch (FileSystemException _) {
            return false;
        }
    }

    static void removeIfEmpty(Path folder) {
        try {
            if (Files.isDirectory(folder, NOFOLLOW_LINKS)) {
                Files.delete(folder);
            }
        } catch (IOException _) {
            // It holds finished files that a rerun will keep, or the work of a duplicate task that is still running.
        }
    }

    /** Keeps a power cut from reordering the renames before this call with those after it. */
    static void flush(Path folder) {
        try (FileChannel channel = FileChannel.open(folder)) {
            channel.force(true);
        } catch (IOException _) {
            // Windows and some network file systems cannot. A shard that is then lost is named when the set is opened.
        }
    }
}
