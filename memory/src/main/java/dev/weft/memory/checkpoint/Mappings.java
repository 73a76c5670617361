package dev.weft.memory.checkpoint;

import dev.weft.memory.file.MappedFiles;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * The files that one task has mapped. No descriptor stays open. All mappings are dropped when they grow many or have
 * touched many pages, which the process would otherwise be charged for.
 */
final class Mappings implements AutoCloseable {
    private static final int MOST_FILES = 1024;
    private static final long MOST_TOUCHED_BYTES = 128 << 20;

    private final Map<Path, MemorySegment> mapped = new HashMap<>();
    private Arena arena = Arena.ofConfined();
    private long touched;

    /** A shard's bytes, of which the caller will touch so many. They are valid until the next call. */
    MemorySegment of(Shard shard, long touching) throws IOException {
        if (touched > MOST_TOUCHED_BYTES || (mapped.size() == MOST_FILES && !mapped.containsKey(shard.file()))) {
            arena.close();
            arena = Arena.ofConfined();
            mapped.clear();
            touched = 0;
        }
        touched += touching;
        MemorySegment file = mapped.get(shard.file());
        if (file == null) {
            file = map(shard);
            mapped.put(shard.file(), file);
        }
        if (file.byteSize() < shard.position() + shard.byteSize()) {
            throw shard.cutShort();
        }
        return file.asSlice(shard.position(), shard.byteSize());
    }

    private MemorySegment map(Shard shard) throws IOException {
        try (FileChannel channel = shard.open()) {
            return MappedFiles.map(shard.file(), channel, MapMode.READ_ONLY, 0, channel.size(), arena);
        }
    }

    @Override
    public void close() {
        arena.close();
    }
}
