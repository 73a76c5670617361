package dev.weft.memory.checkpoint;

import dev.weft.memory.file.AtomicFile;
import dev.weft.memory.file.Destination;
import dev.weft.memory.file.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The hidden folder into which a job's tasks write. A draft gets its name, which holds the job's id, once it is whole
 * and flushed.
 */
record Drafts(Path folder, String id) {
    static final String FOLDER_NAME = ".weft-partial";

    static Path folderOfSet(Path set) {
        return set.resolve(FOLDER_NAME);
    }

    /** Beside the file that any links lead to, so that it is on the same disk. Several merges may share that folder. */
    static Path folderOfFile(Path path) throws IOException {
        try {
            Path file = !Files.isSymbolicLink(path)
                    ? path
                    : Files.exists(path)
                            ? path.toRealPath()
                            : Destination.of(path).file();
            return file.resolveSibling(FOLDER_NAME + "-" + Digest.of(String.valueOf(file.getFileName())));
        } catch (IOException e) {
            throw FileErrors.of("write", path, e);
        }
    }

    Path of(int rank) {
        return named(Integer.toString(rank));
    }

    Path named(String suffix) {
        return folder.resolve(id + "-" + suffix);
    }

    /**
     * What the folder holds now. Whoever waits for other machines must ask this, and never for a name: a client of NFS
     * remembers for up to a minute that a name was missing, and forgets that when it lists the folder.
     */
    Set<Path> list() throws IOException {
        return Folders.names(folder).stream().map(folder::resolve).collect(Collectors.toSet());
    }

    /**
     * Writes a draft with the mode and the owner that {@code like} has, if that exists. A failure names {@code file},
     * which the user asked for.
     */
    static void write(Path draft, Path file, Path like, AtomicFile.Content content) throws IOException {
        try {
            AtomicFile.write(draft, new Destination(like), content);
        } catch (IOException e) {
            IOException cause = e.getCause() instanceof IOException inner ? inner : e;
            throw cause instanceof BadTensorException ? cause : FileErrors.of("write", file, cause);
        }
    }

    void deleteExcept(Set<Path> kept) throws IOException {
        for (Path draft : list()) {
            if (!kept.contains(draft)) {
                Files.deleteIfExists(draft);
            }
        }
    }

    /** Deletes this job's drafts and any unfinished ones, and then the folder. */
    void discard() throws IOException {
        for (String name : Folders.names(folder)) {
            if (name.startsWith(id) || name.startsWith(".")) {
                Files.deleteIfExists(folder.resolve(name));
            }
        }
        Folders.removeIfEmpty(folder);
    }
}
