package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.element.Bits;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Each family of vector kernels is chosen where it should be, at every width, and agrees with the plain evaluation. */
class KernelsTest {
    private static final List<DType> WIDTHS = List.of(DType.UINT8, DType.INT16, DType.FLOAT32, DType.FLOAT64);
    private static final List<DType> CAST = List.of(
            DType.UINT8,
            DType.INT8,
            DType.INT16,
            DType.UINT16,
            DType.INT32,
            DType.FLOAT16,
            DType.BFLOAT16,
            DType.FLOAT64);

    @ParameterizedTest
    @FieldSource("dev.weft.memory.TestSettings#WIDTHS")
    void runs(int bits) {
        forEachWidth(TestSettings.at(bits), (samples, dtype) -> {
            for (long bytes : new long[] {16, 24, 56, 64, 72, 128, 136, 520, 1000}) {
                long length = bytes / dtype.byteSize();
                expect("vector copy of", samples, samples.dense(dtype, 5, length + 3), view -> view.slice(":, 3:"));
            }
        });
    }

    @ParameterizedTest
    @FieldSource("dev.weft.memory.TestSettings#WIDTHS")
    void fills(int bits) {
        forEachWidth(TestSettings.at(bits), (samples, dtype) -> {
            for (long length : new long[] {16, 17, 100, 1001}) {
                expect("vector fill", samples, samples.dense(dtype, 3, 1), view -> view.broadcast(3, length));
                expect(
                        "vector fill",
                        samples,
                        samples.dense(dtype, 3, 2),
                        view -> view.pad(new long[][] {{0, 0}, {length, 0}}, 7));
            }
        });
    }

    @ParameterizedTest
    @FieldSource("dev.weft.memory.TestSettings#WIDTHS")
    void reversalsAndSmallStrides(int bits) {
        forEachWidth(TestSettings.at(bits), (samples, dtype) -> {
            for (long length : new long[] {259, 2051}) {
                Tensor source = samples.dense(dtype, 2, length);
                expect("vector reversal", samples, source, view -> view.flip(1));
                expect("vector gather at stride 2", samples, source, view -> view.slice(":, ::2"));
                expect("vector gather at stride -2", samples, source, view -> view.slice(":, ::-2"));
                expect(
                        bits == 128 && dtype == DType.FLOAT64 ? "" : "vector gather at stride 3",
                        samples,
                        source,
                        view -> view.slice(":, ::3"));
            }
        });
    }

    @ParameterizedTest
    @FieldSource("dev.weft.memory.TestSettings#WIDTHS")
    void channels(int bits) {
        forEachWidth(TestSettings.at(bits), (samples, dtype) -> {
            for (int channels = 2; channels <= 4; channels++) {
                Tensor pixels = samples.dense(dtype, 3, 131, channels).slice(":, 1:");
                expect("vector de-interleave of " + channels, samples, pixels, view -> view.permute(2, 0, 1));
                expect(
                        "vector de-interleave of " + channels,
                        samples,
                        pixels,
                        view -> view.flip(2).permute(2, 0, 1));
                expect(
                        "vector interleave of " + channels,
                        samples,
                        samples.dense(dtype, channels, 3, 131),
                        view -> view.permute(1, 2, 0));
                expect("vector", samples, pixels, view -> view.flip(2));
                expect("vector", samples, pixels, view -> view.flip(1));
                expect(
                        dtype == DType.UINT8 ? "vector interleave" : "",
                        samples,
                        samples.dense(dtype, channels, 5, 20).slice("..., :14"),
                        view -> view.permute(1, 2, 0));
                expect("vector shuffle", samples, pixels, view -> view.take(2, 1, 0, 0));
                expect(
                        "vector interleave of " + channels,
                        samples,
                        samples.dense(dtype, channels, 131),
                        view -> view.transpose().broadcast(16, 131, view.shape().extent(0)));
            }
        });
    }

