package dev.weft.memory.checkpoint;

import dev.weft.memory.FileStamp;
import dev.weft.memory.file.Checkpoint;
import dev.weft.memory.file.FileErrors;
import dev.weft.memory.file.Names;
import dev.weft.memory.file.SafetensorsEntry;
import dev.weft.memory.file.SafetensorsFile;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * What a job reads: a set, or a checkpoint as a set of one rank.
 *
 * @param stamps of every file that is read
 */
record Input(Map<Path, FileStamp> stamps, Map<String, Weight> weights, Map<String, String> metadata, Locator locator) {
    @FunctionalInterface
    interface Locator {
        Shard shardAt(Weight weight, int rank);
    }

    static Input open(Path path) throws IOException {
        if (ShardSet.isAt(path)) {
            return ShardSet.open(path).asInput();
        }
        try (Arena arena = Arena.ofConfined()) {
            return of(Checkpoint.map(path, arena));
        } catch (IllegalArgumentException e) {
            throw FileErrors.of("read", path, new IOException(e.getMessage(), e));
        }
    }

    private static Input of(Checkpoint checkpoint) throws IOException {
        Path path = checkpoint.path();
        if (checkpoint.metadata().containsKey(Manifest.SET_KEY)) {
            throw new IllegalArgumentException("it is one shard of a set; name the set's folder");
        }
        Set<Path> files = new LinkedHashSet<>(List.of(path));
        Map<String, Weight> weights = new TreeMap<>();
        Map<String, Shard> shards = new HashMap<>();
        for (String name : checkpoint.files().keySet()) {
            SafetensorsFile file = checkpoint.fileOf(name);
            SafetensorsEntry entry = file.entry(name);
            Weight weight = Weight.unsplit(Weight.entry(name, entry.type(), entry.shape()));
            files.add(file.path());
            weights.put(name, weight);
            shards.put(name, new Shard(file.path(), file.header().position(name), weight.dtype(), weight.shape()));
        }
        Map<Path, FileStamp> stamps = new LinkedHashMap<>();
        for (Path file : files) {
            stamps.put(file, FileStamp.of(file));
        }
        return new Input(
                stamps, weights, checkpoint.metadata(), (weight, _) -> Names.find(path, shards, weight.name()));
    }

    void requireUnchanged() throws IOException {
        for (FileStamp stamp : stamps.values()) {
            stamp.requireUnchanged();
        }
    }

    List<SafetensorsEntry> tensors() {
        return weights.values().stream().map(Weight::whole).toList();
    }

    Weight weight(String name) {
        return Objects.requireNonNull(weights.get(name));
    }
}
