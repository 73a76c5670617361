package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class NpyConformanceTest {
    private static final Map<String, String> UNSUPPORTED =
            Map.of("objects.npy", "'|O'", "strings.npy", "'<U2'", "records.npy", "[('f0', '<i4'), ('f1', '<f8')]");

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> everyNpyFile() throws IOException {
        JsonObject all = JsonParser.parseString(Files.readString(Cases.path("files/expected.json")))
                .getAsJsonObject();
        List<String> names =
                all.keySet().stream().filter(name -> name.endsWith(".npy")).toList();
        assertTrue(names.size() > 0, "expected.json lists no npy file");
        return names.stream().map(name -> dynamicTest(name, () -> check(name, all.getAsJsonObject(name))));
    }

    private void check(String name, JsonObject expected) throws IOException {
        Path file = Cases.path("files/" + name);
        try (Arena arena = Arena.ofConfined()) {
            if (expected.has("refused")) {
                String message = assertThrows(IOException.class, () -> Npy.map(file, arena))
                        .getMessage();
                String cause = expected.get("refused")
                        .getAsString()
                        .replace(", named in the message", " " + UNSUPPORTED.getOrDefault(name, ""));
                assertTrue(message.contains(name) && message.contains(cause), message);
                return;
            }
            Tensor mapped = Npy.map(file, arena);
            assertHolds(expected, mapped, arena);
            assertHolds(expected, Npy.read(file, arena), arena);

            Path copy = folder.resolve(name);
            WriteOptions defaults = WriteOptions.defaults();
            for (WriteOptions options : List.of(defaults, defaults.columnMajor().order(ByteOrder.BIG_ENDIAN))) {
                Npy.write(copy, mapped, options);
                assertHolds(expected, Npy.read(copy, arena), arena);
            }
        }
    }

    private static void assertHolds(JsonObject expected, Tensor tensor, Arena arena) {
        assertEquals(expected.get("dtype").getAsString(), tensor.dtype().toString());
        assertEquals(Shape.of(new Gson().fromJson(expected.get("shape"), long[].class)), tensor.shape());
        Tensor dense = Tensor.allocate(arena, tensor.dtype(), tensor.shape()).withOrder(ByteOrder.LITTLE_ENDIAN);
        tensor.copyTo(dense);
        CRC32 crc = new CRC32();
        crc.update(dense.segment().asByteBuffer());
        assertEquals(expected.get("crc32").getAsLong(), crc.getValue());
    }
}
