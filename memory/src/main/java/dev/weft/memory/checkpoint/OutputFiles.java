package dev.weft.memory.checkpoint;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.weft.memory.DType;
import dev.weft.memory.file.AtomicFile;
import dev.weft.memory.file.Destination;
import dev.weft.memory.file.FileErrors;
import dev.weft.memory.file.SafetensorsHeader;
import dev.weft.views.Shape;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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

    Path file(int rank) {
        return isSet ? folder.resolve(manifest.files().get(rank)) : path;
    }

    /** A checksum that is not given is 0. The header's length does not depend on them. */
    SafetensorsHeader header(int rank, Map<String, Integer> checksums) {
        return isSet ? manifest.shardHeader(rank, checksums) : manifest.mergedHeader();
    }

    private Path manifestFile() {
        return folder.resolve(Manifest.FILE_NAME);
    }

    /** Refuses a place where the job would harm its input or, unless it may replace it, an earlier output. */
    void requireFree(Collection<Path> inputs, boolean replacing) throws IOException {
        for (Path above = isSet ? path : path.getParent(); above != null; above = above.getParent()) {
            // Where absent/.. leads is known only once absent has been made.
            if ((Files.exists(above, NOFOLLOW_LINKS) || above.endsWith("..")) && !Files.isDirectory(above)) {
                throw refusal(path, above + " is not a folder");
            }
        }
        if (!isSet && Files.exists(path) && !Files.isRegularFile(path)) {
            throw refusal(path, "it is not a regular file");
        }
        for (Path input : inputs) {
            if (isAtRisk(input.toAbsolutePath()) || isAtRisk(input.toRealPath())) {
                throw refusal(
                        path, (isSet ? "it holds the input " : "it is the input ") + input + "; choose another place");
            }
        }
        if (!replacing && (isSet ? holdsAnotherSet() : Files.exists(path, NOFOLLOW_LINKS))) {
            throw taken(path, isSet ? "it holds the files of another job" : "it exists");
        }
        for (SideFile side : replacing ? List.<SideFile>of() : pendingSideFiles()) {
            if (Files.exists(folder.resolve(side.name()), NOFOLLOW_LINKS)) {
                throw taken(folder.resolve(side.name()), "it differs from the model's");
            }
        }
    }

    private boolean isAtRisk(Path input) throws IOException {
        Path parent = input.resolveSibling(".");
        return isSame(isSet ? parent : input, path) || isSame(parent, drafts.folder());
    }

    private static boolean isSame(Path existing, Path other) throws IOException {
        return Files.exists(other) && Files.isSameFile(existing, other);
    }

    private boolean holdsAnotherSet() throws IOException {
        if (Files.exists(manifestFile(), NOFOLLOW_LINKS)) {
            return !hasOwnManifest();
        }
        // A commit that was killed leaves some of this job's files.
        return !strayShards().isEmpty()
                || ranks().anyMatch(rank -> Files.exists(file(rank), NOFOLLOW_LINKS) && !isWhole(file(rank), rank));
    }

    /** Refuses to replace a read-only file, and to follow a link to the input or to another file of the output. */
    void requireReplaceable(List<Integer> ranks, Collection<Path> inputs) throws IOException {
        List<Path> files = new ArrayList<>(ranks.stream().map(this::file).toList());
        pendingSideFiles().forEach(side -> files.add(folder.resolve(side.name())));
        if (needsManifest()) {
            files.add(manifestFile());
        }
        Set<Path> taken = new HashSet<>();
        for (Path kept : Stream.of(inputs.stream(), sideFiles.stream().map(SideFile::source), regularShards())
                .flatMap(Function.identity())
                .toList()) {
            taken.add(kept.toRealPath());
        }
        for (Path file : files) {
            Path target = destination(file).toAbsolutePath().normalize();
            if (Files.isSymbolicLink(file) && !taken.add(target)) {
                throw refusal(file, "it is a link to " + target + ", which is the input or another file of the output");
            }
        }
    }

    private Stream<Path> regularShards() {
        return ranks().mapToObj(this::file).filter(file -> Files.isRegularFile(file, NOFOLLOW_LINKS));
    }

    private static Path destination(Path file) throws IOException {
        try {
            return Destination.of(file).file();
        } catch (IOException e) {
            throw FileErrors.of("write", file, e);
        }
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
            if (!side.isCopiedAt(folder.resolve(side.name()))) {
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
        return isSet && isWhole(file(rank), rank) && matchesItsChecksums(file(rank));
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

    private static boolean matchesItsChecksums(Path file) {
        try (ShardReader reader = new ShardReader()) {
            SafetensorsHeader header = Shard.headerOf(file);
            for (Map.Entry<String, Integer> each :
                    ShardMetadata.checksumsIn(header).entrySet()) {
                Shape bytes = Shape.of(Objects.requireNonNull(header.entries().get(each.getKey()))
                        .byteSize());
                Shard shard = new Shard(file, header.position(each.getKey()), DType.UINT8, bytes, OptionalInt.empty());
                if (reader.checksum(shard) != each.getValue()) {
                    return false;
                }
            }
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    /** The folders that {@link #prepare} would make, outermost first. */
    List<Path> missingFolders() {
        return Folders.missing(drafts.folder());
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
            Set<Path> kept = ranks().filter(
                            rank -> hasDraft(rank, listed) && (!isSet || matchesItsChecksums(drafts.of(rank))))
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
            throw refusal(path, "the thread was interrupted");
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
            Rename rename = new Rename(drafts.named("side-" + renames.size()), folder.resolve(side.name()));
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
            Files.move(rename.draft, Destination.of(rename.file).file(), StandardCopyOption.ATOMIC_MOVE);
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

    private static IOException refusal(Path file, String reason) {
        return FileErrors.of("write", file, new IOException(reason));
    }

    private static IOException taken(Path file, String reason) {
        return new FileAlreadyExistsException(
                file.toString(),
                null,
                "cannot write: " + reason + "; choose another place, or ask to replace it (--replace)");
    }
}
