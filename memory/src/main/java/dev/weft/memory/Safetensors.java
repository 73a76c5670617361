package dev.weft.memory;

import dev.weft.memory.file.AtomicFile;
import dev.weft.memory.file.BlockWriter;
import dev.weft.memory.file.Checkpoint;
import dev.weft.memory.file.FileErrors;
import dev.weft.memory.file.Origin;
import dev.weft.memory.file.PartsWriter;
import dev.weft.memory.file.Progress;
import dev.weft.memory.file.SafetensorsEntry;
import dev.weft.memory.file.SafetensorsFile;
import dev.weft.memory.file.SafetensorsHeader;
import dev.weft.memory.file.SplitCheckpoint;
import dev.weft.memory.file.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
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

    /**
     * Reads one file from a stream into the arena. The stream is left open, just after the last tensor. Memory is taken as
     * by {@link Npy#read(InputStream, Arena)}, so a false header costs no more than the stream delivers.
     *
     * @throws java.io.EOFException only if the stream is at its end before the file's first byte
     * @throws IOException if {@link #map} would refuse these bytes, or the stream fails. The stream's own exception is
     *     then the cause.
     * @throws IllegalStateException if the arena is closed
     * @throws WrongThreadException if the arena is confined to another thread
     */
    public static Safetensors read(InputStream in, Arena arena) throws IOException {
        return new Safetensors(Checkpoint.of(SafetensorsFile.read(in, arena)));
    }

    /**
     * Views one file that fills a segment, without a copy. The tensors are read-only, and live as long as the segment.
     *
     * @throws IOException if {@link #map} would refuse these bytes
     */
    public static Safetensors wrap(MemorySegment file) throws IOException {
        return new Safetensors(Checkpoint.of(SafetensorsFile.wrap(file)));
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
     * Returns a tensor as a row-major, little-endian view of the file's bytes. No element is read.
     *
     * @throws java.util.NoSuchElementException if no tensor has the name
     * @throws IOException if Weft lacks the element type
     */
    @Override
    public Tensor get(String name) throws IOException {
        return checkpoint.fileOf(name).tensor(name);
    }

    /**
     * Returns a tensor of any type as it is stored: a uint8 view whose last axis holds the bytes of a row. If the rows are no
     * whole bytes, it has one axis. This reads the types that Weft lacks, such as {@code F4} and {@code F8_E8M0}.
     *
     * @throws java.util.NoSuchElementException if no tensor has the name
     */
    public Tensor bytes(String name) {
        return checkpoint.fileOf(name).rows(name);
    }

    /**
     * Returns the file that holds a tensor: the one that was mapped, or a part of the index.
     *
     * @throws java.util.NoSuchElementException if no tensor has the name
     * @throws UnsupportedOperationException if the tensors come from a stream or a segment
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
    public static void write(Path path, Map<String, ? extends Source> tensors) throws IOException {
        write(path, tensors, Map.of());
    }

    /** {@linkplain #write(Path, Map, Map, WriteOptions) Writes} tensors in their own types. */
    public static void write(Path path, Map<String, ? extends Source> tensors, Map<String, String> metadata)
            throws IOException {
        write(path, tensors, metadata, WriteOptions.defaults());
    }

    /**
     * Writes any views or formulas to one file, whole or not at all, as {@link Npy#write(Path, Source, WriteOptions)} does, and with
     * its exceptions. They lie in the order of the format's own writer: wide types first, and then by name.
     *
     * @throws IllegalArgumentException if the options ask for column-major order, big-endian, compression, or a cast that
     *     {@link Tensor#castTo} refuses; a tensor is complex128 or is named {@code __metadata__}; a text holds half a
     *     surrogate pair; or the header would be past 100 MB
     */
    public static void write(
            Path path, Map<String, ? extends Source> tensors, Map<String, String> metadata, WriteOptions options)
            throws IOException {
        try {
            SafetensorsHeader header = SafetensorsHeader.of(entries(tensors, options), metadata);
            AtomicFile.write(path, content(header, tensors, options, options.progressOf(tensors.values())));
        } catch (IllegalArgumentException e) {
            throw FileErrors.refusedWrite(path, e);
        }
    }

    /** {@linkplain #write(OutputStream, Map, Map, WriteOptions) Writes} tensors without metadata. */
    public static void write(OutputStream out, Map<String, ? extends Source> tensors) throws IOException {
        write(out, tensors, Map.of());
    }

    /** {@linkplain #write(OutputStream, Map, Map, WriteOptions) Writes} tensors in their own types. */
    public static void write(OutputStream out, Map<String, ? extends Source> tensors, Map<String, String> metadata)
            throws IOException {
        write(out, tensors, metadata, WriteOptions.defaults());
    }

    /**
     * Writes the bytes that {@link #write(Path, Map, Map, WriteOptions)} puts in a file, by the rules of {@link
     * Npy#write(OutputStream, Source, WriteOptions)}.
     */
    public static void write(
            OutputStream out, Map<String, ? extends Source> tensors, Map<String, String> metadata, WriteOptions options)
            throws IOException {
        try {
            SafetensorsHeader header = SafetensorsHeader.of(entries(tensors, options), metadata);
            Progress progress = options.progressOf(tensors.values());
            Streams.write(out, () -> {
                out.write(header.encode());
                writeEach(header, tensors, options, progress, (writer, tensor, _) -> writer.stream(tensor, out));
            });
        } catch (IllegalArgumentException e) {
            throw FileErrors.refusedWrite(Origin.STREAM, e);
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
            Path index,
            Map<String, ? extends Source> tensors,
            Map<String, String> metadata,
            long partBytes,
            WriteOptions options)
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
            SafetensorsHeader header, Map<String, ? extends Source> tensors, WriteOptions options, Progress progress) {
        return channel -> {
            Channels.newOutputStream(channel).write(header.encode());
            writeEach(header, tensors, options, progress, (writer, tensor, at) -> writer.write(tensor, channel, at));
        };
    }

    /** Takes a tensor, and its position in the file. */
    @FunctionalInterface
    private interface Output {
        void put(BlockWriter writer, Source tensor, long position) throws IOException;
    }

    private static void writeEach(
            SafetensorsHeader header,
            Map<String, ? extends Source> tensors,
            WriteOptions options,
            Progress progress,
            Output output)
            throws IOException {
        for (String name : header.entries().keySet()) {
            Source tensor = Objects.requireNonNull(tensors.get(name));
            output.put(options.onProgress(progress.next(tensor)).writerOf(tensor), tensor, header.position(name));
        }
        progress.endIfEmpty();
    }

    private static List<SafetensorsEntry> entries(Map<String, ? extends Source> tensors, WriteOptions options) {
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
