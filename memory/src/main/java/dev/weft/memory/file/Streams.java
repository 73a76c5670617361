package dev.weft.memory.file;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.util.Objects;

/** What all formats do alike with a caller's stream. None is ever closed. */
public final class Streams {
    /** What makes something of a stream. */
    @FunctionalInterface
    interface Reading<T> {
        T from(InputStream in) throws IOException;
    }

    /** What goes into a stream. */
    @FunctionalInterface
    public interface Writing {
        void run() throws IOException;
    }

    private Streams() {}

    /**
     * Throws {@link EOFException} only if the stream is at its end. A truncated gzip stream throws one too, which must not
     * pass for the end of a series of arrays.
     */
    static <T> T read(InputStream in, Reading<T> reading) throws IOException {
        PushbackInputStream peeking = new PushbackInputStream(Objects.requireNonNull(in, "in"));
        try {
            int first = peeking.read();
            if (first >= 0) {
                peeking.unread(first);
                return reading.from(peeking);
            }
        } catch (IOException e) {
            throw Origin.STREAM.failure("read", e);
        }
        throw new EOFException(Origin.STREAM + ": cannot read: it is at its end");
    }

    public static void write(OutputStream out, Writing writing) throws IOException {
        try {
            writing.run();
            out.flush();
        } catch (IOException e) {
            throw Origin.STREAM.failure("write", e);
        }
    }
}
