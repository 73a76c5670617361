package dev.weft.memory.file;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** A file that appears whole or not at all: it is written under a temporary name in its folder, then renamed. */
public final class AtomicFile {
    /** What goes into the file. */
    @FunctionalInterface
    public interface Content {
        void writeTo(FileChannel channel) throws IOException;
    }

    private final Path path;
    private final Path target;
    private final Path temporary;

    private AtomicFile(Path path, Path target, Path temporary) {
        this.path = path;
        this.target = target;
        this.temporary = temporary;
    }

    /**
     * Writes or replaces a file. No temporary file outlives a failure, or a signal that lets the JVM shut down. The
     * write goes on for as long as any shutdown hook runs.
     */
    public static void write(Path path, Content content) throws IOException {
        writeAll(new LinkedHashMap<>(Map.of(path, content)));
    }

    /** The same for a file that is to replace {@code later} by another rename, and so takes its mode and owner. */
    public static void write(Path path, Destination later, Content content) throws IOException {
        try (TemporaryFiles temporaries = TemporaryFiles.open()) {
            renameAll(List.of(writeTemporary(path, later, content, temporaries)));
        }
    }

    /** The same for a text, in UTF-8. */
    public static void writeString(Path path, String text) throws IOException {
        write(path, channel -> Channels.newOutputStream(channel).write(text.getBytes(StandardCharsets.UTF_8)));
    }

    /** The same for several files. None is renamed until all are written, and then they are in this order. */
    public static void writeAll(SequencedMap<Path, Content> contents) throws IOException {
        try (TemporaryFiles temporaries = TemporaryFiles.open()) {
            List<AtomicFile> written = new ArrayList<>();
            for (Map.Entry<Path, Content> each : contents.entrySet()) {
                written.add(writeTemporary(each.getKey(), null, each.getValue(), temporaries));
            }
            renameAll(written);
        }
    }

    private static AtomicFile writeTemporary(
            Path path, @Nullable Destination later, Content content, TemporaryFiles temporaries) throws IOException {
        try {
            Destination target = Destination.of(path);
            Path temporary = TemporaryFiles.nameBeside(target.file());
            try (FileChannel channel = temporaries.create(temporary)) {
                Objects.requireNonNullElse(later, target).passAccessTo(temporary);
                content.writeTo(channel);
                // Or a power cut could keep the rename and lose the data.
                channel.force(false);
            }
            return new AtomicFile(path, target.file(), temporary);
        } catch (IOException e) {
            throw FileErrors.of("write", path, e);
        }
    }

    /** If one rename fails, the files before it that replaced nothing get their temporary names back. */
    private static void renameAll(List<AtomicFile> files) throws IOException {
        List<AtomicFile> created = new ArrayList<>();
        for (AtomicFile file : files) {
            boolean isNew = Files.notExists(file.target);
            try {
                Files.move(file.temporary, file.target, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                created.forEach(each -> each.takeBack(e));
                throw FileErrors.of("write", file.path, e);
            }
            if (isNew) {
                created.add(file);
            }
        }
    }

    private void takeBack(IOException failure) {
        try {
            Files.move(target, temporary, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
    }
}
