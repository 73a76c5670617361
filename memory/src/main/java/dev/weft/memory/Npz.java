package dev.weft.memory;

import dev.weft.memory.file.AtomicFile;
import dev.weft.memory.file.FileErrors;
import dev.weft.memory.file.Names;
import dev.weft.memory.file.NpyHeader;
import dev.weft.memory.file.NpzArchive;
import dev.weft.memory.file.NpzWriter;
import dev.weft.memory.file.Progress;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.function.DoubleConsumer;

/**
 * NumPy's {@code .npz} files: zip archives of {@linkplain Npy npy files}, stored or deflated, of any size. A tensor has
 * the name of its member, without {@code .npy}.
 *
 * <p>Every {@link IOException} names the file and the cause, as those of {@link Npy} do.
 */
public final class Npz implements NamedTensors, Closeable {
    private final Path path;
    private final NpzArchive archive;
    private final Arena arena;

    private Npz(Path path, NpzArchive archive, Arena arena) {
        this.path = path;
        this.archive = archive;
        this.arena = arena;
    }

    /**
     * Opens a file, and reads its list of members. Close it once you have the tensors, which live until the arena
     * closes. If another program truncates the file until then, a later access to a mapped one throws {@link
     * InternalError}.
     *
     * @throws IOException if the path is no regular file on the default file system; or the file is no whole zip
     *     archive, or has a member that is encrypted, or is neither stored nor deflated
     * @throws IllegalStateException if a member is to be mapped, and the arena is closed
     * @throws WrongThreadException if a member is to be mapped, and the arena is confined to another thread
     */
    public static Npz open(Path path, Arena arena) throws IOException {
        return new Npz(path, NpzArchive.open(path, Objects.requireNonNull(arena, "arena")), arena);
    }

    @Override
    public SequencedSet<String> names() {
        return archive.members().sequencedKeySet();
    }

    /**
     * Returns a tensor's type and shape, from the header of its member.
     *
     * @throws java.util.NoSuchElementException if no tensor has the name
     * @throws IOException if the header is damaged, or {@link Npy} would refuse the member
     * @throws IllegalStateException if this file is closed
     */
    @Override
    public TensorInfo info(String name) throws IOException {
        try {
            NpyHeader header = Names.find(path, archive.members(), name).header();
            return TensorInfo.of(header.dtype(), header.shape());
        } catch (IOException e) {
            throw archive.failureOf(name, e);
        }
    }

    /**
     * Returns a tensor, in the axis order and the byte order of its member. The first call for it reads the whole
     * member, to check its CRC. A stored one is mapped, and a deflated one is inflated into the arena. So is a stored
     * one copied, if the members up to it do not simply follow one another, as in a file written to a pipe.
     *
     * @throws java.util.NoSuchElementException if no tensor has the name
     * @throws IOException if the member is damaged, or {@link Npy} would refuse it, which leaves the others readable;
     *     or if another program has rewritten or truncated it since the file was opened
     * @throws IllegalStateException if no call has returned the tensor yet, and this file is closed, or the member is to
     *     be copied into an arena that is closed
     * @throws WrongThreadException if the member is to be copied into an arena that is confined to another thread
     */
    @Override
    public Tensor get(String name) throws IOException {
        try {
            return Names.find(path, archive.members(), name).tensor(arena);
        } catch (IOException e) {
            throw archive.failureOf(name, e);
        }
    }

    /** Returns an empty map: the format has no metadata. */
    @Override
    public Map<String, String> metadata() {
        return Map.of();
    }

    /** Closes the file, unless it is closed. Tensors that were returned stay valid, and so do the names. */
    @Override
    public void close() throws IOException {
        archive.close();
    }

    /** {@linkplain #write(Path, Map, WriteOptions) Writes} tensors stored, row-major and little-endian. */
    public static void write(Path path, Map<String, ? extends Source> tensors) throws IOException {
        write(path, tensors, WriteOptions.defaults());
    }

    /**
     * Writes any views or formulas in the order of the map, whole or not at all, as {@link Npy#write(Path, Source, WriteOptions)}
     * does, and with its exceptions. Unless they are {@linkplain WriteOptions#compressed compressed}, those past 256 KiB
     * are read twice: first for the CRC.
     *
     * @throws IOException also if a tensor changes between its two readings
     * @throws IllegalArgumentException if {@link Npy} would refuse a tensor; or a name is an absolute path, has a folder
     *     {@code ..}, holds NUL or half a surrogate pair, is past 65,000 bytes, or is like {@code __MACOSX/._x}
     */
    public static void write(Path path, Map<String, ? extends Source> tensors, WriteOptions options)
            throws IOException {
        try {
            List<NpzWriter.Member> members = options.describeEach(
                    tensors, (name, tensor) -> new NpzWriter.Member(name, options.npyHeaderOf(tensor)));
            Progress progress = options.progressOf(tensors.values());
            AtomicFile.write(path, channel -> {
                try (NpzWriter writer = new NpzWriter(channel)) {
                    for (NpzWriter.Member member : members) {
                        Source tensor = Objects.requireNonNull(tensors.get(member.name()));
                        write(writer, member, tensor, options, progress.next(tensor));
                    }
                }
                progress.endIfEmpty();
            });
        } catch (IllegalArgumentException e) {
            throw FileErrors.refusedWrite(path, e);
        }
    }

    private static void write(
            NpzWriter writer, NpzWriter.Member member, Source tensor, WriteOptions options, DoubleConsumer progress)
            throws IOException {
        if (options.compressed) {
            writer.deflate(member, data(tensor, options.onProgress(progress)));
        } else if (member.isSmall()) {
            writer.storeSmall(member, data(tensor, options.onProgress(progress)));
        } else {
            WriteOptions first = options.onProgress(fraction -> progress.accept(fraction / 2));
            WriteOptions second = options.onPlan(_ -> {}).onProgress(fraction -> progress.accept((1 + fraction) / 2));
            writer.store(member, data(tensor, first), data(tensor, second));
        }
    }

    private static NpzWriter.Data data(Source tensor, WriteOptions options) {
        return out -> options.writerOf(tensor).stream(options.inFileOrder(tensor), out);
    }
}
