package dev.weft.memory.file;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;

/** The one place where Weft maps a file. */
public final class MappedFiles {
    private MappedFiles() {}

    /** Maps a range of the file at {@code path}, which the channel has open, until the arena closes. */
    public static MemorySegment map(Path path, FileChannel channel, MapMode mode, long start, long size, Arena arena)
            throws IOException {
        return channel.map(mode, start, size, arena);
    }
}
