package dev.weft.memory;

import dev.weft.memory.element.Field;
import dev.weft.memory.file.Names;
import dev.weft.memory.file.Origin;
import dev.weft.memory.file.RecordFile;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.SequencedSet;

/**
 * An {@linkplain Npy npy file} of records, which NumPy calls a structured array, as one tensor for each numeric field. A
 * field of a nested record has a name such as {@code position.x}. A tensor has the axes of the file and then those of
 * the arrays on the way to its field, and the field's byte order.
 *
 * <p>Every {@link IOException} names the file and the cause, as those of {@link Npy} do.
 */
public final class NpyRecords implements NamedTensors {
    private final Origin origin;
    private final RecordFile file;

    private NpyRecords(Origin origin, RecordFile file) {
        this.origin = origin;
        this.file = file;
    }

    /** Returns whether a path is an npy file whose header can be read, and says that its elements are records. */
    public static boolean isAt(Path path) {
        return RecordFile.isAt(path);
    }

    /**
     * Maps a file until the arena closes. Only the header is read now. If another program truncates the file while it is
     * mapped, a later access throws {@link InternalError}.
     *
     * @throws IOException if the path is no regular file on the default file system; or the file is not in the format,
     *     is shorter than its header says, has a header past 1 MiB, or holds no records; or a field holds Python objects,
     *     has a type of unknown size, or has the name of another
     * @throws IllegalStateException if the arena is closed
     * @throws WrongThreadException if the arena is confined to another thread
     */
    public static NpyRecords map(Path path, Arena arena) throws IOException {
        return new NpyRecords(Origin.of(path), RecordFile.map(path, arena));
    }

    /**
     * Reads all records into the arena as they are, and maps nothing.
     *
     * @throws IOException where {@link #map} does, or if another program rewrites or truncates the file during the call
     * @throws IllegalStateException if the arena is closed
     * @throws WrongThreadException if the arena is confined to another thread
     */
    public static NpyRecords read(Path path, Arena arena) throws IOException {
        return new NpyRecords(Origin.of(path), RecordFile.read(path, arena));
    }

    /** Reads the next array of a stream into the arena, by the rules of {@link Npy#read(InputStream, Arena)}. */
    public static NpyRecords read(InputStream in, Arena arena) throws IOException {
        return new NpyRecords(Origin.STREAM, RecordFile.read(in, arena));
    }

    /** Views the records of a file that lies in a segment, by the rules of {@link Npy#wrap}. They are read-only. */
    public static NpyRecords wrap(MemorySegment file) throws IOException {
        return new NpyRecords(Origin.SEGMENT, RecordFile.wrap(file));
    }

    /** Returns the names of the numeric fields, in the order of a record. The set cannot be changed. */
    @Override
    public SequencedSet<String> names() {
        return Collections.unmodifiableSequencedSet(file.numbers().sequencedKeySet());
    }

    /** Returns the names of the other fields, such as strings and dates. They have an {@link #info}, and no tensor. */
    public SequencedSet<String> otherNames() {
        return Collections.unmodifiableSequencedSet(file.others().sequencedKeySet());
    }

    @Override
    public TensorInfo info(String name) {
        TensorInfo other = file.others().get(name);
        if (other != null) {
            return other;
        }
        Field field = Names.find(origin, file.numbers(), name);
        return TensorInfo.of(field.dtype(), field.shape());
    }

    /**
     * Returns a field as a view of the records.
     *
     * @throws java.util.NoSuchElementException if no field has the name
     * @throws IOException if the field is one of the {@linkplain #otherNames others}
     */
    @Override
    public Tensor get(String name) throws IOException {
        TensorInfo other = file.others().get(name);
        if (other != null) {
            throw origin.failureOf(name, new IOException("Weft lacks its element type " + other.typeName()));
        }
        return Structs.view(file.data(), Names.find(origin, file.numbers(), name));
    }

    /** Returns an empty map: the format has no metadata. */
    @Override
    public Map<String, String> metadata() {
        return Map.of();
    }
}
