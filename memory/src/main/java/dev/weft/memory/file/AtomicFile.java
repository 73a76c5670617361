package dev.weft.memory.file;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessMode;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.concurrent.ThreadLocalRandom;

/** A file that appears whole or not at all: it is written under a temporary name in its folder, then renamed. */
public final class AtomicFile {
    /** What goes into the file. */
    @FunctionalInterface
    public interface Content {
        void writeTo(FileChannel channel) throws IOException;
    }

    private final Path target;
    private final Path temporary;
    private boolean discarded;

    private AtomicFile(Path target) {
        this.target = target;
        // Not derived from the target's name, which may be as long as a name can be.
        String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
        this.temporary = target.resolveSibling(".weft-" + unique + ".tmp");
    }

    /** Writes or replaces a file. No temporary file outlives a failure, or a signal that lets the JVM shut down. */
    public static void write(Path path, Content content) throws IOException {
        try {
            AtomicFile file = new AtomicFile(destination(path));
            Thread hook = new Thread(file::discard, "weft-discard");
            unlessShuttingDown(() -> Runtime.getRuntime().addShutdownHook(hook));
            try {
                file.publish(content);
            } finally {
                file.discard();
                unlessShuttingDown(() -> Runtime.getRuntime().removeShutdownHook(hook));
            }
        } catch (IOException e) {
            throw FileErrors.of("write", path, e);
        }
    }

    /** The same for a text, in UTF-8. */
    public static void writeString(Path path, String text) throws IOException {
        write(path, channel -> Channels.newOutputStream(channel).write(text.getBytes(StandardCharsets.UTF_8)));
    }

    /** The file behind any symbolic links. It need not exist yet. */
    private static Path destination(Path path) throws IOException {
        try {
            Path existing = FileErrors.requireRegular(path).toRealPath();
            // A rename would replace a read-only file without asking.
            existing.getFileSystem().provider().checkAccess(existing, AccessMode.WRITE);
            return existing;
        } catch (NoSuchFileException _) {
            // A cycle of links fails with another exception, so this ends.
            return Files.isSymbolicLink(path) ? destination(path.resolveSibling(Files.readSymbolicLink(path))) : path;
        }
    }

    private void publish(Content content) throws IOException {
        try (FileChannel channel = create()) {
            inheritAccess();
            content.writeTo(channel);
            // Or a power cut could keep the rename and lose the data.
            channel.force(false);
        }
        Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    }

    private synchronized FileChannel create() throws IOException {
        if (discarded) {
            throw new IOException("the JVM is shutting down");
        }
        return FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    }

    private void inheritAccess() throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(temporary, PosixFileAttributeView.class);
        if (view == null || !Files.exists(target)) {
            return;
        }
        PosixFileAttributes old = Files.readAttributes(target, PosixFileAttributes.class);
        if (!old.permissions().equals(view.readAttributes().permissions())) {
            view.setPermissions(old.permissions());
        }
        try {
            view.setGroup(old.group());
            view.setOwner(old.owner());
        } catch (FileSystemException _) {
            // Only a privileged user may give a file away. For any other it becomes their own.
        }
    }

    private synchronized void discard() {
        discarded = true;
        try {
            Files.deleteIfExists(temporary);
        } catch (IOException _) {
            // The failure that led here is the one to report.
        }
    }

    private static void unlessShuttingDown(Runnable changeHooks) {
        try {
            changeHooks.run();
        } catch (IllegalStateException _) {
            // Hooks are fixed by now, and the caller may be one: saving a file on the way out must work.
        }
    }
}
