package dev.weft.memory;

import dev.weft.memory.file.FileErrors;
import dev.weft.memory.file.FileState;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A file's size and times at one moment, which show later whether it has changed. A mapping follows its file, so work on
 * one that another program rewrites mixes old elements with new. Take a stamp before you map, and check it when the
 * work is done.
 */
public final class FileStamp {
    private final Path file;
    private final String text;

    private FileStamp(Path file, String text) {
        this.file = file;
        this.text = text;
    }

    /**
     * Stamps the file behind any symbolic links. None of its bytes is read.
     *
     * @throws IOException if the file is missing or out of reach
     */
    public static FileStamp of(Path file) throws IOException {
        try {
            return new FileStamp(
                    file,
                    file.toAbsolutePath().normalize() + " " + FileState.of(file).version());
        } catch (IOException e) {
            throw FileErrors.of("read", file, e);
        }
    }

    /**
     * Compares the file with this stamp.
     *
     * @throws IOException if the file has since been written, replaced or deleted, or has got other permissions or
     *     links. The message names it.
     */
    public void requireUnchanged() throws IOException {
        if (!of(file).text.equals(text)) {
            throw FileErrors.of("read", file, new IOException("the file changed while the job ran"));
        }
    }

    /** Returns the file's absolute path, size and times. Every process gets the same text for an unchanged file. */
    @Override
    public String toString() {
        return text;
    }
}
