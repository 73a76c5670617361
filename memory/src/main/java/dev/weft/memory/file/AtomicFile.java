package dev.weft.memory.file;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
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

    /** The same for a writer that needs the file's temporary name, and has a result. */
    @FunctionalInterface
    interface Maker<T> {
        T make(Path temporary, FileChannel channel) throws IOException;
    }

    @FunctionalInterface
    private interface Draft {
        void writeTo(Path temporary, FileChannel channel) throws IOException;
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
            renameAll(List.of(writeTemporary(path, later, (_, channel) -> content.writeTo(channel), temporaries)));
        }
    }

    /** The same, and returns what the maker did. */
    static <T> T create(Path path, Maker<T> maker) throws IOException {
        List<T> made = new ArrayList<>();
        try (TemporaryFiles temporaries = TemporaryFiles.open()) {
            Draft draft = (temporary, channel) -> made.add(maker.make(temporary, channel));
            renameAll(List.of(writeTemporary(path, null, draft, temporaries)));
        }
        return made.getFirst();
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
                Draft draft = (_, channel) -> each.getValue().writeTo(channel);
                written.add(writeTemporary(each.getKey(), null, draft, temporaries));
            }
            renameAll(written);
        }
    }

    private static AtomicFile writeTemporary(
            Path path, @Nullable Destination later, Draft draft, TemporaryFiles temporaries) throws IOException {
        try {
            Destination target = Destination.of(path);
            Path temporary = TemporaryFiles.nameBeside(target.file());
            try (FileChannel channel = temporaries.create(temporary)) {
                Objects.requireNonNullElse(later, target).passAccessTo(temporary);
                draft.writeTo(temporary, channel);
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
                rename(file.temporary, file.target);
            } catch (IOException e) {
                created.forEach(each -> each.takeBack(e));
                throw FileErrors.of("write", file.path, e);
            }
            if (isNew) {
                created.add(file);
            }
        }
    }

    /** Gives a finished file its name in one step, and replaces any file that has it. The caller names the path. */
    public static void rename(Path finished, Path target) throws IOException {
        try {
            // Whether an atomic move alone replaces is each file system's choice. That of a zip does not.
            Files.move(finished, target, StandardCopyOption.ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING);
        } catch (AccessDeniedException e) {
            // The permissions have been checked, so "permission denied" would mislead.
            throw new IOException("the system refuses the rename, as Windows does while a file is mapped or open", e);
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
