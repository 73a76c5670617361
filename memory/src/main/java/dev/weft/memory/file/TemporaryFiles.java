package dev.weft.memory.file;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The temporary files of one save. Any that is still there is deleted on closing, or as the JVM's last act.
 *
 * <p>A shutdown hook must not delete them, since the program's own hook may be waiting for the save. The JDK's list of
 * files to delete on exit runs after all hooks, but never forgets a name. So a name joins it only once shutdown begins.
 */
final class TemporaryFiles implements AutoCloseable {
    private final List<Path> files = new ArrayList<>();
    private final Thread hook = new Thread(null, this::onShutdown, "weft-temporary-files", 0, false);
    private boolean shuttingDown;

    static TemporaryFiles open() {
        TemporaryFiles files = new TemporaryFiles();
        try {
            Runtime.getRuntime().addShutdownHook(files.hook);
        } catch (IllegalStateException _) {
            // Hooks are fixed by now, and the caller may be one: saving a file on the way out must work.
            files.onShutdown();
        }
        return files;
    }

    private TemporaryFiles() {}

    /** Not derived from the target's name, which may be as long as a name can be. */
    static Path nameBeside(Path target) {
        return target.resolveSibling(
                ".weft-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
    }

    synchronized FileChannel create(Path file) throws IOException {
        if (shuttingDown) {
            try {
                deleteOnExit(file);
            } catch (IllegalStateException e) {
                throw new IOException("the JVM is shutting down", e);
            }
        }
        FileChannel channel = FileChannel.open(
                file, StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE);
        files.add(file);
        return channel;
    }

    private synchronized void onShutdown() {
        shuttingDown = true;
        files.forEach(TemporaryFiles::deleteOnExit);
    }

    private static void deleteOnExit(Path file) {
        if (file.getFileSystem().equals(FileSystems.getDefault())) {
            file.toFile().deleteOnExit();
        }
    }

    @Override
    public synchronized void close() {
        for (Path file : files) {
            try {
                Files.deleteIfExists(file);
            } catch (IOException _) {
                // The failure that led here is the one to report.
            }
        }
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException _) {
            // Shutdown has begun, and the hook does no harm.
        }
    }
}
