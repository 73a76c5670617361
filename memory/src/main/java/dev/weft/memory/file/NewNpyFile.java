package dev.weft.memory.file;

import dev.weft.memory.Tensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;

/** An npy file of zeros that is mapped for writing. Its data is a hole, which takes no time to write. */
public final class NewNpyFile {
    private NewNpyFile() {}

    /** All that can fail comes before the rename, the mapping included. Every {@code IOException} names the file. */
    public static Tensor create(Path path, NpyHeader header, Arena arena) throws IOException {
        byte[] prefix = header.encode();
        MemorySegment data = AtomicFile.create(path, (temporary, channel) -> {
            requireRoom(FileErrors.requireMappable(temporary), header, prefix.length);
            Channels.newOutputStream(channel).write(prefix);
            if (header.dataSize() > 0) {
                channel.write(ByteBuffer.allocate(1), prefix.length + header.dataSize() - 1);
            }
            return MappedFiles.map(temporary, channel, MapMode.READ_WRITE, prefix.length, header.dataSize(), arena);
        });
        return header.wrap(data);
    }

    /** A hole reserves nothing, so without this a file that can never be filled would fail only when it is written. */
    private static void requireRoom(Path file, NpyHeader header, int headerSize) throws IOException {
        // Unlike a FileStore, a File needs no table of mounts. It gives 0 for a file system that tells no size.
        long free = file.toFile().getTotalSpace() > 0 ? file.toFile().getUsableSpace() : Long.MAX_VALUE;
        if (header.dataSize() > free - headerSize) {
            throw new IOException("the disk has no room: " + header.dtype() + header.shape() + " needs "
                    + header.dataSize() + " bytes and a header, and " + free + " are free");
        }
    }
}
