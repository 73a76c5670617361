package dev.weft.memory.checkpoint;

import dev.weft.memory.DType;
import dev.weft.memory.file.FileErrors;
import dev.weft.memory.file.SafetensorsHeader;
import dev.weft.views.Shape;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.OptionalInt;

/**
 * What one rank of the input holds of a tensor. Its failures are plain exceptions with the file in their text, since
 * they end up as the reason why another file cannot be written.
 *
 * @param checksum the CRC-32C that its file states
 */
record Shard(Path file, long position, DType dtype, Shape shape, OptionalInt checksum) {
    /** The caller names the file. */
    static SafetensorsHeader headerOf(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(FileErrors.requireRegular(file))) {
            return SafetensorsHeader.read(channel);
        }
    }

    long byteSize() {
        return shape.size() * dtype.byteSize();
    }

    FileChannel open() throws IOException {
        try {
            return FileChannel.open(FileErrors.requireRegular(file));
        } catch (IOException e) {
            throw new IOException(FileErrors.of("read", file, e).getMessage(), e);
        }
    }

    IOException cutShort() {
        return new IOException(file + " was truncated while it was read");
    }
}
