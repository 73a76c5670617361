package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The cases that {@code reference/indexing_cases.py} writes. */
class IndexingNumpyTest {
    static List<JsonObject> cases() throws IOException {
        return Cases.lines(Path.of("src/test/resources/indexing.jsonl"));
    }

    @ParameterizedTest(name = "line {index}")
    @MethodSource("cases")
    void agreesWithNumpy(JsonObject line) {
        String op = line.get("op").getAsString();
        Tensor data = tensor(line, "data");
        Tensor target = line.has("values")
                ? data
                : Tensor.allocate(Arena.ofAuto(), data.dtype(), shape(line.get("shape")))
                        .withOrder(ByteOrder.LITTLE_ENDIAN);
        if (line.has("result")) {
            run(op, line, data, target);
            assertEquals(tensor(line, "result").shape(), target.shape());
            assertArrayEquals(bytes(tensor(line, "result")), bytes(target));
        } else {
            assertThrows(IndexOutOfBoundsException.class, () -> run(op, line, data, target));
            assertArrayEquals(bytes(tensor(line, "data")), bytes(data));
        }
    }

    private static void run(String op, JsonObject line, Tensor data, Tensor target) {
        if (line.has("mask")) {
            Tensor mask = tensor(line, "mask");
            long count = op.equals("select")
                    ? Indexing.maskedSelect(data, mask, target)
                    : Indexing.maskedAssign(data, mask, tensor(line, "values"));
            assertEquals(Indexing.countNonzero(mask), count);
            return;
        }
        int axis = line.get("axis").getAsInt();
        Tensor indices = tensor(line, "indices");
        switch (op) {
            case "take" -> Indexing.take(data, axis, indices, target);
            case "put" -> Indexing.put(data, axis, indices, tensor(line, "values"));
            case "add" -> Indexing.add(data, axis, indices, tensor(line, "values"));
            case "takeAlongAxis" -> Indexing.takeAlongAxis(data, axis, indices, target);
            case "putAlongAxis" -> Indexing.putAlongAxis(data, axis, indices, tensor(line, "values"));
            case "addAlongAxis" -> Indexing.addAlongAxis(data, axis, indices, tensor(line, "values"));
            default -> throw new AssertionError(op);
        }
    }

    private static Tensor tensor(JsonObject line, String name) {
        JsonArray parts = line.getAsJsonArray(name);
        byte[] bytes = Base64.getDecoder().decode(parts.get(2).getAsString());
        return Tensor.wrap(
                        MemorySegment.ofArray(bytes), DType.parse(parts.get(0).getAsString()), shape(parts.get(1)))
                .withOrder(ByteOrder.LITTLE_ENDIAN);
    }

    private static Shape shape(JsonElement extents) {
        return Shape.of(extents.getAsJsonArray().asList().stream()
                .mapToLong(JsonElement::getAsLong)
                .toArray());
    }

    private static byte[] bytes(Tensor tensor) {
        return tensor.segment().toArray(ValueLayout.JAVA_BYTE);
    }
}
