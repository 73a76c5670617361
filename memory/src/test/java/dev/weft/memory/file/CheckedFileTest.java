package dev.weft.memory.file;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckedFileTest {
    /** A second write to a mapped page leaves the times alone, as any write does within one tick of a coarse clock. */
    @Test
    void noticesARewriteWithinOneTickOfTheClock(@TempDir Path folder) throws IOException {
        Path path = Files.write(folder.resolve("a"), new byte[8]);
        try (Arena arena = Arena.ofConfined();
                FileChannel channel = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            MemorySegment contents =
                    channel.map(MapMode.READ_WRITE, 0, 8, arena).fill((byte) 1);
            try (CheckedFile file = CheckedFile.open(path, Duration.ofHours(1))) {
                assertEquals(1, file.read());
                file.requireUnchanged();
                contents.fill((byte) 2);
                assertEquals(2, file.read());
                assertThrows(IOException.class, file::requireUnchanged);
            }
        }
    }
}
