package dev.weft.memory.file;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.machine.Quotes;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;

/** One safetensors file, under one read-only mapping: a process may have only some 65,000 of them. */
public record SafetensorsFile(Path path, SafetensorsHeader header, MemorySegment contents) {
    /** Every exception names the file. */
    public static SafetensorsFile map(Path path, Arena arena) throws IOException {
        try (FileChannel channel = FileChannel.open(FileErrors.requireMappable(path))) {
            SafetensorsHeader header = SafetensorsHeader.read(channel);
            return new SafetensorsFile(
                    path, header, MappedFiles.map(path, channel, MapMode.READ_ONLY, 0, header.fileSize(), arena));
        } catch (IOException e) {
            throw FileErrors.of("read", path, e);
        }
    }

    public SafetensorsEntry entry(String name) {
        return Names.find(path, header.entries(), name);
    }

    /** A tensor's bytes, whatever its type. */
    public MemorySegment bytes(String name) {
        long size = entry(name).byteSize();
        return contents.asSlice(header.position(name), size);
    }

    /** Refuses a type that Weft lacks. */
    public Tensor tensor(String name) throws IOException {
        SafetensorsEntry entry = entry(name);
        DType dtype = entry.dtype()
                .orElseThrow(() -> FileErrors.ofTensor(
                        name, path, new IOException("unsupported element type " + Quotes.excerpt(entry.type()))));
        return Tensor.wrap(bytes(name), dtype, entry.shape()).withOrder(ByteOrder.LITTLE_ENDIAN);
    }
}
