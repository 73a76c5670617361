package dev.weft.memory.checkpoint;

import dev.weft.memory.file.SafetensorsEntry;
import dev.weft.memory.file.SafetensorsHeader;
import dev.weft.views.mesh.DeviceMesh;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What makes some safetensors files a set.
 *
 * @param id what each of the files repeats in its metadata, beside its rank
 * @param files the name of each rank's file
 */
record Manifest(
        int version,
        String id,
        DeviceMesh mesh,
        List<String> files,
        Map<String, String> metadata,
        List<Weight> weights) {
    static final String FILE_NAME = "weft-shards.json";
    static final int MAX_RANKS = 1 << 16;

    private static final Pattern SHARD_NAME = Pattern.compile("rank-\\d{5}-of-\\d{5}\\.safetensors");

    static List<String> shardNames(int ranks) {
        return IntStream.range(0, ranks)
                .mapToObj(rank -> String.format(Locale.ROOT, "rank-%05d-of-%05d.safetensors", rank, ranks))
                .toList();
    }

    static boolean isShardName(String name) {
        return SHARD_NAME.matcher(name).matches();
    }

    static DeviceMesh requireSupported(DeviceMesh mesh) {
        if (mesh.size() > MAX_RANKS) {
            throw new IllegalArgumentException(
                    "a set of " + mesh.size() + " ranks is past the limit of " + MAX_RANKS + " files");
        }
        if (!mesh.equals(DeviceMesh.of(mesh.shape(), mesh.axisNames().toArray(String[]::new)))) {
            throw new IllegalArgumentException("the ranks of a set count from 0 in row-major order, unlike " + mesh);
        }
        return mesh;
    }

    Manifest withId(String changed) {
        return new Manifest(version, changed, mesh, files, metadata, weights);
    }

    Manifest withWeights(List<Weight> changed) {
        return new Manifest(version, id, mesh, files, metadata, changed);
    }

    boolean hasChecksums() {
        return version > 1;
    }

    /** What each file repeats, so that an edit shows. It leaves out the files' names, since a file states its rank. */
    String digest() {
        return Digest.of(ManifestJson.encode(new Manifest(version, id, mesh, List.of(), metadata, weights)));
    }

    SafetensorsHeader shardHeader(int rank, Map<String, Integer> checksums) {
        Map<String, String> all = new HashMap<>(metadata);
        all.put(ShardMetadata.SET, id);
        all.put(ShardMetadata.RANK, Integer.toString(rank));
        all.put(ShardMetadata.MANIFEST, digest());
        all.put(ShardMetadata.CHECKSUMS, ShardMetadata.encodeChecksums(weights, checksums));
        all.put(ShardMetadata.OFFSETS, ShardMetadata.encodeOffsets(weights, rank));
        return SafetensorsHeader.of(entriesAt(rank), all);
    }

    SafetensorsHeader mergedHeader() {
        return SafetensorsHeader.of(entriesAt(0), metadata);
    }

    private List<SafetensorsEntry> entriesAt(int rank) {
        return weights.stream().map(weight -> weight.entryAt(rank)).toList();
    }

    /** The size of a rank's tensors together. */
    long byteSizeAt(int rank) {
        return weights.stream()
                .mapToLong(weight -> weight.entryAt(rank).byteSize())
                .sum();
    }
}
