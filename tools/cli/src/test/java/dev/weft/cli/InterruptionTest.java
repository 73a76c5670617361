package dev.weft.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class InterruptionTest {
    /** A hole in a sparse file, and far more than can be written before the signal comes. */
    private static final long BYTES = 8L << 30;

    @TempDir
    Path inputs;

    @TempDir
    Path outputs;

    @ParameterizedTest
    @CsvSource({"view, out.npy, 2", "view, out.npz, 1", "reshard, out.safetensors, 1"})
    void sigtermEndsACommandInSilenceAndLeavesNothing(String command, String output, String threads)
            throws IOException, InterruptedException {
        Process weft = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        command,
                        largeInput().toString(),
                        outputs.resolve(output).toString(),
                        "--threads",
                        threads)
                .start();
        try {
            while (written().stream().noneMatch(Files::isRegularFile)) {
                assertTrue(weft.isAlive());
                Thread.sleep(10);
            }
        } finally {
            weft.toHandle().destroy();
            weft.waitFor();
        }
        assertEquals(128 + 15, weft.exitValue());
        assertEquals(List.of(), written());
        assertEquals(
                List.of(),
                weft.errorReader()
                        .lines()
                        .filter(line -> line.startsWith("weft:") || line.contains("Exception"))
                        .toList());
    }

    private Path largeInput() throws IOException {
        Path file = inputs.resolve("large.safetensors");
        String header = "{\"w\":{\"dtype\":\"U8\",\"shape\":[%d],\"data_offsets\":[0,%d]}}".formatted(BYTES, BYTES);
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.writeLong(Long.reverseBytes(header.length()));
            sparse.write(header.getBytes(StandardCharsets.UTF_8));
            sparse.setLength(sparse.length() + BYTES);
        }
        return file;
    }

    private List<Path> written() throws IOException {
        try (Stream<Path> files = Files.walk(outputs)) {
            return files.skip(1).toList();
        }
    }
}
