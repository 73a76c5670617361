package dev.weft.memory.file;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;

/** A file that appears whole or not at all: it is written under a temporary name in its folder, then renamed. */
public final class AtomicFile {
    /** What goes into the file. */
    @FunctionalInterface
    public interface Content {
        void writeTo(FileChannel channel) throws IOException;
    }

    private final Destination target;
    private final Path temporary;
    private boolean discarded;

    private AtomicFile(Destination target) {
        this.target = target;
        // Not derived from the target's name, which may be as long as a name can be.
        String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
        this.temporary = target.file().resolveSibling(".weft-" + unique + ".tmp");
    }

    /** Writes or replaces a file. No temporary file outlives a failure, or a signal that lets the JVM shut down. */
    public static void write(Path path, Content content) throws IOException {
        try {
            AtomicFile file = new AtomicFile(Destination.of(path));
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

    private void publish(Content content) throws IOException {
        try (FileChannel channel = create()) {
            target.passAccessTo(temporary);
            content.writeTo(channel);
            // Or a power cut could keep the rename and lose the data.
            channel.force(false);
        }
        Files.move(temporary, target.file(), StandardCopyOption.ATOMIC_MOVE);
    }

    private synchronized FileChannel create() throws IOException {
        if (discarded) {
            throw new IOException("the JVM is shutting down");
        }
        return FileChannel.open(temporary, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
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
