package dev.weft.memory.file;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.Function;

/** Writes a checkpoint in parts. No part gets its name until all are written, and the index gets its own last. */
public final class PartsWriter {
    private PartsWriter() {}

    public static void write(SplitCheckpoint checkpoint, Function<SafetensorsHeader, AtomicFile.Content> contentOf)
            throws IOException {
        Path index = checkpoint.index();
        if (Files.exists(index, LinkOption.NOFOLLOW_LINKS)) {
            throw new FileAlreadyExistsException(
                    index.toString(), null, "cannot write: it exists, and its parts cannot all be replaced at once");
        }
        long dataSize = checkpoint.parts().values().stream()
                .flatMap(header -> header.entries().values().stream())
                .mapToLong(SafetensorsEntry::byteSize)
                .sum();
        byte[] text = SafetensorsIndex.of(checkpoint.parts()).encode(dataSize);
        SequencedMap<Path, AtomicFile.Content> files = new LinkedHashMap<>();
        checkpoint.parts().forEach((name, header) -> files.put(index.resolveSibling(name), contentOf.apply(header)));
        files.put(index, channel -> Channels.newOutputStream(channel).write(text));
        AtomicFile.writeAll(files);
    }
}
