package dev.weft.memory.checkpoint;

import dev.weft.memory.FileStamp;
import dev.weft.memory.TensorInfo;
import dev.weft.memory.checkpoint.ChunkedTensor.Chunk;
import dev.weft.memory.file.Checkpoint;
import dev.weft.memory.file.FileErrors;
import dev.weft.memory.file.Names;
import dev.weft.memory.file.SafetensorsEntry;
import dev.weft.memory.file.SafetensorsHeader;
import dev.weft.memory.machine.Quotes;
import dev.weft.views.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.TreeMap;

/**
 * A folder in which each rank of a PyTorch job has saved its chunks through {@code HuggingFaceStorageWriter}. The
 * offsets in the files' {@code DCP_SHARDING_INFO} make them one checkpoint, which a {@link Reshard} job takes as its input.
 *
 * <p>It is immutable, and keeps no file open.
 */
public final class DistributedCheckpoint {
    private final Path folder;
    private final Map<Path, FileStamp> stamps = new LinkedHashMap<>();
    private final NavigableMap<String, StoredTensor> tensors = new TreeMap<>();
    private final Map<String, String> metadata = new LinkedHashMap<>();

    private DistributedCheckpoint(Path folder) {
        this.folder = folder;
    }

    /**
     * Returns whether a path is a folder with such files and without an index. They are known by their names, such as
     * {@code shard-00001-model-00001-of-00001.safetensors}, or else by an offset that is not 0.
     *
     * @throws IOException if the path is a folder that cannot be listed
     */
    public static boolean isAt(Path path) throws IOException {
        return !filesIn(path).isEmpty();
    }

    /**
     * Reads the headers of the files in a folder.
     *
     * @throws IOException if the folder has no such files or those of only one rank, a file is damaged, or the chunks of
     *     a tensor differ in type, overlap or leave a gap
     */
    public static DistributedCheckpoint open(Path folder) throws IOException {
        List<Path> files = filesIn(folder);
        DistributedCheckpoint checkpoint = new DistributedCheckpoint(folder);
        Map<String, List<Chunk>> chunks = new HashMap<>();
        for (Path file : files) {
            checkpoint.readChunks(file, chunks);
        }
        try {
            requireSeveralRanks(files);
            chunks.forEach((name, found) -> checkpoint.tensors.put(name, ChunkedTensor.of(found)));
            checkpoint.requireWholeEmbedding();
        } catch (IllegalArgumentException e) {
            throw FileErrors.of("read", folder, new IOException(e.getMessage(), e));
        }
        return checkpoint;
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        if (!Files.isDirectory(folder) || !Checkpoint.indexesIn(folder).isEmpty()) {
            return List.of();
        }
        List<Path> all = Checkpoint.filesIn(folder);
        List<Path> named =
                all.stream().filter(file -> Checkpoint.rankOf(file).isPresent()).toList();
        if (!named.isEmpty()) {
            return named;
        }
        List<Path> marked = new ArrayList<>();
        boolean split = false;
        for (Path file : all) {
            try {
                SafetensorsHeader header = Shard.headerOf(file);
                if (header.metadata().containsKey(ShardMetadata.OFFSETS)
                        && !header.metadata().containsKey(ShardMetadata.SET)) {
                    marked.add(file);
                    split |= hasOffset(header);
                }
            } catch (IOException _) {
                // Whoever opens the folder as another kind of checkpoint names the fault.
            }
        }
        return split ? marked : List.of();
    }

    private static boolean hasOffset(SafetensorsHeader header) throws IOException {
        return ShardMetadata.offsetsIn(header).values().stream()
                .flatMapToLong(Arrays::stream)
                .anyMatch(offset -> offset != 0);
    }

    /** Whether a file is one rank's. That of the first rank looks whole, apart from its name and its neighbours. */
    static boolean isPart(Path file, SafetensorsHeader header) throws IOException {
        return header.metadata().containsKey(ShardMetadata.OFFSETS)
                && (Checkpoint.rankOf(file).isPresent()
                        || hasOffset(header)
                        || filesIn(file.resolveSibling(".")).stream()
                                .anyMatch(part -> Objects.equals(part.getFileName(), file.getFileName())));
    }

    private void readChunks(Path file, Map<String, List<Chunk>> chunks) throws IOException {
        stamps.put(file, FileStamp.of(file));
        try {
            SafetensorsHeader header = Shard.headerOf(file);
            Map<String, long[]> offsets = ShardMetadata.offsetsIn(header);
            for (SafetensorsEntry entry : header.entries().values()) {
                long[] origin = offsets.get(entry.name());
                if (origin == null) {
                    throw new IOException(
                            ShardMetadata.OFFSETS + " has no offsets for tensor " + Quotes.quote(entry.name()));
                }
                chunks.computeIfAbsent(entry.name(), _ -> new ArrayList<>())
                        .add(new Chunk(file, header.position(entry.name()), entry, origin));
            }
            header.metadata().forEach(metadata::putIfAbsent);
        } catch (IOException e) {
            throw FileErrors.of("read", file, e);
        }
    }

    private static void requireSeveralRanks(List<Path> files) {
        long ranks = files.stream()
                .map(file -> Checkpoint.rankOf(file).orElse(file.toString()))
                .distinct()
                .count();
        if (ranks < 2) {
            throw new IllegalArgumentException(
                    ranks == 0
                            ? "the folder has no files of PyTorch's ranks"
                            : "the folder has the files of only one of PyTorch's ranks; add those of the others, or"
                                    + " rename the file to model.safetensors if one process wrote the whole model");
        }
    }

    /** The files state neither the number of ranks nor a whole shape, so only config.json can tell that the last is lost. */
    private void requireWholeEmbedding() {
        StoredTensor embedding = tensors.get("model.embed_tokens.weight");
        if (embedding == null || embedding.weight().shape().rank() != 2) {
            return;
        }
        ModelConfig config = ModelConfig.in(folder);
        Shape shape = embedding.weight().shape();
        if (shape.extent(0) < config.number("vocab_size").orElse(0)
                || shape.extent(1) < config.number("hidden_size").orElse(0)) {
            throw new IllegalArgumentException("the chunks of the embedding make only " + shape
                    + ", which is less than config.json says; the last rank's file may be missing");
        }
    }

    /** Returns the tensors' names, sorted. The set cannot be changed. */
    public SequencedSet<String> names() {
        return Collections.unmodifiableSequencedSet(tensors.navigableKeySet());
    }

    /**
     * Returns the type and the shape of a whole tensor.
     *
     * @throws NoSuchElementException if no tensor has the name
     */
    public TensorInfo info(String name) {
        return Names.find(folder, tensors, name).weight().whole().info();
    }

    /** Returns the files' metadata, without what describes one rank's file. The map cannot be changed. */
    public Map<String, String> metadata() {
        return ShardMetadata.without(metadata);
    }

    Input asInput() {
        return new Input(stamps, tensors, metadata());
    }

    /** Returns the folder, and the numbers of tensors and of files. */
    @Override
    public String toString() {
        return folder + ": " + tensors.size() + " tensors in " + stamps.size() + " files";
    }
}