    @ParameterizedTest
    @FieldSource("dev.weft.memory.TestSettings#WIDTHS")
    void swizzlesAndMortonOrder(int bits) {
        List<Layout> layouts = List.of(
                Layout.morton(Shape.of(64, 64)),
                Layout.morton(Shape.of(16, 8, 16)),
                Layout.morton(Shape.of(32, 65)),
                Layout.morton(Shape.of(32, 32, 3), 0, 1),
                Layout.swizzled(Shape.of(32, 64), 3, 0, 3).reshape(-1),
                Layout.swizzled(Shape.of(2, 1024), 5, 0, 5),
                Layout.swizzled(Shape.of(16, 256), 3, 1, -7));
        forEachWidth(TestSettings.at(bits), (samples, dtype) -> {
            for (Layout layout : layouts) {
                Tensor scrambled = anywhere(samples, samples.tensor(dtype, layout, false));
                Tensor dense =
                        anywhere(samples, samples.dense(dtype, layout.shape().toArray()));
                for (String plan : List.of(PlainCopy.check(scrambled, dense), PlainCopy.check(dense, scrambled))) {
                    assertEquals(bits > 0, plan.contains("vector "), plan);
                }
                PlainCopy.check(
                        scrambled, samples.dense(DType.FLOAT32, layout.shape().toArray()));
            }
        });
    }

    @ParameterizedTest
    @FieldSource("dev.weft.memory.TestSettings#WIDTHS")
    void shufflesFusedWithCasts(int bits) {
        TestSettings.at(bits).run(() -> {
            try (Arena arena = Arena.ofConfined()) {
                Samples samples = new Samples(bits, arena);
                for (DType dtype :
                        List.of(DType.BOOL, DType.UINT8, DType.INT8, DType.INT16, DType.BFLOAT16, DType.INT32)) {
                    Tensor planes = samples.dense(dtype, 3, 131, 3).flip(2).permute(2, 0, 1);
                    String plan = PlainCopy.check(
                            anywhere(samples, planes), anywhere(samples, samples.dense(DType.FLOAT32, 3, 3, 131)));
                    assertEquals(bits > 0, plan.contains("with a vector cast"), plan);
                }
            }
        });
    }

    @ParameterizedTest
    @FieldSource("dev.weft.memory.TestSettings#WIDTHS")
    void transposesInEveryForm(int bits) {
        for (int form : Knob.TRANSPOSE_FORM.candidates()) {
            Map<Knob, Integer> knobs = new EnumMap<>(TestSettings.at(bits).knobs());
            knobs.put(Knob.TRANSPOSE_FORM, form);
            forEachWidth(new Settings(bits, knobs).withoutStubs().eager(), (samples, dtype) -> {
                for (long[] shape : new long[][] {{8, 8}, {16, 16}, {9, 40}, {33, 17}, {70, 67}, {512, 20}}) {
                    Tensor source = samples.dense(dtype, shape);
                    expect("vector transpose", samples, source, Tensor::transpose);
                    expect(
                            "vector transpose",
                            samples,
                            source,
                            view -> view.flip().transpose());
                }
            });
        }
    }

    /** The values of a type go in, and come back from float32 as they are, and as ties and their neighbours. */
    @ParameterizedTest
    @FieldSource("dev.weft.memory.TestSettings#WIDTHS")
    void castsToAndFromFloat32(int bits) {
        TestSettings.at(bits).run(() -> {
            try (Arena arena = Arena.ofConfined()) {
                Samples samples = new Samples(bits, arena);
                for (DType dtype : CAST) {
                    Tensor narrow = values(samples, dtype);
                    Tensor floats = samples.dense(DType.FLOAT32, narrow.shape().size());
                    boolean vector = bits > 0;
                    assertEquals(vector, PlainCopy.check(narrow, floats).contains("vector cast"), dtype.toString());
                    assertEquals(vector, PlainCopy.check(floats, narrow).contains("vector cast"), dtype.toString());
                    for (long k = 0; k < floats.shape().size(); k++) {
                        long half = dtype == DType.FLOAT16 ? 1 << 12 : 1 << 15;
                        Bits.store(
                                floats.segment(), 4 * k, 4, Bits.load(floats.segment(), 4 * k, 4) + half + k % 3 - 1);
                    }
                    PlainCopy.check(floats, narrow);
                    PlainCopy.check(samples.dense(DType.FLOAT32, 4096), samples.dense(dtype, 4096));
                }
            }
        });
    }

