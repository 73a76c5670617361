package dev.weft.memory;

import dev.weft.memory.file.AtomicFile;
import dev.weft.memory.file.BlockWriter;
import dev.weft.memory.file.FileErrors;
import dev.weft.memory.file.MappedFiles;
import dev.weft.memory.file.NewNpyFile;
import dev.weft.memory.file.NpyHeader;
import dev.weft.memory.file.NpyReader;
import dev.weft.memory.file.Origin;
import dev.weft.memory.file.Streams;
import dev.weft.views.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;

/**
 * NumPy's {@code .npy} files, versions 1 to 3, in either axis order and byte order. Nothing is ever unpickled.
 * {@link NpyRecords} opens a file of records. Items of 1, 2, 4 or 8 bytes whose type the file does not name, as NumPy saves
 * bfloat16 and float8, are read as unsigned integers, which {@link Tensor#reinterpret} can give their type.
 *
 * <p>Every {@link IOException} names the file and the cause. It is a {@link java.nio.file.NoSuchFileException} if the
 * file to read or the folder to write in is missing, and an {@link java.nio.file.AccessDeniedException} if a permission
 * is. An interrupt that comes before the last access to the file ends a call with an {@code IOException} too, and the
 * thread stays interrupted.
 */
public final class Npy {
    private Npy() {}

    /** {@linkplain #map(Path, MapMode, Arena) Maps} a file read-only. */
    public static Tensor map(Path path, Arena arena) throws IOException {
        return map(path, MapMode.READ_ONLY, arena);
    }

    /**
     * Maps a file until the arena closes. Only the header is read now, and the tensor keeps the file's axis order and
     * byte order. If another program truncates the file while it is mapped, a later access throws {@link InternalError}.
     *
     * @param mode {@code READ_WRITE} lets writes reach the file, and {@code PRIVATE} keeps them in memory. Both need the
     *     permission to write.
     * @throws IOException if the path is no regular file on the default file system; or the file is not in the format,
     *     is shorter than its header says, has a header past 1 MiB, or has an element type that is no {@link DType}
     * @throws IllegalStateException if the arena is closed
     * @throws WrongThreadException if the arena is confined to another thread
     */
    public static Tensor map(Path path, MapMode mode, Arena arena) throws IOException {
        boolean readOnly = mode.equals(MapMode.READ_ONLY);
        Set<StandardOpenOption> access =
                readOnly ? Set.of(StandardOpenOption.READ) : Set.of(StandardOpenOption.READ, StandardOpenOption.WRITE);
        try (FileChannel channel = FileChannel.open(FileErrors.requireMappable(path), access)) {
            NpyHeader header = NpyHeader.read(Channels.newInputStream(channel));
            long start = channel.position();
            header.requireData(channel.size() - start);
            MemorySegment data = MappedFiles.map(path, channel, mode, start, header.dataSize(), arena);
            return header.wrap(data);
        } catch (IOException e) {
            throw FileErrors.of(readOnly ? "read" : "map for writing", path, e);
        }
    }

    /**
     * Reads a file into a new, writable tensor that is row-major and in native byte order. Nothing is mapped, and
     * another order goes through a buffer of at most 4 MiB. If the file is replaced meanwhile, as {@link #write} does
     * it, the tensor is the old file's.
     *
     * @throws IOException where {@link #map(Path, MapMode, Arena) map} does, or if another program rewrites or
     *     truncates the file during the call
     * @throws IllegalStateException if the arena is closed
     * @throws WrongThreadException if the arena is confined to another thread
     */
    public static Tensor read(Path path, Arena arena) throws IOException {
        return NpyReader.read(path, arena);
    }

    /**
     * Reads the next array of a stream into a new, writable tensor that is row-major and in native byte order. The stream
     * is left open, just after the array, so arrays that were written one after another are read in the same way.
     *
     * <p>The data is held off the heap as it arrives, and the arena is asked for memory only when all of it is there. So a
     * false header costs no more than the stream delivers, and a true one twice the array's size during the call.
     *
     * @throws java.io.EOFException only if the stream is at its end before the array's first byte
     * @throws IOException if {@link #map(Path, MapMode, Arena) map} would refuse these bytes, or the stream fails. The
     *     stream's own exception is then the cause.
     * @throws IllegalStateException if the arena is closed
     * @throws WrongThreadException if the arena is confined to another thread
     */
    public static Tensor read(InputStream in, Arena arena) throws IOException {
        return NpyReader.read(in, arena);
    }

    /**
     * Views a file that lies at the start of a segment, without a copy. The tensor keeps the file's axis order and byte
     * order, and is read-only if the segment is. Bytes after the data are ignored.
     *
     * @throws IOException if {@link #map(Path, MapMode, Arena) map} would refuse these bytes
     */
    public static Tensor wrap(MemorySegment file) throws IOException {
        return NpyReader.wrap(file);
    }

