package dev.weft.memory;

import dev.weft.memory.file.AtomicFile;
import java.io.IOException;
import java.nio.file.Path;

/** Saves a text that goes with tensors, such as a picture of a layout or a model's settings, as safely as they are. */
public final class TextFile {
    private TextFile() {}

    /**
     * Writes a text in UTF-8, whole or not at all, as {@link Npy#write(Path, Tensor, WriteOptions)} does.
     *
     * @throws IOException if the path is a read-only file or no regular file, its folder cannot be written, or the
     *     system fails to write, as on a full disk
     */
    public static void write(Path path, String text) throws IOException {
        AtomicFile.writeString(path, text);
    }
}
