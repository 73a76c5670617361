package dev.weft.memory;

import dev.weft.memory.file.AtomicFile;
import dev.weft.memory.file.BlockWriter;
import dev.weft.memory.file.FileErrors;
import dev.weft.memory.file.MappedFiles;
import dev.weft.memory.file.NpyHeader;
import dev.weft.memory.file.NpyReader;
import java.io.IOException;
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

    /** {@linkplain #write(Path, Tensor, WriteOptions) Writes} a tensor row-major and little-endian. */
    public static void write(Path path, Tensor tensor) throws IOException {
        write(path, tensor, WriteOptions.defaults());
    }

    /**
     * Writes any view, through a buffer of at most 16 MiB.
     *
     * <p>The file appears whole or not at all: it is written beside {@code path} and then renamed. So the tensor may be a
     * mapping of the same file, and goes on showing the old contents. A symbolic link is followed, and a file that is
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
    public static void write(Path path, Tensor tensor, WriteOptions options) throws IOException {
        try {
            if (options.compressed) {
                throw new IllegalArgumentException("the option compressed is refused: npy has no compression; npz has");
            }
            byte[] prefix = options.npyHeaderOf(tensor).encode();
            BlockWriter writer = options.writerOf(tensor);
            AtomicFile.write(path, channel -> {
                Channels.newOutputStream(channel).write(prefix);
                writer.write(options.inFileOrder(tensor), channel, prefix.length);
            });
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(path + ": cannot write " + tensor.describe() + ": " + e.getMessage(), e);
        }
    }
}
