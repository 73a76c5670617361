package dev.weft.bench.suite;

import dev.weft.bench.report.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where a suite that works on files keeps them, and how large its checkpoint is. */
public record Disk(Path folder, double gigabytes) {
    public static final Disk DEFAULT = new Disk(Path.of(""), 8);

    public Disk {
        if (!(gigabytes > 0)) {
            throw new IllegalArgumentException("--size must be positive, not " + gigabytes);
        }
    }

    void requireRoomFor(int copies) throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new IllegalArgumentException(folder + ": not a folder");
        }
        double free = Files.getFileStore(folder).getUsableSpace() / 1e9;
        if (free < copies * gigabytes) {
            throw new IllegalArgumentException(folder.toAbsolutePath() + ": the suite needs "
                    + Table.decimal(copies * gigabytes, 1) + " GB, and " + Table.decimal(free, 1) + " GB are free");
        }
    }
}
