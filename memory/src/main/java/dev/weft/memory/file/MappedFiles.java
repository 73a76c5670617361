package dev.weft.memory.file;

import dev.weft.memory.execution.FileRanges;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** The one place where Weft maps a file, so that the engine can tell two mappings of one file. */
public final class MappedFiles {
    private MappedFiles() {}

    /** Maps a range of the file at {@code path}, which the channel has open, until the arena closes. */
    public static MemorySegment map(Path path, FileChannel channel, MapMode mode, long start, long size, Arena arena)
            throws IOException {
        Object key = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
        MemorySegment mapping = channel.map(mode, start, size, arena);
        FileRanges.remember(mapping, key != null ? key : path.toRealPath(), start);
        return mapping;
    }
}
