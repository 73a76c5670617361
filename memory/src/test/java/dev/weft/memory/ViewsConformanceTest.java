package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.weft.memory.machine.Settings;
import dev.weft.views.PadMode;
import dev.weft.views.Shape;
import dev.weft.views.Viewable;
import dev.weft.views.index.RowMajor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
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
        Settings settings = Settings.current().eager();
        return cases.stream()
                .map(json -> DynamicTest.dynamicTest(json.get("shape") + " " + json.get("steps"), () -> {
                    try (Arena arena = Arena.ofConfined()) {
                        settings.run(() -> check(json, arena));
                    }
                }));
    }

    private static void check(JsonObject json, Arena arena) {
        int width = json.has("width") ? json.get("width").getAsInt() : Long.BYTES;
        DType dtype = BY_WIDTH.get(Integer.numberOfTrailingZeros(width));
        Tensor source = Tensor.allocate(arena, dtype, longs(json.get("shape"))).withOrder(ByteOrder.LITTLE_ENDIAN);
        if (json.has("refused")) {
            RuntimeException refusal = assertThrows(RuntimeException.class, () -> view(source, json));
            assertTrue(refusal instanceof IllegalArgumentException || refusal instanceof IndexOutOfBoundsException);
            return;
        }
        long[] numbers = LongStream.range(0, source.shape().size()).toArray();
        byte[] memory = packed(json.has("values") ? numbers : noise(0, numbers.length), width);
        source.segment().copyFrom(MemorySegment.ofArray(memory));
        Tensor view = view(source, json);
        assertEquals(Shape.of(longs(json.get("result_shape"))), view.shape());

        // The same steps over a counting source show where each element lies, and a fill is negative.
        Tensor counting = Tensor.wrap(MemorySegment.ofArray(numbers), DType.INT64, source.shape());
        long[] places = readByElement(view(counting, json));
        byte[] elements = gathered(memory, places, width);
        if (json.has("values")) {
            assertArrayEquals(longs(json.get("values")), places);
        } else {
            CRC32 crc = new CRC32();
            crc.update(elements);
            assertEquals(json.get("crc32").getAsLong(), crc.getValue());
        }

        Tensor dense = Tensor.allocate(arena, dtype, view.shape()).withOrder(ByteOrder.LITTLE_ENDIAN);
        view.copyTo(dense);
        assertEquals(-1, MemorySegment.ofArray(elements).mismatch(dense.segment()));
        if (json.has("repeats")) {
            assertThrows(IllegalArgumentException.class, () -> dense.copyTo(view));
        } else {
            checkWrite(dense, view, memory, places);
        }
    }

    private static void checkWrite(Tensor dense, Tensor view, byte[] memory, long[] places) {
        int width = view.dtype().byteSize();
        byte[] values = packed(noise(1, places.length), width);
        for (int k = 0; k < places.length; k++) {
            if (places[k] >= 0) {
                System.arraycopy(values, k * width, memory, (int) places[k] * width, width);
            }
        }
        dense.segment().copyFrom(MemorySegment.ofArray(values));
        dense.copyTo(view);
        assertEquals(-1, MemorySegment.ofArray(memory).mismatch(view.segment()));
    }

    private static long[] readByElement(Tensor view) {
        long[] elements = new long[(int) view.shape().size()];
        long[] position = new long[view.shape().rank()];
        for (int k = 0; k < elements.length; k++, RowMajor.advance(view.shape(), position)) {
            elements[k] = view.getLong(position);
        }
        return elements;
    }

    /** The elements at these places. A negative place stands for itself. */
    private static byte[] gathered(byte[] memory, long[] places, int width) {
        byte[] elements = packed(places, width);
        for (int k = 0; k < places.length; k++) {
            if (places[k] >= 0) {
                System.arraycopy(memory, (int) places[k] * width, elements, k * width, width);
            }
        }
        return elements;
    }

    /** The low bytes of each value, little-endian. */
    private static byte[] packed(long[] values, int width) {
        // Each value overwrites the high bytes of the one before it.
        ByteBuffer bytes =
                ByteBuffer.allocate(values.length * width + Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (int k = 0; k < values.length; k++) {
            bytes.putLong(k * width, values[k]);
        }
        return Arrays.copyOf(bytes.array(), values.length * width);
    }

    private static long[] noise(long seed, int count) {
        SplittableRandom random = new SplittableRandom(seed);
        long[] values = new long[count];
        for (int k = 0; k < count; k++) {
            values[k] = random.nextLong();
        }
        return values;
    }

    private static Tensor view(Tensor source, JsonObject json) {
        Tensor view = source;
        for (JsonElement step : json.getAsJsonArray("steps")) {
            view = apply(view, step.getAsJsonArray());
        }
        return view;
    }

    static <V extends Viewable<V>> V apply(V view, JsonArray step) {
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
