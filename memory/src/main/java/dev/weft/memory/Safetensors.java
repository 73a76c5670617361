package dev.weft.memory;

import dev.weft.memory.file.AtomicFile;
import dev.weft.memory.file.Checkpoint;
import dev.weft.memory.file.FileErrors;
import dev.weft.memory.file.PartsWriter;
import dev.weft.memory.file.Progress;
import dev.weft.memory.file.SafetensorsEntry;
import dev.weft.memory.file.SafetensorsHeader;
import dev.weft.memory.file.SplitCheckpoint;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;

/**
 * A safetensors checkpoint: one file, or several that a {@code model.safetensors.index.json} ties together.
 *
 * <p>Every {@link IOException} names the file and the cause, as those of {@link Npy} do.
 */
public final class Safetensors implements NamedTensors {
    private final Checkpoint checkpoint;

    private Safetensors(Checkpoint checkpoint) {
        this.checkpoint = checkpoint;
    }

    /**
     * Maps a checkpoint read-only until the arena closes. Only headers are read now. If another program truncates a
     * file while it is mapped, a later access throws {@link InternalError}.
     *
     * @param path a safetensors file; an index, if the name ends in {@code .json}; or a folder that has exactly one
     *     {@code *.safetensors.index.json}, or else exactly one {@code *.safetensors}. An index decides which part
     *     holds a tensor, and whatever else the parts hold is ignored.
     * @throws IOException if a file is no regular file on the default file system, is not in the format, has a header
     *     past 100 MB or a shape that is no {@link dev.weft.views.Shape}, or its tensors do not cover its data exactly
     *     once; if an index is past 100 MB or names no tensor; if a part is missing, has a name that leads out of the
     *     folder, or lacks a tensor that the index puts there; or if a folder does not have exactly one checkpoint, as
     *     when it has an index and also a {@code model.safetensors} that the index does not list
     * @throws IllegalStateException if the arena is closed
     * @throws WrongThreadException if the arena is confined to another thread
     */
    public static Safetensors map(Path path, Arena arena) throws IOException {
        return new Safetensors(Checkpoint.map(path, arena));
    }

    /** Returns all names, in the order of their data. The parts of an index come in the order of their names. */
    @Override
    public SequencedSet<String> names() {
        return checkpoint.files().sequencedKeySet();
    }

    /**
     * Returns a tensor's type and shape, also of a type that Weft lacks.
     *
     * @throws java.util.NoSuchElementException if no tensor has the name
     */
    @Override
    public TensorInfo info(String name) {
        return checkpoint.fileOf(name).entry(name).info();
    }

    /**
     * Returns a tensor as a row-major, little-endian view of the mapping. No element is read.
     *
     * @throws java.util.NoSuchElementException if no tensor has the name
     * @throws IOException if Weft lacks the element type
     */
    @Override
    public Tensor get(String name) throws IOException {
        return checkpoint.fileOf(name).tensor(name);
    }

    /**
     * Returns the file that holds a tensor: the one that was mapped, or a part of the index.
     *
     * @throws java.util.NoSuchElementException if no tensor has the name
     */
    public Path fileOf(String name) {
        return checkpoint.fileOf(name).path();
    }

    /** Returns the header's {@code __metadata__}. Of several parts, the first that has a key gives its value. */
    @Override
    public Map<String, String> metadata() {
        return checkpoint.metadata();
    }

    /** {@linkplain #write(Path, Map, Map, WriteOptions) Writes} tensors without metadata. */
    public static void write(Path path, Map<String, Tensor> tensors) throws IOException {
        write(path, tensors, Map.of());
    }

    /** {@linkplain #write(Path, Map, Map, WriteOptions) Writes} tensors in their own types. */
    public static void write(Path path, Map<String, Tensor> tensors, Map<String, String> metadata) throws IOException {
        write(path, tensors, metadata, WriteOptions.defaults());
    }

    /**
     * Writes any views to one file, whole or not at all, as {@link Npy#write(Path, Tensor, WriteOptions)} does, and with
     * its exceptions. They lie in the order of the format's own writer: wide types first, and then by name.
     *
     * @throws IllegalArgumentException if the options ask for column-major order, big-endian, compression, or a cast that
     *     {@link Tensor#castTo} refuses; a tensor is complex128 or is named {@code __metadata__}; a text holds half a
     *     surrogate pair; or the header would be past 100 MB
     */
    public static void write(Path path, Map<String, Tensor> tensors, Map<String, String> metadata, WriteOptions options)
            throws IOException {
        try {
            SafetensorsHeader header = SafetensorsHeader.of(entries(tensors, options), metadata);
            AtomicFile.write(path, content(header, tensors, options, options.progressOf(tensors.values())));
        } catch (IllegalArgumentException e) {
            throw FileErrors.refusedWrite(path, e);
        }
    }

    /**
     * Writes a new checkpoint in parts, each as {@link #write(Path, Map, Map, WriteOptions)} does, and then its index.
     * The parts of {@code model.safetensors.index.json} are {@code model-00001-of-00003.safetensors} and so on. They
     * are filled in the order of the map, and each gets the metadata. No file gets its name until all are written.
     *
     * @param partBytes the most bytes of data in a part. A larger tensor gets a part of its own.
     * @throws java.nio.file.FileAlreadyExistsException if the index exists: several files cannot be replaced at once
     * @throws IllegalArgumentException as {@code write} does, or if there is no tensor, {@code partBytes} is not
     *     positive, the name of the index does not end in {@code .safetensors.index.json}, or the index would be past
     *     100 MB
     */
    public static void writeParts(
            Path index, Map<String, Tensor> tensors, Map<String, String> metadata, long partBytes, WriteOptions options)
            throws IOException {
        try {
            Progress progress = options.progressOf(tensors.values());
            PartsWriter.write(
                    SplitCheckpoint.of(index, entries(tensors, options), metadata, partBytes),
                    header -> content(header, tensors, options, progress));
        } catch (IllegalArgumentException e) {
            throw FileErrors.refusedWrite(index, e);
        }
    }

    private static AtomicFile.Content content(
            SafetensorsHeader header, Map<String, Tensor> tensors, WriteOptions options, Progress progress) {
        return channel -> {
            Channels.newOutputStream(channel).write(header.encode());
            for (String name : header.entries().keySet()) {
                Tensor tensor = Objects.requireNonNull(tensors.get(name));
                options.onProgress(progress.next(tensor))
                        .writerOf(tensor)
                        .write(tensor, channel, header.position(name));
            }
            progress.endIfEmpty();
        };
    }

    private static List<SafetensorsEntry> entries(Map<String, Tensor> tensors, WriteOptions options) {
        refuseIf(options.columnMajor, "columnMajor", "row-major");
        refuseIf(options.order != ByteOrder.LITTLE_ENDIAN, "order(BIG_ENDIAN)", "little-endian");
        refuseIf(options.compressed, "compressed", "uncompressed");
        return options.describeEach(
                tensors, (name, tensor) -> SafetensorsEntry.of(name, options.dtypeOf(tensor), tensor.shape()));
    }

    private static void refuseIf(boolean asked, String option, String always) {
        if (asked) {
            throw new IllegalArgumentException("the option " + option + " is refused: safetensors is always " + always);
        }
    }
}
