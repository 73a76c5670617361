package dev.weft.memory.file;

import dev.weft.memory.machine.Quotes;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where a format's bytes come from or go to, as messages name it: a file, a stream or a segment. */
public final class Origin {
    public static final Origin STREAM = new Origin("the stream", null);
    public static final Origin SEGMENT = new Origin("the segment", null);

    private final String name;
    private final @Nullable Path file;

    private Origin(String name, @Nullable Path file) {
        this.name = name;
        this.file = file;
    }

    public static Origin of(Path file) {
        return new Origin(file.toString(), file);
    }

    public Path file() {
        if (file == null) {
            throw new UnsupportedOperationException("the tensors come from " + name + ", and lie in no file");
        }
        return file;
    }

    /** A failure in the form of {@link FileErrors}. */
    public IOException failure(String operation, IOException cause) {
        return file != null
                ? FileErrors.of(operation, file, cause)
                : new IOException(name + ": cannot " + operation + ": " + FileErrors.reasonOf(cause), cause);
    }

    /** The same for one tensor of several. */
    public IOException failureOf(String tensor, IOException cause) {
        return failure("read tensor " + Quotes.quote(tensor), cause);
    }

    @Override
    public String toString() {
        return name;
    }
}
