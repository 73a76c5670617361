package dev.weft.memory.file;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.machine.Quotes;
import dev.weft.memory.tile.Extents;
import dev.weft.views.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.OptionalLong;

/**
 * One safetensors file. Every exception names its origin.
 *
 * @param data all bytes after the header, read-only
 */
public record SafetensorsFile(Origin origin, SafetensorsHeader header, MemorySegment data) {
    /** Makes one mapping for all tensors: a process may have only some 65,000 of them. */
    public static SafetensorsFile map(Path path, Arena arena) throws IOException {
        try (FileChannel channel = FileChannel.open(FileErrors.requireMappable(path))) {
            SafetensorsHeader header = SafetensorsHeader.read(channel);
            MemorySegment file = MappedFiles.map(path, channel, MapMode.READ_ONLY, 0, header.fileSize(), arena);
            return new SafetensorsFile(Origin.of(path), header, file.asSlice(header.dataStart()));
        } catch (IOException e) {
            throw FileErrors.of("read", path, e);
        }
    }

    /** Reads no byte beyond the last tensor. */
    public static SafetensorsFile read(InputStream stream, Arena arena) throws IOException {
        return Streams.read(stream, in -> {
            SafetensorsHeader header = SafetensorsHeaderParser.read(in, OptionalLong.empty());
            long size = header.fileSize() - header.dataStart();
            try (Spool data = new Spool()) {
                SafetensorsHeader.requireData(size, data.fill(in, size));
                return new SafetensorsFile(
                        Origin.STREAM, header, data.copy(arena).asReadOnly());
            }
        });
    }

    public static SafetensorsFile wrap(MemorySegment file) throws IOException {
        try (SegmentStream in = new SegmentStream(file)) {
            SafetensorsHeader header = SafetensorsHeaderParser.read(in, OptionalLong.of(file.byteSize()));
            return new SafetensorsFile(
                    Origin.SEGMENT, header, file.asSlice(header.dataStart()).asReadOnly());
        } catch (IOException e) {
            throw Origin.SEGMENT.failure("read", e);
        }
    }

    public Path path() {
        return origin.file();
    }

    public SafetensorsEntry entry(String name) {
        return Names.find(origin, header.entries(), name);
    }

    /** A tensor's bytes, whatever its type. */
    public MemorySegment bytes(String name) {
        long size = entry(name).byteSize();
        return data.asSlice(header.position(name) - header.dataStart(), size);
    }

    /** The same in the tensor's shape, as far as its rows are whole bytes. */
    public Tensor rows(String name) {
        MemorySegment bytes = bytes(name);
        long[] extents = entry(name).shape().toArray();
        long rows = extents.length == 0 ? 0 : Extents.size(extents, 0, extents.length - 1);
        if (rows == 0 || bytes.byteSize() % rows != 0) {
            return Tensor.wrap(bytes, DType.UINT8, Shape.of(bytes.byteSize()));
        }
        extents[extents.length - 1] = bytes.byteSize() / rows;
        return Tensor.wrap(bytes, DType.UINT8, Shape.of(extents));
    }

    /** Refuses a type that Weft lacks. */
    public Tensor tensor(String name) throws IOException {
        SafetensorsEntry entry = entry(name);
        DType dtype = entry.dtype()
                .orElseThrow(() -> origin.failureOf(
                        name, new IOException("unsupported element type " + Quotes.excerpt(entry.type()))));
        return Tensor.wrap(bytes(name), dtype, entry.shape()).withOrder(ByteOrder.LITTLE_ENDIAN);
    }
}
