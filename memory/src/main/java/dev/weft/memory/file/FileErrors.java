package dev.weft.memory.file;

import dev.weft.memory.machine.Quotes;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;

/** Gives every failure one form: {@code a.npy: cannot read: the file is empty}. */
public final class FileErrors {
    private static final String INTERRUPTED = "the thread was interrupted";

    private FileErrors() {}

    /** Names the file as the caller did, and keeps the two kinds of exception that callers catch by type. */
    public static IOException of(String operation, Path path, IOException cause) {
        String file = path.toString();
        String failed = "cannot " + operation + ": ";
        IOException named = switch (cause) {
            case NoSuchFileException _ -> new NoSuchFileException(file, null, failed + "no such file or folder");
            case AccessDeniedException _ -> new AccessDeniedException(file, null, failed + "permission denied");
            // No channel is shared, so only an interrupt closes one early. A second call on it no longer says why.
            case ClosedChannelException _ -> new FileSystemException(file, null, failed + INTERRUPTED);
            default -> new FileSystemException(file, null, failed + reasonOf(cause));
        };
        named.initCause(cause);
        return named;
    }

    /** The same for one tensor of a file that has several. */
    public static IOException ofTensor(String name, Path path, IOException cause) {
        return Origin.of(path).failureOf(name, cause);
    }

    /** The same for arguments that a format cannot store. */
    public static IllegalArgumentException refusedWrite(Path path, IllegalArgumentException cause) {
        return refusedWrite(Origin.of(path), cause);
    }

    public static IllegalArgumentException refusedWrite(Origin origin, IllegalArgumentException cause) {
        return new IllegalArgumentException(origin + ": cannot write: " + cause.getMessage(), cause);
    }

    static String reasonOf(IOException cause) {
        if (cause instanceof ClosedByInterruptException) {
            return INTERRUPTED;
        }
        String reason = cause instanceof FileSystemException system ? system.getReason() : cause.getMessage();
        return Quotes.visible(
                Objects.requireNonNullElse(reason, cause.getClass().getSimpleName()));
    }

    /** Refuses also a file inside a jar or the like: only the default file system can map one. */
    public static Path requireMappable(Path path) throws IOException {
        if (!path.getFileSystem().equals(FileSystems.getDefault())) {
            throw new IOException("it is not on the default file system; copy it there");
        }
        return requireRegular(path);
    }

    /** Refuses a pipe, which would block when opened, and a folder or a device, which must never be replaced. */
    public static Path requireRegular(Path path) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        if (!attributes.isRegularFile()) {
            throw new IOException(attributes.isDirectory() ? "it is a folder" : "it is not a regular file");
        }
        return path;
    }
}
