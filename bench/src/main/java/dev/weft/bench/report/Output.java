package dev.weft.bench.report;

import dev.weft.memory.TextFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A result file. It is refused before the benchmarks run and not after, and it appears whole or not at all. */
public record Output(Path file) {
    public Output {
        check(file);
    }

    public static void check(Path file) {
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
