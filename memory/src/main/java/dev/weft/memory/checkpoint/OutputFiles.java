package dev.weft.memory.checkpoint;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.weft.memory.file.AtomicFile;
import dev.weft.memory.file.Destination;
import dev.weft.memory.file.FileErrors;
import dev.weft.memory.file.SafetensorsHeader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Where a job's files go, and the steps that keep every moment safe to be killed in.
 *
 * <p>Tasks write only {@link Drafts}. Only the commit touches what a user sees, and it needs no more room on the disk
 * than the manifest and the side files take.
 */
final class OutputFiles {
    /** A draft, and the file that it becomes. */
    private record Rename(Path draft, Path file) {}

    private final Path path;
    private final boolean isSet;
    private final Manifest manifest;
    private final List<SideFile> sideFiles;
    private final Path folder;
    private final Drafts drafts;

    /** The output at {@code path}: the folder of a set, or else one file. */
    OutputFiles(Path path, boolean isSet, Path drafts, Manifest manifest, List<SideFile> sideFiles) {
        this.path = path;
        this.isSet = isSet;
        this.manifest = manifest;
        this.sideFiles = sideFiles;
        this.folder = isSet ? path : path.resolveSibling(".");
        this.drafts = new Drafts(drafts, manifest.id());
    }

    static boolean hasPartOfASet(Path folder) throws IOException {
        return Folders.names(folder).stream()
                .anyMatch(name -> name.equals(Drafts.FOLDER_NAME) || Manifest.isShardName(name));
    }

    Path path() {
        return path;
    }

    boolean isSet() {
        return isSet;
    }

    Path draftsFolder() {
        return drafts.folder();
    }

    List<SideFile> sideFiles() {
        return sideFiles;
    }

    Path file(int rank) {
        return isSet ? folder.resolve(manifest.files().get(rank)) : path;
    }

    Path file(SideFile side) {
        return folder.resolve(side.name());
    }

    /** A checksum that is not given is 0. The header's length does not depend on them. */
    SafetensorsHeader header(int rank, Map<String, Integer> checksums) {
        return isSet ? manifest.shardHeader(rank, checksums) : manifest.mergedHeader();
    }

    private Path manifestFile() {
        return folder.resolve(Manifest.FILE_NAME);
    }

    boolean holdsAnotherSet() throws IOException {
        if (Files.exists(manifestFile(), NOFOLLOW_LINKS)) {
            return !hasOwnManifest();
        }
        // A commit that was killed leaves some of this job's files.
        return !strayShards().isEmpty()
                || ranks().anyMatch(rank -> Files.exists(file(rank), NOFOLLOW_LINKS) && !isWhole(file(rank), rank));
    }

    /** All that a commit would write, given the ranks that are pending. */
    List<Path> filesToWrite(List<Integer> ranks) throws IOException {
        List<Path> files = new ArrayList<>(ranks.stream().map(this::file).toList());
        pendingSideFiles().forEach(side -> files.add(file(side)));
        if (needsManifest()) {
            files.add(manifestFile());
        }
        return files;
    }

    private boolean hasOwnManifest() throws IOException {
        return Digest.isIn(new ByteArrayInputStream(ManifestJson.encode(manifest)), manifestFile());
    }

    private boolean needsManifest() throws IOException {
        return isSet && !hasOwnManifest();
    }

    private List<String> strayShards() throws IOException {
        Set<String> own = new HashSet<>(manifest.files());
        return Folders.names(folder).stream()
                .filter(name -> Manifest.isShardName(name) && !own.contains(name))
                .toList();
    }

    /** Those that the output lacks. They would be litter beside a merged file that shares its folder with others. */
    List<SideFile> pendingSideFiles() throws IOException {
        Set<String> own = sideFiles.stream().map(SideFile::name).collect(Collectors.toCollection(HashSet::new));
        own.add(String.valueOf(path.getFileName()));
        if (sideFiles.isEmpty()
                || !(isSet
                        || Folders.names(folder).stream()
                                .allMatch(name -> name.startsWith(".") || own.contains(name)))) {
            return List.of();
        }
        List<SideFile> pending = new ArrayList<>();
        for (SideFile side : sideFiles) {
            if (!side.isCopiedAt(file(side))) {
                pending.add(side);
            }
        }
        return pending;
    }

    /** The ranks that have neither a draft nor a sound file. */
    List<Integer> pending() throws IOException {
        Set<Path> listed = drafts.list();
        List<Integer> pending = ranks().filter(rank -> !hasDraft(rank, listed) && !isPublished(rank))
                .boxed()
                .toList();
        requireNoInterrupt();
        return pending;
    }

    private boolean hasDraft(int rank, Set<Path> listed) {
        return listed.contains(drafts.of(rank)) && isWhole(drafts.of(rank), rank);
    }

    /** Asks in the order in which a commit moves the file. A stale answer only makes a task write its file again. */
    boolean isFinished(int rank) {
        return isWhole(drafts.of(rank), rank) || isPublished(rank);
    }

