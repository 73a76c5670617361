package dev.weft.memory.checkpoint;

import dev.weft.memory.FileStamp;
import dev.weft.memory.file.Checkpoint;
import dev.weft.memory.file.FileErrors;
import dev.weft.memory.file.SafetensorsEntry;
import dev.weft.memory.file.SafetensorsFile;
import dev.weft.memory.file.SafetensorsHeader;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.TreeMap;

/**
 * What a job reads: a set, the files of PyTorch's ranks, or a checkpoint of whole tensors.
 *
 * @param stamps of every file that is read
 * @param tensors in the order of their names
 */
record Input(Map<Path, FileStamp> stamps, Map<String, StoredTensor> tensors, Map<String, String> metadata) {
    static Input open(Path path) throws IOException {
        if (ShardSet.isAt(path)) {
            return ShardSet.open(path).asInput();
        }
        if (DistributedCheckpoint.isAt(path)) {
            return DistributedCheckpoint.open(path).asInput();
        }
        try (Arena arena = Arena.ofConfined()) {
            return of(Checkpoint.map(path, arena));
        } catch (IllegalArgumentException e) {
            throw FileErrors.of("read", path, new IOException(e.getMessage(), e));
        }
    }

    private static Input of(Checkpoint checkpoint) throws IOException {
        Map<Path, FileStamp> stamps = new LinkedHashMap<>();
        Map<String, StoredTensor> tensors = new TreeMap<>();
        for (String name : checkpoint.files().keySet()) {
            SafetensorsFile file = checkpoint.fileOf(name);
            if (!stamps.containsKey(file.path())) {
                stamps.put(file.path(), FileStamp.of(file.path()));
                requireWholeAndCurrent(file);
            }
            SafetensorsEntry entry = file.entry(name);
            Weight weight = Weight.unsplit(Weight.entry(name, entry.type(), entry.shape()));
            Shard shard = new Shard(
                    file.path(), file.header().position(name), weight.dtype(), weight.shape(), OptionalInt.empty());
            tensors.put(name, new MeshTensor(weight, _ -> shard));
        }
        stamps.putIfAbsent(checkpoint.path(), FileStamp.of(checkpoint.path()));
        return new Input(stamps, tensors, ShardMetadata.without(checkpoint.metadata()));
    }

    private static void requireWholeAndCurrent(SafetensorsFile file) throws IOException {
        try {
            // The header was read before the stamp was taken, so that would not show a change between the two.
            SafetensorsHeader now = Shard.headerOf(file.path());
            if (now.fileSize() != file.header().fileSize()
                    || !List.copyOf(now.entries().values())
                            .equals(List.copyOf(file.header().entries().values()))) {
                throw new IOException("the file changed while it was opened");
            }
            if (file.header().metadata().containsKey(ShardMetadata.SET)) {
                throw new IOException("it is one shard of a set; name the set's folder");
            }
            if (DistributedCheckpoint.isPart(file.path(), file.header())) {
                throw new IOException("it holds only the chunks of one of PyTorch's ranks; name the folder of all");
            }
        } catch (IOException e) {
            throw FileErrors.of("read", file.path(), e);
        }
    }

    void requireUnchanged() throws IOException {
        for (FileStamp stamp : stamps.values()) {
            stamp.requireUnchanged();
        }
    }

    boolean hasChanged() {
        try {
            requireUnchanged();
            return false;
        } catch (IOException _) {
            return true;
        }
    }

    List<SafetensorsEntry> entries() {
        return tensors.values().stream().map(tensor -> tensor.weight().whole()).toList();
    }

    StoredTensor tensor(String name) {
        return Objects.requireNonNull(tensors.get(name));
    }
}
