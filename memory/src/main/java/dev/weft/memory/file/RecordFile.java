package dev.weft.memory.file;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.TensorInfo;
import dev.weft.memory.element.Field;
import dev.weft.memory.machine.Quotes;
import dev.weft.views.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;

/**
 * An npy file of records. Every exception names its origin.
 *
 * @param numbers the fields of Weft's types, by name and in the order of a record
 * @param others the fields of all other types
 * @param data all records, read-only
 */
public record RecordFile(
        SequencedMap<String, Field> numbers, SequencedMap<String, TensorInfo> others, MemorySegment data) {

    /** Whether the header can be read, and says that the elements are records. */
    public static boolean isAt(Path path) {
        try (FileChannel channel = FileChannel.open(FileErrors.requireMappable(path))) {
            return NpyDictionary.read(Channels.newInputStream(channel)).hasRecords();
        } catch (IOException _) {
            // Whatever opens it next names the cause.
            return false;
        }
    }

    public static RecordFile map(Path path, Arena arena) throws IOException {
        try (FileChannel channel = FileChannel.open(FileErrors.requireMappable(path))) {
            RecordType array = readHeader(Channels.newInputStream(channel));
            long start = channel.position();
            requireData(array, channel.size() - start);
            return of(array, MappedFiles.map(path, channel, MapMode.READ_ONLY, start, array.byteSize(), arena));
        } catch (IOException e) {
            throw FileErrors.of("read", path, e);
        }
    }

    public static RecordFile read(Path path, Arena arena) throws IOException {
        return CheckedFile.read(path, file -> {
            RecordType array = readHeader(file);
            requireData(array, file.size() - file.position());
            MemorySegment data =
                    Tensor.allocate(arena, DType.UINT8, array.byteSize()).segment();
            file.readFully(data, file.position());
            return of(array, data.asReadOnly());
        });
    }

    public static RecordFile read(InputStream stream, Arena arena) throws IOException {
        return Streams.read(stream, in -> {
            RecordType array = readHeader(in);
            try (Spool data = new Spool()) {
                requireData(array, data.fill(in, array.byteSize()));
                return of(array, data.copy(arena).asReadOnly());
            }
        });
    }

    public static RecordFile wrap(MemorySegment segment) throws IOException {
        try (SegmentStream in = new SegmentStream(segment)) {
            RecordType array = readHeader(in);
            requireData(array, in.rest().byteSize());
            return of(array, in.rest().asSlice(0, array.byteSize()).asReadOnly());
        } catch (IOException e) {
            throw Origin.SEGMENT.failure("read", e);
        }
    }

    /** The type of the whole array. */
    private static RecordType readHeader(InputStream in) throws IOException {
        NpyDictionary header = NpyDictionary.read(in);
        if (!header.hasRecords()) {
            throw new IOException(
                    "its elements are " + PythonText.excerpt(header.descr()) + ", and not records; Npy opens it");
        }
        try {
            RecordType array = RecordType.parse(header.descr()).repeated(header.shape(), header.columnMajor());
            Set<String> names = new HashSet<>();
            for (RecordType.Leaf leaf : array.leaves()) {
                if (!names.add(nameOf(leaf))) {
                    throw new IOException("two fields are named " + Quotes.quote(nameOf(leaf)));
                }
            }
            return array;
        } catch (IllegalArgumentException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static void requireData(RecordType array, long available) throws IOException {
        NpyDictionary.requireData("the array of records", array.byteSize(), available);
    }

    private static RecordFile of(RecordType array, MemorySegment data) {
        RecordFile file = new RecordFile(new LinkedHashMap<>(), new LinkedHashMap<>(), data);
        for (RecordType.Leaf leaf : array.leaves()) {
            if (!leaf.lacked()) {
                file.numbers.put(nameOf(leaf), leaf.field());
            } else {
                Shape shape = leaf.field().shape();
                file.others.put(
                        nameOf(leaf), TensorInfo.ofUnsupported(leaf.descr(), shape, shape.size() * leaf.width()));
            }
        }
        return file;
    }

    private static String nameOf(RecordType.Leaf leaf) {
        return Objects.requireNonNull(leaf.name());
    }
}