    /** A shard's header holds the job's id. A merged file's does not, so nothing proves where it came from. */
    private boolean isPublished(int rank) {
        return isSet && isWhole(file(rank), rank) && ShardCheck.matchesItsChecksums(file(rank));
    }

    /** Whether a file has this rank's header, and the size that it gives. What cannot be read proves nothing. */
    private boolean isWhole(Path file, int rank) {
        try {
            SafetensorsHeader found = Shard.headerOf(file);
            SafetensorsHeader wanted = header(rank, isSet ? ShardMetadata.checksumsIn(found) : Map.of());
            return found.entries().equals(wanted.entries()) && found.metadata().equals(wanted.metadata());
        } catch (IOException _) {
            return false;
        }
    }

    /**
     * Makes the folders, and clears the drafts of other jobs, of killed tasks, and those that have been damaged.
     *
     * @param shared whether tasks may run as other users
     */
    void prepare(boolean shared) throws IOException {
        try {
            if (Files.isSymbolicLink(drafts.folder())) {
                throw new IOException(drafts.folder() + " is a link, and not a folder");
            }
            Folders.create(drafts.folder(), shared);
            Set<Path> listed = drafts.list();
            Set<Path> kept = ranks().filter(rank ->
                            hasDraft(rank, listed) && (!isSet || ShardCheck.matchesItsChecksums(drafts.of(rank))))
                    .mapToObj(drafts::of)
                    .collect(Collectors.toSet());
            if (!Thread.currentThread().isInterrupted()) {
                drafts.deleteExcept(kept);
            }
        } catch (IOException e) {
            throw FileErrors.of("write", path, e);
        }
    }

    /** An interrupted thread can read nothing, so to it every file looks unfinished. */
    private void requireNoInterrupt() throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            throw FileErrors.of("write", path, new IOException("the thread was interrupted"));
        }
    }

    void write(int rank, AtomicFile.Content content) throws IOException {
        Drafts.write(drafts.of(rank), file(rank), modelFor(file(rank)), content);
    }

    /** A file takes its mode from the one that it replaces. A set with other names takes it from the older manifest. */
    private Path modelFor(Path file) {
        return isSet && !Files.exists(file) ? manifestFile() : file;
    }

    /** Moves the finished files into place. */
    void commit(boolean replacing) throws IOException {
        List<Rename> renames = draftSideFiles();
        Set<Path> listed = drafts.list();
        ranks().filter(rank -> hasDraft(rank, listed))
                .forEach(rank -> renames.add(new Rename(drafts.of(rank), file(rank))));
        requireNoInterrupt();
        Optional<Rename> last = needsManifest() ? Optional.of(draftManifest()) : Optional.empty();
        try {
            if (last.isPresent()) {
                // From here to the last move, no manifest vouches for the mix of old and new files.
                Files.deleteIfExists(Destination.of(manifestFile()).file());
                Folders.flush(folder);
            }
            for (Rename rename : renames) {
                move(rename);
            }
            for (String name : isSet && replacing ? strayShards() : List.<String>of()) {
                Files.delete(folder.resolve(name));
            }
            if (last.isPresent()) {
                Folders.flush(folder);
                move(last.get());
            }
            drafts.deleteExcept(Set.of());
            Folders.removeIfEmpty(drafts.folder());
            Folders.flush(folder);
        } catch (IOException e) {
            throw FileErrors.of("write", path, e);
        }
    }

    private List<Rename> draftSideFiles() throws IOException {
        List<Rename> renames = new ArrayList<>();
        for (SideFile side : pendingSideFiles()) {
            Rename rename = new Rename(drafts.named("side-" + renames.size()), file(side));
            Path like = side.isPrivate() && !Files.exists(rename.file) ? side.source() : modelFor(rename.file);
            Drafts.write(rename.draft, rename.file, like, out -> {
                try (InputStream in = side.open()) {
                    in.transferTo(Channels.newOutputStream(out));
                }
            });
            renames.add(rename);
        }
        return renames;
    }

    private Rename draftManifest() throws IOException {
        Rename rename = new Rename(drafts.named("manifest"), manifestFile());
        byte[] text = ManifestJson.encode(manifest);
        Drafts.write(
                rename.draft,
                rename.file,
                rename.file,
                out -> Channels.newOutputStream(out).write(text));
        return rename;
    }

    private static void move(Rename rename) throws IOException {
        try {
            AtomicFile.rename(rename.draft, Destination.of(rename.file).file());
        } catch (AtomicMoveNotSupportedException _) {
            // A link leads to another disk.
            AtomicFile.write(rename.file, out -> Files.copy(rename.draft, Channels.newOutputStream(out)));
        }
    }

    void discard() throws IOException {
        try {
            drafts.discard();
        } catch (IOException e) {
            throw FileErrors.of("write", path, e);
        }
    }

    IntStream ranks() {
        return IntStream.range(0, manifest.mesh().size());
    }
}
