package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import dev.weft.memory.machine.Settings;
import dev.weft.views.PadMode;
import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ResizeTest {
    private static final Gson GSON = new Gson();
    private static final List<Filter> WEIGHING = List.copyOf(EnumSet.complementOf(EnumSet.of(Filter.NEAREST)));

    private final Arena arena = Arena.ofAuto();

    private Tensor pixels(DType dtype, long... extents) {
        long size = LongStream.of(extents).reduce(1, Math::multiplyExact);
        return Tensor.wrap(LongStream.range(0, size).map(k -> k * k * 7 % 251).toArray(), extents)
                .cast(arena, dtype);
    }

    @Test
    void agreesWithPyTorchAndOpenCv() throws IOException {
        List<JsonObject> cases = Cases.lines(Path.of("src/test/resources/resizes.jsonl"));
        assertTrue(cases.size() > 100);
        for (JsonObject json : cases) {
            long[] shape = GSON.fromJson(json.get("shape"), long[].class);
            double[] values = GSON.fromJson(json.get("values"), double[].class);
            Filter filter = Filter.valueOf(json.get("filter").getAsString().toUpperCase(Locale.ROOT));
            // The answers are those of float32, whose centres differ from those of float64 on a long axis.
            for (DType dtype : List.of(DType.FLOAT32, shape[1] < 1000 ? DType.FLOAT64 : DType.FLOAT32, DType.UINT8)) {
                Tensor result = Formula.of(pixels(dtype, shape[0], shape[1], 3))
                        .resize(filter, GSON.fromJson(json.get("size"), long[].class))
                        .copy(arena);
                assertEquals(dtype, result.dtype());
                for (int k = 0; k < values.length; k++) {
                    double expected = dtype == DType.UINT8 ? Math.clamp(values[k], 0, 255) : values[k];
                    double actual =
                            result.reshape(-1).getDouble(k * json.get("every").getAsLong());
                    assertEquals(expected, actual, dtype == DType.UINT8 ? 0.65 : 0.025, () -> dtype + " " + json);
                }
            }
        }
    }

    /** The reference resizes one channel at a time, without vectors, so it takes none of the quick routes. */
    @Test
    void everyTierAndLayoutGivesTheSameBits() {
        List<Settings> tiers = TestSettings.tiers();
        for (int seed = 0; seed < 160 * Integer.getInteger("weft.rounds", 1); seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            DType dtype = List.of(DType.UINT8, DType.UINT8, DType.FLOAT32, DType.BFLOAT16)
                    .get(random.nextInt(4));
            Filter filter = WEIGHING.get(random.nextInt(WEIGHING.size()));
            Tensor source = pixels(dtype, 2, side(random), side(random), random.nextInt(1, 6));
            long[] size = {side(random), side(random)};
            Tensor expected = Tensor.allocate(arena, dtype, 2, size[0], size[1], source.extent(3));
            TestSettings.at(0).run(() -> {
                for (int channel = 0; channel < source.extent(3); channel++) {
                    Tensor plane = source.select(3, channel).copy(arena);
                    Formula.of(plane).resize(filter, new int[] {1, 2}, size).copyTo(expected.select(3, channel));
                }
            });
            Tensor view = laidOut(source, random);
            Settings tier = tiers.get(seed % tiers.size());
            Formula resized = Formula.of(view).resize(filter, new int[] {1, 2}, size);
            String part = List.of(":", ":", "1, ::-1", "..., :1", ":, -1:, -1:").get(random.nextInt(5));
            Tensor result = tier.call(() -> resized.slice(part).copy(arena));
            assertTrue(expected.slice(part).contentEquals(result), "seed " + seed + " on " + tier);
        }
    }

    private static long side(SplittableRandom random) {
        return random.nextInt(4) == 0 ? random.nextInt(1, 4) : random.nextInt(4, 70);
    }

    /** The same elements as planes or pixels, with gaps, flips and either byte order, in any kind of memory. */
    private Tensor laidOut(Tensor source, SplittableRandom random) {
        long channels = source.extent(3);
        Tensor wider = source.pad(3, 0, random.nextInt(2), 0);
        Tensor view = switch (random.nextInt(5)) {
            case 0 -> wider.permute(0, 3, 1, 2).copy(arena).permute(0, 2, 3, 1);
            case 1 -> wider.permute(0, 2, 1, 3).copy(arena).permute(0, 2, 1, 3);
            case 2 -> Samples.inArray(wider.copy(arena));
            default -> wider.copy(arena);
        };
        view = random.nextInt(8) == 0 ? view.withOrder(ByteOrder.BIG_ENDIAN) : view;
        for (int axis = 0; axis < 4; axis++) {
            view = random.nextInt(4) == 0 ? view.flip(axis) : view;
        }
        source.copyTo(view.narrow(3, 0, channels));
        return view.narrow(3, 0, channels);
    }

    @Test
    void bytesStayWithinALevelOfFloatsAtAnyScale() {
        Tensor stripes = Formula.of(pixels(DType.UINT8, 700, 90, 3))
                .bitwiseAnd(1)
                .multiply(255)
                .copy(arena);
        for (Filter filter : Filter.values()) {
            for (long height : new long[] {3, 19, 37, 75, 333, 1500}) {
                Formula exact = Formula.of(stripes)
                        .cast(DType.FLOAT64)
                        .resize(filter, height, 41)
                        .clip(0, 255);
                Formula error = exact.subtract(Formula.of(stripes).resize(filter, height, 41))
                        .abs();
                assertEquals(0, Reductions.max(error).getDouble(), 0.6, filter + " to " + height);
            }
        }
    }

    @Test
    void bytesThatAreCastFirstWeighAsFloats() {
        Formula floats = Formula.of(pixels(DType.UINT8, 50, 61, 3)).cast(DType.FLOAT32);
        for (Filter filter : Filter.values()) {
            Tensor expected =
                    Formula.of(floats.copy(arena)).resize(filter, 23, 70).copy(arena);
            assertTrue(expected.contentEquals(floats.resize(filter, 23, 70).copy(arena)), filter::toString);
        }
    }

    @Test
    void aWidePictureIsCutIntoStripsAndTiles() {
        Tensor source = pixels(DType.UINT8, 9, 40_000, 3);
        for (long width : new long[] {1, 7, 9000, 50_000}) {
            for (Filter filter : List.of(Filter.BILINEAR, Filter.BILINEAR_ALIASED)) {
                Tensor planes = source.permute(2, 0, 1).copy(arena);
                Formula expected = Formula.of(planes).resize(filter, new int[] {1, 2}, 5, width);
                Tensor result = Formula.of(source)
                        .resize(filter, 5, width)
                        .permute(2, 0, 1)
                        .copy(arena);
                assertTrue(result.contentEquals(expected.copy(arena)), filter + " to " + width);
            }
        }
    }

    @Test
    void fusesWithWhatComesBeforeAndAfter() {
        Formula cropped = Formula.of(pixels(DType.UINT8, 2, 310, 420, 3))
                .slice(":, 5:, :-9, ::-1")
                .bitwiseXor(1);
        Formula resized = cropped.resize(Filter.BILINEAR, new int[] {1, -2}, 120, 500);
        Formula stored = Formula.of(cropped.copy(arena)).resize(Filter.BILINEAR, new int[] {1, 2}, 120, 500);
        Formula plain = Formula.of(stored.copy(arena));
        List<UnaryOperator<Formula>> steps = List.of(
                x -> x.subtract(Tensor.wrap(new float[] {1, 2, 3}))
                        .divide(58)
                        .pad(1, 3, 4, -1)
                        .permute(0, 3, 1, 2),
                x -> x.rearrange("b (h p) (w q) c -> b (h w) (p q c)", Map.of("p", 4, "q", 5))
                        .flip(1),
                x -> x.slice("1, ::7, 3::11").pad(0, 2, 2, PadMode.REFLECT),
                x -> x.take(2, 7, 3, 499, 20, 21, 8, 0, 100, 300, 4),
                x -> x.slice(":, 1:").subtract(x.slice(":, :-1")),
                x -> x.resize(Filter.AREA, 1, 9, 33),
                x -> x.select(0, 1).select(0, 7).select(0, 8));
        for (UnaryOperator<Formula> step : steps) {
            Tensor expected = step.apply(plain).copy(arena);
            assertTrue(
                    expected.contentEquals(step.apply(resized).copy(arena)),
                    () -> step.apply(resized).toString());
            assertTrue(expected.contentEquals(step.apply(resized).copy(arena, Threads.upTo(3))));
        }
        assertEquals(Reductions.sum(plain).getLong(), Reductions.sum(resized).getLong());
        Tensor rows = Tensor.wrap(new int[] {119, 0, 7});
        assertTrue(Indexing.take(arena, plain, 1, rows).contentEquals(Indexing.take(arena, resized, 1, rows)));
    }

    /** On two rows, a cubic has two taps, of which one is negative. */
    @Test
    void theSmallestPicturesAgreeWithTheirPlanes() {
        for (int sides = 0; sides < 9; sides++) {
            Tensor crop =
                    pixels(DType.UINT8, 5, 5, 3).narrow(0, 0, 1 + sides / 3).narrow(1, 0, 1 + sides % 3);
            for (Filter filter : WEIGHING) {
                Formula planes = Formula.of(crop.permute(2, 0, 1).copy(arena)).resize(filter, new int[] {1, 2}, 8, 9);
                Formula direct = Formula.of(crop).resize(filter, 8, 9).permute(2, 0, 1);
                assertTrue(
                        planes.copy(arena)
                                .contentEquals(TestSettings.tiers().getLast().call(() -> direct.copy(arena))),
                        crop.describe() + filter);
            }
        }
    }

    @Test
    void aReductionTellsAResizeFromBytesOfItsShape() {
        Tensor zeros = Tensor.wrap(MemorySegment.ofArray(new byte[400]), DType.FLOAT32, Shape.of(100));
        assertEquals(0, Reductions.sum(zeros).getFloat());
        Formula ones = Formula.of(Tensor.wrap(new float[] {1, 1})).resize(Filter.BILINEAR, 100);
        assertEquals(100, Reductions.sum(ones).getFloat(), 1e-3);
    }

    /** The whole result would take twelve terabytes. */
    @Test
    void scatteredPositionsAreComputedAlone() {
        Formula huge = Formula.of(pixels(DType.UINT8, 9, 9, 3)).resize(Filter.BILINEAR, 1 << 20, 1 << 20);
        assertTrue(huge.toString().contains("[  0   7  28]"), huge::toString);
        Formula corner = huge.slice("-4:, -4:");
        Tensor stored = corner.copy(arena);
        Tensor rows = Tensor.wrap(new int[] {3, 0});
        assertTrue(Indexing.take(arena, stored, 0, rows).contentEquals(Indexing.take(arena, corner, 0, rows)));
        assertArrayEquals(
                stored.take(2, 2, 0, 1)
                        .pad(1, 1, 0, 5)
                        .reshape(-1)
                        .take(0, 1, 17, 40, 3, 59)
                        .toByteArray(),
                corner.take(2, 2, 0, 1)
                        .pad(1, 1, 0, 5)
                        .reshape(-1)
                        .take(0, 1, 17, 40, 3, 59)
                        .toByteArray());
    }

    @Test
    void aLongAxisIsWeighedInParts() {
        Formula line = Formula.of(pixels(DType.FLOAT32, 50_000)).resize(Filter.BICUBIC, 70_001);
        Tensor whole = line.copy(arena, Threads.upTo(2));
        assertArrayEquals(
                whole.slice("60000:60100").toFloatArray(),
                line.slice("60000:60100").toFloatArray());
    }

    @Test
    void aFormulaMayAddManyResizes() {
        Tensor frame = Tensor.wrap(new float[] {1, 1, 1, 1}, 2, 2);
        Formula sum = Formula.of(frame).resize(Filter.AREA, 4, 4);
        for (int k = 1; k < 1500; k++) {
            sum = sum.add(Formula.of(frame).resize(Filter.AREA, 4, 4));
        }
        assertEquals(1500, sum.copy(arena).getFloat(3, 3));
        Formula all = sum;
        refuses("256 views", () -> all.resize(Filter.AREA, 2, 2));
    }

    @Test
    void mayWriteOverItsSource() {
        Tensor source = pixels(DType.FLOAT32, 400, 400);
        Formula larger = Formula.of(source).slice(":200, :200").resize(Filter.BILINEAR, 400, 400);
        Tensor expected = larger.copy(arena);
        larger.copyTo(source);
        assertTrue(expected.contentEquals(source));
    }

    @Test
    void shrinksAVeryLongAxisToOneElement() {
        Formula ones =
                Formula.of(Tensor.wrap(new double[] {1})).broadcast(300_000, 2).multiply(3);
        assertArrayEquals(new double[] {3, 3}, ones.resize(Filter.AREA, 1).toDoubleArray(), 1e-9);
    }

    @Test
    void aNaNSpreadsOnlyWhereItCounts() {
        Formula line = Formula.of(Tensor.wrap(new float[] {1, 3, Float.NaN, 0, 5, 7}));
        assertArrayEquals(
                new float[] {2, Float.NaN, 6}, line.resize(Filter.AREA, 3).toFloatArray());
    }

    @Test
    void refusalsNameTheCause() {
        Formula image = Formula.of(pixels(DType.UINT8, 4, 5));
        refuses(
                "resize to [2, 2, 2] of uint8[4, 5]: axis 2 is outside rank 2",
                () -> image.resize(Filter.AREA, 2, 2, 2));
        refuses("named twice", () -> image.resize(Filter.AREA, new int[] {0, -2}, 2, 2));
        refuses("from 0 to 16777216", () -> image.resize(Filter.AREA, -1));
        refuses("is empty", () -> image.slice(":0").resize(Filter.AREA, 3));
        refuses("nearest element", () -> image.greater(3).resize(Filter.BILINEAR, 3));
        refuses("follow each other", () -> {
            Formula again = image;
            for (int extent = 5; extent < 20; extent++) {
                again = again.resize(Filter.BILINEAR, extent);
            }
        });
        assertEquals(0, image.resize(Filter.BICUBIC, 0, 9).copy(arena).size());
    }

    private static void refuses(String cause, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains(cause), message);
    }
}
