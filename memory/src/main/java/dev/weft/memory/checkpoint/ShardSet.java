package dev.weft.memory.checkpoint;

import dev.weft.memory.FileStamp;
import dev.weft.memory.Safetensors;
import dev.weft.memory.TensorInfo;
import dev.weft.memory.file.FileErrors;
import dev.weft.memory.file.Names;
import dev.weft.memory.file.SafetensorsEntry;
import dev.weft.memory.file.SafetensorsHeader;
import dev.weft.memory.machine.Quotes;
import dev.weft.views.mesh.DeviceMesh;
import dev.weft.views.mesh.Sharding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.SequencedMap;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * A folder with one safetensors file for each rank of a mesh, and the manifest {@code weft-shards.json}. Every file
 * holds its rank's shard of every tensor, under the tensor's own name, so {@link Safetensors#map} opens it.
 *
 * <p>A set is immutable, and keeps no file open.
 */
public final class ShardSet {
    private final Path manifestFile;
    private final Manifest manifest;
    private final SequencedMap<String, Weight> weights = new LinkedHashMap<>();
    /** For each tensor, where it starts in each rank's file. The headers themselves would fill a small heap. */
    private final Map<String, long[]> positions = new HashMap<>();
    /** In the same way its checksums, if the set has any. */
    private final Map<String, int[]> checksums = new HashMap<>();
    /** Taken before each file is read, so that a job notices if the set is replaced while it is being opened. */
    private final Map<Path, FileStamp> stamps = new LinkedHashMap<>();

    private ShardSet(Path manifestFile) throws IOException {
        this.manifestFile = manifestFile;
        stamps.put(manifestFile, FileStamp.of(manifestFile));
        this.manifest = ManifestJson.read(manifestFile);
        manifest.weights().forEach(weight -> weights.put(weight.name(), weight));
        String digest = manifest.hasChecksums() ? manifest.digest() : null;
        for (int rank = 0; rank < manifest.mesh().size(); rank++) {
            try {
                readShard(rank, digest);
            } catch (IOException e) {
                throw FileErrors.of("read the shard of rank " + rank, fileOf(rank), e);
            }
        }
    }

    /**
     * Reads a set's manifest, and checks the header of every shard against it. It reads no tensor, as
     * {@link #verify} does.
     *
     * @param path the folder, or the manifest in it
     * @throws IOException if the manifest is missing, is damaged or edited, has a later version or names a file
     *     outside its folder; or if a shard is missing, is truncated, belongs to another rank or set, or holds other
     *     tensors. The message names the file.
     */
    public static ShardSet open(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            return new ShardSet(path);
        }
        if (!Files.exists(path.resolve(Manifest.FILE_NAME)) && OutputFiles.hasPartOfASet(path)) {
            throw FileErrors.of(
                    "read",
                    path,
                    new IOException("the set is incomplete: it has no " + Manifest.FILE_NAME
                            + "; run the job that writes it again"));
        }
        return new ShardSet(path.resolve(Manifest.FILE_NAME));
    }

    /**
     * Returns whether a path means a set, complete or not, and no other kind of checkpoint. That is a path with the name
     * of a manifest, or a folder that holds a manifest, a file named as a shard, or the drafts of a job. No file is read.
     *
     * @throws IOException if the path is a folder that cannot be listed
     */
    public static boolean isAt(Path path) throws IOException {
        return Files.isDirectory(path)
                ? Files.exists(path.resolve(Manifest.FILE_NAME)) || OutputFiles.hasPartOfASet(path)
                : path.endsWith(Manifest.FILE_NAME);
    }

    /**
     * Returns a file's metadata without the keys that describe the file as one shard, of a set or of a {@link
     * DistributedCheckpoint}. They would be untrue of any file that is written from it. The map cannot be changed.
     */
    public static Map<String, String> withoutShardKeys(Map<String, String> metadata) {
        return ShardMetadata.without(metadata);
    }

    private void readShard(int rank, @Nullable String digest) throws IOException {
        Path file = FileErrors.requireRegular(fileOf(rank));
        stamps.put(file, FileStamp.of(file));
        SafetensorsHeader header = Shard.headerOf(file);
        requireMember(header.metadata(), rank);
        locateTensors(header, rank);
        if (!Objects.equals(digest, header.metadata().get(ShardMetadata.MANIFEST))) {
            throw new IOException("the manifest has been changed since the file was written");
        }
        if (manifest.hasChecksums()) {
            ShardMetadata.checksumsIn(header).forEach((name, checksum) -> {
                int[] known = checksums.getOrDefault(name, new int[0]);
                int[] byRank = rank < known.length ? known : Arrays.copyOf(known, 2 * rank + 1);
                byRank[rank] = checksum;
                checksums.put(name, byRank);
            });
        }
    }

    private void requireMember(Map<String, String> metadata, int rank) throws IOException {
        String set = metadata.get(ShardMetadata.SET);
        if (!manifest.id().equals(set)) {
            throw new IOException("the file belongs to " + (set == null ? "no set" : "the set " + Quotes.quote(set))
                    + ", and the manifest is that of " + Quotes.quote(manifest.id()));
        }
        String held = metadata.getOrDefault(ShardMetadata.RANK, "");
        if (!held.equals(Integer.toString(rank))) {
            throw new IOException("the file is that of rank " + Quotes.quote(held));
        }
    }

    private void locateTensors(SafetensorsHeader header, int rank) throws IOException {
        for (String name : header.entries().keySet()) {
            if (!weights.containsKey(name)) {
                throw new IOException("the file holds tensor " + Quotes.quote(name) + ", which the manifest lacks");
            }
        }
        for (Weight weight : manifest.weights()) {
            SafetensorsEntry found = header.entries().get(weight.name());
            SafetensorsEntry wanted = weight.entryAt(rank);
            if (!wanted.equals(found)) {
                throw new IOException("tensor " + Quotes.quote(weight.name()) + " is "
                        + (found == null ? "missing" : found.info()) + ", and the manifest says " + wanted.info());
            }
            // The array grows with the files that were read, since the manifest may only claim its ranks.
            long[] known = positions.getOrDefault(weight.name(), new long[0]);
            long[] byRank = rank < known.length ? known : Arrays.copyOf(known, 2 * rank + 1);
            byRank[rank] = header.position(weight.name());
            positions.put(weight.name(), byRank);
        }
    }

    /** Returns the mesh. Its ranks count from 0, in row-major order. */
    public DeviceMesh mesh() {
        return manifest.mesh();
    }

    /** Returns the tensors' names, sorted. The set cannot be changed. */
    public SequencedSet<String> names() {
        return Collections.unmodifiableSequencedSet(weights.sequencedKeySet());
    }

    /**
     * Returns the type and the shape of a whole tensor.
     *
     * @throws NoSuchElementException if no tensor has the name
     */
    public TensorInfo info(String name) {
        return Names.find(manifestFile, weights, name).whole().info();
    }

    /**
     * Returns how a tensor is spread over the mesh.
     *
     * @throws NoSuchElementException if no tensor has the name
     */
    public Sharding sharding(String name) {
        return Names.find(manifestFile, weights, name).sharding();
    }

    /** Returns the metadata of the checkpoint that was split. The map cannot be changed. */
    public Map<String, String> metadata() {
        return ShardMetadata.without(manifest.metadata());
    }

    /**
     * Returns the path of a rank's file.
     *
     * @throws IllegalArgumentException if the rank is not in the mesh
     */
    public Path fileOf(int rank) {
        if (!mesh().contains(rank)) {
            throw new IllegalArgumentException(manifestFile + ": rank " + rank + " is not in the mesh " + mesh());
        }
        return manifestFile.resolveSibling(manifest.files().get(rank));
    }

    /** Returns whether the files have checksums. Those that Weft 0.1.0 wrote have none. */
    public boolean hasChecksums() {
        return manifest.hasChecksums();
    }

    /**
     * Reads every shard, and checks it against its checksum and its replicas, as a job that reads the set does.
     *
     * @throws BadTensorException if a tensor is damaged or its replicas differ
     * @throws IOException if a file cannot be read, or states wrong offsets for PyTorch
     */
    public void verify() throws IOException {
        Collection<StoredTensor> tensors = asInput().tensors().values();
        try (ShardReader reader = new ShardReader()) {
            for (int rank = 0; rank < mesh().size(); rank++) {
                requireTrueOffsets(rank);
                for (StoredTensor tensor : tensors) {
                    ShardCheck.run(reader, tensor, rank, mesh().size());
                }
            }
        }
    }

    private void requireTrueOffsets(int rank) throws IOException {
        try {
            String stated = Shard.headerOf(fileOf(rank)).metadata().get(ShardMetadata.OFFSETS);
            if (hasChecksums()
                    && !ShardMetadata.encodeOffsets(manifest.weights(), rank).equals(stated)) {
                throw new IOException("its " + ShardMetadata.OFFSETS + " does not match the manifest");
            }
        } catch (IOException e) {
            throw FileErrors.of("read the shard of rank " + rank, fileOf(rank), e);
        }
    }

    Input asInput() {
        Map<String, StoredTensor> tensors = new LinkedHashMap<>();
        weights.forEach((name, weight) -> tensors.put(name, new MeshTensor(weight, rank -> shard(weight, rank))));
        return new Input(stamps, tensors, metadata());
    }

    private Shard shard(Weight weight, int rank) {
        int[] stated = checksums.get(weight.name());
        return new Shard(
                fileOf(rank),
                Names.find(manifestFile, positions, weight.name())[rank],
                weight.dtype(),
                weight.shapeAt(rank),
                stated == null ? OptionalInt.empty() : OptionalInt.of(stated[rank]));
    }

    /** Returns the path of the manifest, the number of tensors and the mesh. */
    @Override
    public String toString() {
        return manifestFile + ": " + weights.size() + " tensors over " + mesh();
    }
}
