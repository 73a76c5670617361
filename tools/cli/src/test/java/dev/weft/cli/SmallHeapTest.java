package dev.weft.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.Npy;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the program in a JVM with a heap of 16 MiB, which also caps the native memory that the collector owns. */
@Timeout(120)
class SmallHeapTest {
    private static final String SHORTAGE =
            "out of memory: Java's heap of 16 MiB is too small; allow more, as with JAVA_OPTS=-Xmx1g";

    @TempDir
    Path folder;

    private Outcome run(Object... args) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx16m",
                "-XX:+UseG1GC",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        Stream.of(args).map(Object::toString).forEach(command::add);
        Path out = folder.resolve("stdout");
        Path err = folder.resolve("stderr");
        Process weft = new ProcessBuilder(command)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            int exitCode = weft.waitFor();
            String complaint = Files.readAllLines(err).stream()
                    .filter(line -> line.startsWith("weft:"))
                    .findFirst()
                    .map(line -> line + "\n")
                    .orElse("");
            return new Outcome(exitCode, String.join("\n", Files.readAllLines(out)), complaint);
        } finally {
            weft.destroy();
        }
    }

    @Test
    void aHeaderPastTheHeapNamesItsFileAndTheFlag() throws IOException, InterruptedException {
        Path large = folder.resolve("large.safetensors");
        Safetensors.write(large, Map.of(), Map.of("k", "v".repeat(20 << 20)));
        assertEquals(Outcome.failure(large + ": " + SHORTAGE), run("info", large));

        Path small = folder.resolve("small.npy");
        Npy.write(small, Tensor.wrap(new int[1]));
        String complaint = run("view", small, large).err();
        assertTrue(complaint.startsWith("weft: " + large + ": ") && complaint.contains(SHORTAGE), complaint);
    }

    @Test
    void showSummarisesATensorThatDecodesToTwiceTheHeap() throws IOException, InterruptedException {
        ByteBuffer header = ByteBuffer.allocate(96).order(ByteOrder.LITTLE_ENDIAN);
        header.put("GGUF".getBytes(UTF_8)).putInt(3).putLong(1).putLong(0);
        header.putLong(1)
                .put((byte) 'w')
                .putInt(2)
                .putLong(4096)
                .putLong(2048)
                .putInt(8)
                .putLong(0);
        Path model = Files.write(folder.resolve("a.gguf"), header.array());
        try (RandomAccessFile file = new RandomAccessFile(model.toFile(), "rw")) {
            // All is a hole but the last block of Q8_0, which has the scale 1 and starts with -7 and 7.
            file.setLength(96 + 4096 * 2048 / 32 * 34);
            file.seek(file.length() - 34);
            file.write(new byte[] {0, 0x3c, -7, 7});
        }
        Outcome outcome = run("show", model);
        assertTrue(
                outcome.out().endsWith("minimum  -7.\nmaximum  7.\nmean     0.\nNaN      0 of 8388608"),
                outcome::toString);
    }
}
