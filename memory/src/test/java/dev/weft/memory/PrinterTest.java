package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PrinterTest {
    /** Made by reference/print_cases.py. */
    static List<JsonObject> cases() throws IOException {
        return Cases.lines(Path.of("src/test/resources/printed.jsonl"));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("cases")
    void printsAsNumPyDoes(JsonObject example) {
        byte[] bytes = HexFormat.of().parseHex(example.get("bytes").getAsString());
        long[] extents = new Gson().fromJson(example.get("shape"), long[].class);
        long size = Arrays.stream(extents).reduce(1, Math::multiplyExact);
        Tensor values = Tensor.wrap(
                ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN),
                DType.parse(example.get("dtype").getAsString()));
        Tensor tensor = values.broadcast(size, values.shape().size())
                .reshape(size * values.shape().size())
                .slice(":" + size)
                .reshape(extents);
        assertEquals(tensor.describe() + "\n" + example.get("text").getAsString(), tensor.toString());
    }

    @Test
    void printsTypesThatNumPyLacksAsFloat32() {
        Tensor tensor = Tensor.wrap(new short[] {0x3DCD, 0x4000}).reinterpret(DType.BFLOAT16);
        assertEquals("bfloat16[2]\n[0.10009766 2.        ]", tensor.toString());
    }

    @Test
    void printsFills() {
        assertEquals(
                "int32[3]\n[-1  4  5]",
                Tensor.wrap(new int[] {4, 5}).pad(new long[][] {{1, 0}}, -1).toString());
    }

    @Test
    void readsOnlyWhatItShows() {
        assertEquals(
                "int32[4611686018427387904]\n[7 7 7 ... 7 7 7]",
                Tensor.wrap(new int[] {7}).broadcast(1L << 62).toString());
    }

    @Test
    void staysShortAtAnyRank() {
        long[] extents = new long[62];
        Arrays.fill(extents, 2);
        String text = Tensor.wrap(new byte[] {9}).broadcast(extents).toString();
        assertEquals(8192, text.chars().filter(c -> c == '9').count());
        assertTrue(text.endsWith("\n ...]"));
    }

    @Test
    void givesTheCauseWhereItCannotRead() {
        Tensor tensor;
        try (Arena arena = Arena.ofConfined()) {
            tensor = Tensor.allocate(arena, DType.FLOAT32, 2, 3);
            String elsewhere = CompletableFuture.supplyAsync(tensor::toString, task -> new Thread(task).start())
                    .join();
            assertTrue(elsewhere.matches("float32\\[2, 3] \\(unreadable: .*thread.*\\)"), elsewhere);
        }
        assertTrue(tensor.toString().matches("float32\\[2, 3] \\(unreadable: .*closed.*\\)"), tensor::toString);
    }
}