    /** {@linkplain #create(Path, DType, Shape, WriteOptions, Arena) Creates} a row-major, little-endian file. */
    public static Tensor create(Path path, DType dtype, Shape shape, Arena arena) throws IOException {
        return create(path, dtype, shape, WriteOptions.defaults(), arena);
    }

    /**
     * Creates a file of zeros, and maps it for writing until the arena closes, as NumPy's {@code open_memmap} does. On a
     * file system with sparse files no data is written, so any size takes milliseconds.
     *
     * <p>A file at the path is replaced as {@link #write(Path, Source, WriteOptions) write} replaces it, and stays as it
     * was if this call throws. The disk must have room for all the data now, but that room is not reserved. If other
     * files take it, the access that finds the disk full throws {@link InternalError}.
     *
     * @param options the file's axis order and byte order. Threads and listeners have no effect, as nothing is copied.
     * @throws IOException where {@code write} does, or if the disk has no room for the data, or the path is not on the
     *     default file system
     * @throws IllegalArgumentException if the format has no name for the type, the data is past 2^63 - 1 bytes, or the
     *     options ask for compression or a cast
     * @throws IllegalStateException if the arena is closed
     * @throws WrongThreadException if the arena is confined to another thread
     */
    public static Tensor create(Path path, DType dtype, Shape shape, WriteOptions options, Arena arena)
            throws IOException {
        try {
            return NewNpyFile.create(path, options.npyHeaderOf(dtype, shape), arena);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(path + ": cannot create " + dtype + shape + ": " + e.getMessage(), e);
        }
    }

    /** {@linkplain #write(Path, Source, WriteOptions) Writes} a tensor row-major and little-endian. */
    public static void write(Path path, Source tensor) throws IOException {
        write(path, tensor, WriteOptions.defaults());
    }

    /**
     * Writes any view or formula, through a buffer of at most 16 MiB.
     *
     * <p>The file appears whole or not at all: it is written beside {@code path} and then renamed. So the tensor may be a
     * mapping of the same file, and goes on showing the old contents, except on Windows, which replaces no mapped
     * file. A symbolic link is followed, and a file that is
     * replaced keeps its permissions. When the JVM shuts down, a write goes on for as long as any shutdown hook
     * runs. One that no hook waits for leaves the old file and no other.
     *
     * @throws IOException if the path is a read-only file or no regular file, its folder cannot be written, or the
     *     system fails to write, as on a full disk
     * @throws IllegalArgumentException if the format has no name for the type to store (bfloat16 and float8), the data
     *     is past 2^63 - 1 bytes, or the options ask for compression or for a cast that {@link Tensor#castTo} refuses
     * @throws IllegalStateException if an element is to be read, and the tensor's arena is closed
     * @throws WrongThreadException if an element is to be read, and the tensor's arena is confined to another thread
     */
    public static void write(Path path, Source tensor, WriteOptions options) throws IOException {
        try {
            byte[] prefix = prefixOf(tensor, options);
            BlockWriter writer = options.writerOf(tensor);
            AtomicFile.write(path, channel -> {
                Channels.newOutputStream(channel).write(prefix);
                writer.write(options.inFileOrder(tensor), channel, prefix.length);
            });
        } catch (IllegalArgumentException e) {
            throw refusal(Origin.of(path), tensor, e);
        }
    }

    /** {@linkplain #write(OutputStream, Source, WriteOptions) Writes} a tensor row-major and little-endian. */
    public static void write(OutputStream out, Source tensor) throws IOException {
        write(out, tensor, WriteOptions.defaults());
    }

    /**
     * Writes the bytes that {@link #write(Path, Source, WriteOptions)} puts in a file, through a buffer of at most 16 MiB.
     * The stream is flushed, and left open. What it has taken before a failure cannot be taken back.
     *
     * @throws IOException if the stream fails. Its own exception is the cause.
     * @throws IllegalArgumentException as for a file, and before the first byte is written
     */
    public static void write(OutputStream out, Source tensor, WriteOptions options) throws IOException {
        try {
            byte[] prefix = prefixOf(tensor, options);
            Streams.write(out, () -> {
                out.write(prefix);
                options.writerOf(tensor).stream(options.inFileOrder(tensor), out);
            });
        } catch (IllegalArgumentException e) {
            throw refusal(Origin.STREAM, tensor, e);
        }
    }

    private static byte[] prefixOf(Source tensor, WriteOptions options) {
        if (options.compressed) {
            throw new IllegalArgumentException("the option compressed is refused: npy has no compression; npz has");
        }
        options.requireCastable(tensor);
        return options.npyHeaderOf(tensor).encode();
    }

    private static IllegalArgumentException refusal(Origin origin, Source tensor, IllegalArgumentException cause) {
        return new IllegalArgumentException(
                origin + ": cannot write " + tensor.describe() + ": " + cause.getMessage(), cause);
    }
}
