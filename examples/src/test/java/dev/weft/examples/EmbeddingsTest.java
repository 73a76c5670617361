package dev.weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class EmbeddingsTest {
    private static final int TOKENS = 250_000;
    private static final int WIDTH = 8192;
    private static final long ROW_BYTES = WIDTH / 32 * 34;

    @TempDir
    Path folder;

    /** The heap would not even hold the vocabulary as strings. */
    @Test
    @Timeout(120)
    void aModelPastTwoGibibytesIsReadWithAHeapOfTwelveMebibytes() throws IOException, InterruptedException {
        Path errors = folder.resolve("errors.txt");
        Process example = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx12m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Embeddings.class.getName(),
                        sparseModel().toString(),
                        "word7",
                        "word249999")
                .redirectError(errors.toFile())
                .start();
        try {
            List<String> lines = example.inputReader().lines().toList();
            assertEquals(0, example.waitFor(), Files.readString(errors));
            assertEquals(
                    List.of(
                            "table: Q8_0[250000, 8192]",
                            "word7: token 7, starts with [1.5, 2.0, 0.0, 0.0], cosine to the first 1.000",
                            "word249999: token 249999, starts with [0.0, -4.0, 0.0, 0.0], cosine to the first -0.800"),
                    lines);
        } finally {
            example.destroy();
        }
    }

    /** A table of Q8_0 that is a hole in the file, but for one block in each of two rows. */
    private Path sparseModel() throws IOException {
        ByteBuffer header = ByteBuffer.allocate(TOKENS * 20).order(ByteOrder.LITTLE_ENDIAN);
        header.put("GGUF".getBytes(UTF_8)).putInt(3).putLong(1).putLong(1);
        putString(header, "tokenizer.ggml.tokens").putInt(9).putInt(8).putLong(TOKENS);
        for (int id = 0; id < TOKENS; id++) {
            putString(header, "word" + id);
        }
        putString(header, "token_embd.weight")
                .putInt(2)
                .putLong(WIDTH)
                .putLong(TOKENS)
                .putInt(8)
                .putLong(0);
        int dataStart = Math.ceilDiv(header.position(), 32) * 32;

        Path path = folder.resolve("model.gguf");
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.write(header.array(), 0, dataStart);
            file.setLength(dataStart + TOKENS * ROW_BYTES);
            file.seek(dataStart + 7 * ROW_BYTES);
            file.writeShort(Short.reverseBytes(Float.floatToFloat16(0.5f)));
            file.write(new byte[] {3, 4});
            file.seek(dataStart + (TOKENS - 1) * ROW_BYTES);
            file.writeShort(Short.reverseBytes(Float.floatToFloat16(2)));
            file.write(new byte[] {0, -2});
        }
        return path;
    }

    private static ByteBuffer putString(ByteBuffer header, String ascii) {
        return header.putLong(ascii.length()).put(ascii.getBytes(UTF_8));
    }
}
