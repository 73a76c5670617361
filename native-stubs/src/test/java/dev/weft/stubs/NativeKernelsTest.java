package dev.weft.stubs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.CopyPlan;
import dev.weft.memory.DType;
import dev.weft.memory.Indexing;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.machine.Settings;
import dev.weft.views.Shape;
import dev.weft.views.index.RowMajor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each C kernel is chosen where it should be, agrees with element reads, and writes no byte outside its target. */
@ExtendWith(NeedsStubs.class)
@ParameterizedClass
@ValueSource(ints = {256, 512})
class NativeKernelsTest {
    private static final List<DType> WIDTHS = List.of(DType.UINT8, DType.INT16, DType.FLOAT32, DType.FLOAT64);

    private Settings settings = Settings.current();
    private final SplittableRandom random = new SplittableRandom(1);
    private final Arena arena = Arena.ofShared();

    @Parameter
    int bits;

    private Settings inC(boolean far) {
        return Setups.inC(far, bits);
    }

    @AfterEach
    void free() {
        arena.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void copiesRuns(boolean streams) {
        settings = inC(streams);
        for (long bytes : new long[] {22, 31, 32, 33, 63, 64, 65, 96, 127, 128, 191, 256, 300, 1000, 4096}) {
            String kernel = streams && bytes >= 128 ? "native streaming copy" : "native copy";
            Tensor source = noise(DType.UINT8, 3, 17, bytes + 5).slice(":, 1:, 5:");
            expect(kernel, source, noise(DType.UINT8, 3, 16, bytes));
            expect(
                    "native",
                    source.flip(1),
                    noise(DType.UINT8, 3, 16, bytes + 9).slice("..., :-9"));
        }
    }

    @Test
    void transposesInEveryWayOfReading() {
        for (DType dtype : WIDTHS) {
            for (long[] shape : new long[][] {{32, 33}, {67, 130}, {130, 47}}) {
                settings = inC(false);
                Tensor source = noise(dtype, shape);
                expectInDense("elements, cached", source.transpose());
                expectInDense("elements, cached", source.flip().transpose());
                settings = inC(true);
                expectInDense("elements, prefetched", source.transpose());
            }
            Tensor crowded = noise(dtype, 300, 4096 / dtype.byteSize());
            expectInDense("elements, buffered", crowded.slice(":, 3:").transpose());
            expectInDense("native streaming copy", crowded.slice(":, :40").transpose());
        }
    }

    @Test
    void transposesBetweenPlanesAndPixels() {
        settings = inC(false);
        for (DType dtype : WIDTHS) {
            for (long channels = 2; channels * dtype.byteSize() < 32; channels++) {
                long bytes = channels * dtype.byteSize();
                String kernel = 16 % bytes == 0 ? "channels" : bytes > 16 && channels > 4 ? "halves" : "native";
                for (long pixels : new long[] {32, 77}) {
                    expectInDense(kernel, noise(dtype, 3, channels, pixels).permute(0, 2, 1));
                    expectInDense(kernel, noise(dtype, channels, pixels).flip(0).transpose());
                    expectInDense(
                            16 % bytes == 0 ? kernel : "native",
                            noise(dtype, pixels, channels).flip(1).transpose());
                    expect(
                            "native",
                            noise(dtype, channels, pixels).transpose(),
                            noise(dtype, pixels, channels + 1).slice(":, 1:"));
                }
            }
        }
    }

    @Test
    void selectsByMasksOfEveryDensity() {
        for (DType dtype : WIDTHS) {
            for (double density : new double[] {0, 0.05, 0.5, 0.95, 1}) {
                Tensor source = noise(dtype, 5003);
                Tensor mask = noise(DType.UINT8, 5003);
                long[] set = LongStream.range(0, 5003)
                        .filter(_ -> random.nextDouble() < density)
                        .toArray();
                mask.fill(0);
                Arrays.stream(set).forEach(k -> mask.setLong(random.nextInt(1, 256), k));
                Tensor target = noise(dtype, set.length + 40);
                Tensor expected = target.copy(arena);
                for (int k = 0; k < set.length; k++) {
                    expected.setBits(source.getBits(set[k]), k);
                }
                assertEquals(set.length, inC(false).call(() -> Indexing.maskedSelect(source, mask, target)));
                assertEquals(
                        -1, expected.segment().mismatch(target.denseSegment().orElseThrow()));
            }
        }
    }

    @Test
    void streamsGathersAndReversals() {
        settings = inC(true);
        for (DType dtype : WIDTHS) {
            // Of rows of an odd length, some are aligned and some are not.
            Tensor target = Tensor.allocate(arena, dtype, 70, 1001);
            expect("native streaming gather", noise(dtype, 70, 2005).slice(":, 3::2"), target);
            expect("native streaming reversal", noise(dtype, 70, 1001).flip(1), target);
        }
    }

    @Test
    void transposesShortRuns() {
        for (boolean far : new boolean[] {false, true}) {
            settings = inC(far);
            expectInDense(
                    "native copy of 16-byte runs",
                    noise(DType.FLOAT64, 70, 300, 2).permute(1, 0, 2));
        }
    }

    @Test
    void saturatesToNarrowIntegers() {
        settings = inC(false);
        Tensor floats = noise(DType.FLOAT32, 3, 70_001);
        for (long k = 0; k < 70_001; k++) {
            floats.setFloat(k - 35_000 + random.nextInt(-3, 4) / 4f, 0, k);
        }
        float[] edges = {Float.NaN, -0f, 0x1p31f, -0x1p31f, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY};
        Tensor.wrap(edges).copyTo(floats.slice("1, :6"));
        for (DType dtype : List.of(DType.UINT8, DType.INT8, DType.INT16)) {
            expect("native cast", floats, noise(dtype, 3, 70_001));
            expect("native cast", floats.slice(":, 1:600"), noise(dtype, 3, 599));
        }
    }

    @Test
    void shufflesNarrowLanes() {
        settings = inC(false);
        for (DType dtype : List.of(DType.UINT8, DType.INT16)) {
            for (int channels = 2; channels <= 4; channels++) {
                Tensor pixels = noise(dtype, 5, 331, channels).slice(":, 1:");
                expectInDense(
                        channels == 3 ? "native interleave of 3" : "channels",
                        noise(dtype, channels, 3, 401).permute(1, 2, 0));
                expectInDense("native shuffle", pixels.flip(2));
                expectInDense("native gather", noise(dtype, 7, 1301).slice(":, ::" + channels));
            }
            for (int channels = 5; channels <= 7; channels++) {
                expectInDense(
                        "native interleave of " + channels,
                        noise(dtype, channels, 1203).transpose());
            }
            expectInDense("native shuffle", noise(dtype, 5, 331, 3).flip(1));
            expectInDense("native reversal", noise(dtype, 7, 331).flip(1));
        }
    }

    @Test
    void gathersWithEveryCastThatLanesCanMake() {
        settings = inC(false);
        Map<DType, List<DType>> casts = Map.of(
                DType.UINT8, List.of(DType.FLOAT32, DType.FLOAT16, DType.BFLOAT16, DType.INT16, DType.INT64),
                DType.INT8, List.of(DType.FLOAT32, DType.UINT8),
                DType.INT16, List.of(DType.FLOAT32),
                DType.UINT16, List.of(DType.FLOAT32, DType.INT32),
                DType.INT32, List.of(DType.FLOAT32),
                DType.INT64, List.of(DType.INT16));
        casts.forEach((from, types) -> {
            for (DType to : types) {
                Tensor pixels = noise(from, 7, 331, 3).slice("1:, 2:, ::-1");
                expect("native gather with a cast", pixels, noise(to, 6, 329, 3));
                expect(
                        "native gather with a cast",
                        pixels.withOrder(ByteOrder.BIG_ENDIAN).permute(2, 0, 1),
                        noise(to, 3, 6, 329));
            }
        });
    }

    @Test
    void gathersOddCellsAndShortLoops() {
        settings = inC(false);
        for (DType dtype : List.of(DType.UINT8, DType.INT16, DType.FLOAT32)) {
            expectInDense("native gather", noise(dtype, 61, 47, 3).flip(1).permute(1, 0, 2));
            expectInDense("native gather", noise(dtype, 3, 5, 3, 7, 5, 3).permute(4, 2, 0, 5, 3, 1));
            expectInDense("native gather", noise(dtype, 40, 1, 37, 1, 3).broadcast(40, 2, 37, 3, 3));
            expectInDense("native gather", noise(dtype, 900, 20).take(1, 7, 19, 0, 3, 3));
        }
    }

    @Test
    void movesCellsOfEverySizeBetweenGaps() {
        settings = inC(false);
        for (long bytes = 1; bytes < 16; bytes++) {
            Tensor target = noise(DType.UINT8, 3, 37, bytes + 2).slice(":, 1:, 1:-1");
            expect("native copy of " + bytes + "-byte cells", noise(DType.UINT8, 3, 36, bytes), target);
            // With AVX-512, a tile that repays a table has its short gaps masked.
            for (long gap : new long[] {1, 5, 12, 13}) {
                Tensor large = noise(DType.UINT8, 7, 331, bytes + gap).slice(":, 1:, " + gap + ":");
                expect("native", noise(DType.UINT8, 7, 330, bytes), large);
                expect("native", noise(DType.UINT8, bytes, 7, 330).permute(1, 2, 0), large);
            }
        }
        for (DType dtype : WIDTHS) {
            expectInDense("cells", noise(dtype, 3, 1).broadcast(3, 45));
        }
    }

    @Test
    void castsEveryFloat16() {
        settings = inC(false);
        Tensor halves = noise(DType.FLOAT16, (1 << 16) + 3);
        for (long k = 0; k < 1 << 16; k++) {
            halves.setBits(k, k);
        }
        Tensor floats = noise(DType.FLOAT32, halves.shape().size());
        expect("native cast", halves, floats);
        expect("native cast", floats, halves);
        for (DType dtype : List.of(DType.UINT8, DType.INT8, DType.INT16)) {
            expect("native cast", halves, noise(dtype, halves.size()));
        }
        for (long k = 0; k < 1 << 16; k++) {
            floats.setBits(floats.getBits(k) + (1 << 12) + k % 3 - 1, k);
        }
        expect("native cast", floats, halves);
        expect("native cast", noise(DType.FLOAT32, halves.shape().size()), halves);
    }

    @Test
    void roundsToEveryBfloat16() {
        settings = inC(false);
        Tensor floats = noise(DType.FLOAT32, 3, (1 << 16) + 5);
        for (long k = 0; k < 3 << 16; k++) {
            floats.setBits((k << 16) + 0x7fff + (k >> 16), k >> 16, k & 0xffff);
        }
        expect("native cast", floats, noise(DType.BFLOAT16, floats.shape().toArray()));
        expect("native cast", floats.slice(":, 1:600"), noise(DType.BFLOAT16, 3, 599));
    }

    /** The Java kernels that these must equal are tested against the plain evaluation and NumPy. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void movesIndexedRowsAsJavaDoes(boolean streams) {
        for (DType dtype : WIDTHS) {
            for (long length : new long[] {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 19, 64, 101, 2500}) {
                long[] listed = random.longs(203, -50, 50).toArray();
                Tensor wide = Tensor.wrap(listed);
                for (Tensor indices : List.of(wide.copy(arena), Tensor.wrap(wide.toIntArray()))) {
                    Tensor table = small(dtype, 50, length);
                    Tensor stream = small(dtype, 203, length);
                    Threads threads = Threads.upTo(3);
                    sameAsJava(streams, stream, () -> Indexing.take(table, 0, indices, stream, threads));
                    Tensor values = small(dtype, 203, length);
                    sameAsJava(streams, table, () -> Indexing.put(table, 0, indices, values, threads));
                    sameAsJava(streams, table, () -> Indexing.add(table, 0, indices, stream, threads));
                }
            }
        }
    }

    @Test
    void refusesEveryBadIndex() {
        settings = inC(true);
        for (long length : new long[] {1, 6, 100}) {
            for (long bad : new long[] {50, -51, Long.MAX_VALUE, Long.MIN_VALUE, 1L << 62}) {
                long[] indices = new long[100];
                indices[random.nextInt(100)] = bad;
                String message = assertThrows(
                                IndexOutOfBoundsException.class,
                                () -> Indexing.take(
                                        noise(DType.FLOAT32, 50, length),
                                        0,
                                        Tensor.wrap(indices),
                                        noise(DType.FLOAT32, 100, length)))
                        .getMessage();
                assertTrue(message.contains(Long.toString(bad)), message);
            }
        }
    }

    private void sameAsJava(boolean streams, Tensor target, Runnable operation) {
        byte[] start = target.segment().toArray(JAVA_BYTE);
        Settings.current().withoutStubs().run(operation);
        MemorySegment expected = MemorySegment.ofArray(target.segment().toArray(JAVA_BYTE));
        target.segment().copyFrom(MemorySegment.ofArray(start));
        inC(streams).run(operation);
        assertEquals(-1, expected.mismatch(target.segment()));
    }

    /** Random bytes at a random alignment, on or off the heap, with a margin after them. */
    private Tensor noise(DType dtype, long... extents) {
        int skipped = random.nextBoolean() ? 0 : random.nextInt(64);
        byte[] bytes = new byte[Math.toIntExact(skipped + Shape.of(extents).size() * dtype.byteSize() + 64)];
        random.nextBytes(bytes);
        MemorySegment heap = MemorySegment.ofArray(bytes);
        MemorySegment segment =
                random.nextInt(3) == 0 ? heap : arena.allocate(bytes.length, 64).copyFrom(heap);
        return Tensor.wrap(segment.asSlice(skipped), dtype, Shape.of(extents));
    }

    /** With no NaN, whose payload a sum need not keep. */
    private Tensor small(DType dtype, long... extents) {
        Tensor tensor = noise(dtype, extents);
        Tensor.wrap(random.doubles(tensor.shape().size()).toArray(), extents).castTo(tensor);
        return tensor;
    }

    private void expectInDense(String kernel, Tensor source) {
        expect(kernel, source, noise(source.dtype(), source.shape().toArray()));
    }

    private void expect(String kernel, Tensor source, Tensor target) {
        Tensor expected = Tensor.wrap(
                MemorySegment.ofArray(target.segment().toArray(JAVA_BYTE)), target.dtype(), target.layout());
        long[] position = new long[source.shape().rank()];
        for (long k = 0; k < source.shape().size(); k++, RowMajor.advance(source.shape(), position)) {
            expected.setBits(Conversions.convert(source.getBits(position), source.dtype(), target.dtype()), position);
        }
        CopyPlan plan = settings.call(() -> CopyPlan.of(source, target));
        plan.run(source, target);
        assertTrue(plan.toString().contains(kernel), () -> "expected " + kernel + " in\n" + plan);
        assertEquals(-1, expected.segment().mismatch(target.segment()), plan::toString);
    }
}
