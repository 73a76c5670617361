package dev.weft.bench.report;

import dev.weft.memory.TextFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A result file. It is refused before the benchmarks run and not after, and it appears whole or not at all. */
public final class Output {
    /** Far more than any command writes. */
    private static final int LONGEST_RESULT = 64 << 20;

    private final Path file;

    private Output(Path file) {
        this.file = file;
    }

    /** Refuses a file that cannot be written and, unless it is to be replaced, one that holds no result of this kind. */
    public static Output of(Path file, ResultKind kind, boolean replace) throws IOException {
        requireWritable(file);
        if (!replace && Files.isRegularFile(file) && !holdsOnly(file, kind)) {
            throw new FileAlreadyExistsException(
                    file.toString(),
                    null,
                    "cannot write: it holds something that is no " + kind.description()
                            + ", which would be lost; choose another file, or ask to replace it (--replace)");
        }
        return new Output(file);
    }

    private static boolean holdsOnly(Path file, ResultKind kind) throws IOException {
        if (Files.size(file) > LONGEST_RESULT) {
            return false;
        }
        String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replace("\uFEFF", "");
        return text.isBlank() || kind.matches(text);
    }

    private static void requireWritable(Path file) {
        Path folder = file.toAbsolutePath().getParent();
        if (folder == null || Files.isDirectory(file)) {
            throw new IllegalArgumentException(file + ": a folder, not a file");
        }
        if (!Files.isDirectory(folder) || !Files.isWritable(Files.exists(file) ? file : folder)) {
            throw new IllegalArgumentException(file + ": its folder is missing, or it cannot be written");
        }
    }

    public void write(String text) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            Files.writeString(file, text); // A pipe or a device cannot be replaced.
            return;
        }
        TextFile.write(file, text);
    }
}
