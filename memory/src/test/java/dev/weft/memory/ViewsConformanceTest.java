package dev.weft.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.weft.memory.element.Bits;
import dev.weft.memory.engine.Engine;
import dev.weft.views.PadMode;
import dev.weft.views.Shape;
import dev.weft.views.index.RowMajor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** NumPy's answers for chains of views: by element reads, by a copy out of the view, and by a copy into it. */
class ViewsConformanceTest {
    private static final Gson GSON = new Gson();
    private static final List<DType> BY_WIDTH = List.of(DType.INT8, DType.INT16, DType.INT32, DType.INT64);

    @TestFactory
    Stream<DynamicTest> everyCaseHolds() throws IOException {
        List<JsonObject> cases = Cases.lines(Cases.path("views.jsonl"));
        assertTrue(cases.size() > 0);
        Engine engine = Engine.current().eager();
        return cases.stream()
                .map(json -> DynamicTest.dynamicTest(json.get("shape") + " " + json.get("steps"), () -> {
                    try (Arena arena = Arena.ofConfined()) {
                        Engines.with(engine, () -> check(json, arena));
                    }
                }));
    }

    private static void check(JsonObject json, Arena arena) {
        int width = json.has("width") ? json.get("width").getAsInt() : Long.BYTES;
        DType dtype = BY_WIDTH.get(Integer.numberOfTrailingZeros(width));
        Tensor source = Tensor.allocate(arena, dtype, longs(json.get("shape")));
        if (json.has("refused")) {
            RuntimeException refusal = assertThrows(RuntimeException.class, () -> view(source, json));
            assertTrue(refusal instanceof IllegalArgumentException || refusal instanceof IndexOutOfBoundsException);
            return;
        }
        SplittableRandom noise = new SplittableRandom(0);
        for (long k = 0; k < source.shape().size(); k++) {
            Bits.store(source.segment(), k * width, width, json.has("values") ? k : noise.nextLong());
        }
        Tensor view = view(source, json);
        assertEquals(Shape.of(longs(json.get("result_shape"))), view.shape());

        Tensor copied = Tensor.allocate(arena, dtype, view.shape());
        view.copyTo(copied);
        for (Tensor result : List.of(readByElement(view, arena), copied)) {
            if (json.has("values")) {
                assertArrayEquals(longs(json.get("values")), elements(result));
            } else {
                assertEquals(json.get("crc32").getAsLong(), checksum(result, arena));
            }
        }
        checkWrite(json, source, view, arena);
    }

    private static void checkWrite(JsonObject json, Tensor source, Tensor view, Arena arena) {
        Tensor values = Tensor.allocate(arena, view.dtype(), view.shape());
        if (json.has("repeats")) {
            assertThrows(IllegalArgumentException.class, () -> values.copyTo(view));
            return;
        }
        // The same steps over a counting source show where each write must land, and a fill is negative.
        long[] places = json.has("values")
                ? longs(json.get("values"))
                : elements(readByElement(view(counting(source.shape()), json), arena));
        int width = view.dtype().byteSize();
        MemorySegment expected = arena.allocate(source.segment().byteSize()).copyFrom(source.segment());
        SplittableRandom noise = new SplittableRandom(1);
        for (int k = 0; k < places.length; k++) {
            long value = noise.nextLong();
            Bits.store(values.segment(), (long) k * width, width, value);
            if (places[k] >= 0) {
                Bits.store(expected, places[k] * width, width, value);
            }
        }
        values.copyTo(view);
        assertEquals(-1, expected.mismatch(source.segment()));
    }

    private static Tensor counting(Shape shape) {
        return Tensor.wrap(
                MemorySegment.ofArray(LongStream.range(0, shape.size()).toArray()), DType.INT64, shape);
    }

    private static Tensor readByElement(Tensor view, Arena arena) {
        Tensor result = Tensor.allocate(arena, view.dtype(), view.shape());
        int width = view.dtype().byteSize();
        long[] position = new long[view.shape().rank()];
        for (long k = 0; k < view.shape().size(); k++, RowMajor.advance(view.shape(), position)) {
            Bits.store(result.segment(), k * width, width, view.getLong(position));
        }
        return result;
    }

    private static long[] elements(Tensor dense) {
        int width = dense.dtype().byteSize();
        return LongStream.range(0, dense.shape().size())
                .map(k -> Bits.load(dense.segment(), k * width, width))
                .toArray();
    }

    private static long checksum(Tensor dense, Arena arena) {
        Tensor little = Tensor.allocate(arena, dense.dtype(), dense.shape()).withOrder(ByteOrder.LITTLE_ENDIAN);
        dense.copyTo(little);
        CRC32 crc = new CRC32();
        crc.update(little.segment().toArray(JAVA_BYTE));
        return crc.getValue();
    }

    private static Tensor view(Tensor source, JsonObject json) {
        Tensor view = source;
        for (JsonElement step : json.getAsJsonArray("steps")) {
            view = apply(view, step.getAsJsonArray());
        }
        return view;
    }

    private static Tensor apply(Tensor view, JsonArray step) {
        JsonElement first = step.get(1);
        return switch (step.get(0).getAsString()) {
            case "slice" -> view.slice(first.getAsString());
            case "permute" -> view.permute(GSON.fromJson(first, int[].class));
            case "reshape" -> view.reshape(longs(first));
            case "broadcast" -> view.broadcast(longs(first));
            case "flip" -> view.flip(GSON.fromJson(first, int[].class));
            case "roll" -> view.roll(first.getAsInt(), step.get(2).getAsLong());
            case "diagonal" ->
                view.diagonal(
                        first.getAsLong(), step.get(2).getAsInt(), step.get(3).getAsInt());
            case "take" -> view.take(first.getAsInt(), longs(step.get(2)));
            case "tile" -> view.tiles(longs(first), step.get(2).getAsLong());
            case "windows" ->
                view.windows(
                        first.getAsInt(),
                        step.get(2).getAsLong(),
                        step.get(3).getAsLong(),
                        step.get(4).getAsLong());
            case "pad" -> {
                long[][] widths = GSON.fromJson(first, long[][].class);
                PadMode mode = PadMode.valueOf(step.get(2).getAsString().toUpperCase(Locale.ROOT));
                yield step.size() > 3 ? view.pad(widths, step.get(3).getAsLong()) : view.pad(widths, mode);
            }
            default -> throw new AssertionError("unknown step " + step);
        };
    }

    private static long[] longs(JsonElement json) {
        return GSON.fromJson(json, long[].class);
    }
}