    /**
     * Every byte and every float16. Of the other 16-bit types, which convert by a shift or an extension, the first or
     * the last of every 16, and so both ends of each range. Of wider types, random bits.
     */
    private static Tensor values(Samples samples, DType dtype) {
        int width = dtype.byteSize();
        int count = width == 1 ? 256 : dtype == DType.FLOAT16 ? 1 << 16 : 4096;
        Tensor values = samples.dense(dtype, count);
        for (long k = 0; width <= 2 && k < count; k++) {
            values.setBits(count == 4096 ? 16 * k + k % 2 * 15 : k, k);
        }
        return values;
    }

    /** Zeros lie among values of one bit, so every bit is seen to count, but for the sign of a float. */
    @ParameterizedTest
    @FieldSource("dev.weft.memory.TestSettings#WIDTHS")
    void castsToAndFromBool(int bits) {
        TestSettings.at(bits).run(() -> {
            try (Arena arena = Arena.ofConfined()) {
                Samples samples = new Samples(bits, arena);
                for (DType dtype : DType.values()) {
                    if (dtype != DType.BOOL && !dtype.isComplex()) {
                        for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
                            Tensor numbers = singleBits(samples, dtype).withOrder(order);
                            String to = PlainCopy.check(numbers, samples.dense(DType.BOOL, 331));
                            assertEquals(bits > 0, to.contains("vector cast"), to);
                            String from = PlainCopy.check(singleBits(samples, DType.BOOL), numbers);
                            assertEquals(bits > 0, from.contains("vector cast"), from);
                        }
                    }
                }
            }
        });
    }

    private static Tensor singleBits(Samples samples, DType dtype) {
        Tensor values = samples.dense(dtype, 331);
        int width = dtype.byteSize();
        for (long k = 0; k < 331; k++) {
            Bits.store(values.segment(), k * width, width, k % 3 == 0 ? 0 : 1L << (k % (8L * width)));
        }
        return values;
    }

    @ParameterizedTest
    @FieldSource("dev.weft.memory.TestSettings#WIDTHS")
    void castsEveryByteToTheHalfFloats(int bits) {
        Tensor bytes = Tensor.wrap(new byte[256]).reinterpret(DType.UINT8);
        for (long k = 0; k < 256; k++) {
            bytes.setLong(k, k);
        }
        for (DType dtype : List.of(DType.FLOAT16, DType.BFLOAT16)) {
            TestSettings.at(bits)
                    .run(() ->
                            PlainCopy.check(bytes, Tensor.wrap(new short[256]).reinterpret(dtype)));
        }
    }

    @ParameterizedTest
    @FieldSource("dev.weft.memory.TestSettings#WIDTHS")
    void castsBetweenAllRealTypes(int bits) {
        TestSettings.at(bits).run(() -> {
            try (Arena arena = Arena.ofConfined()) {
                Samples samples = new Samples(bits, arena);
                for (DType from : DType.values()) {
                    for (DType to : DType.values()) {
                        if (from == to || !(from.isComplex() || to.isComplex())) {
                            Tensor source = anywhere(samples, samples.dense(from, 203));
                            PlainCopy.check(
                                    from == to ? source.withOrder(ByteOrder.BIG_ENDIAN) : source,
                                    anywhere(samples, samples.dense(to, 203)));
                        }
                    }
                }
            }
        });
    }

    private static void forEachWidth(Settings settings, BiConsumer<Samples, DType> test) {
        settings.run(() -> {
            try (Arena arena = Arena.ofConfined()) {
                WIDTHS.forEach(dtype -> test.accept(new Samples(settings.vectorBits(), arena), dtype));
            }
        });
    }

    /** Kernels reach arrays in another way than native memory. */
    private static Tensor anywhere(Samples samples, Tensor tensor) {
        return samples.random().nextBoolean() ? tensor : Samples.inArray(tensor);
    }

    private static void expect(String kernel, Samples samples, Tensor source, UnaryOperator<Tensor> steps) {
        Tensor view = steps.apply(source);
        Tensor target = samples.dense(view.dtype(), view.shape().toArray());
        String plan = PlainCopy.check(anywhere(samples, view), anywhere(samples, target));
        boolean vectors = Settings.current().vectorBits() > 0;
        assertTrue(
                vectors ? plan.contains(kernel) : !plan.contains("vector "),
                () -> "expected " + kernel + " in\n" + plan);
    }
}
