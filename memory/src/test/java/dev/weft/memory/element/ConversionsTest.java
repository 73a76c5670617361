package dev.weft.memory.element;

import static dev.weft.memory.DType.BFLOAT16;
import static dev.weft.memory.DType.BOOL;
import static dev.weft.memory.DType.FLOAT16;
import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.FLOAT8_E4M3FN;
import static dev.weft.memory.DType.FLOAT8_E5M2;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.memory.DType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class ConversionsTest {
    static List<DType> realTypes() {
        return Arrays.stream(DType.values()).filter(type -> !type.isComplex()).toList();
    }

    /** The inputs and the checksum are those of reference/cast_cases.py. What NumPy leaves undefined must saturate. */
    @ParameterizedTest
    @CsvFileSource(resources = "/casts.txt", delimiter = ' ')
    void agreesWithNumPy(String source, String target, long checksum) {
        DType from = DType.parse(source);
        DType to = DType.parse(target);
        boolean saturates = ExactCasts.isFloat(from) && !ExactCasts.isFloat(to) && to != BOOL;
        int width = 8 * to.byteSize();
        double lowest = target.startsWith("u") ? 0 : -Math.scalb(1.0, width - 1);
        double end = lowest + Math.scalb(1.0, width);
        long lowestBits = lowest == 0 ? 0 : 1L << (width - 1);
        int count = from == BOOL ? 2 : from.byteSize() == 1 ? 256 : 65_536;
        ByteBuffer results = ByteBuffer.allocate(8 * count).order(ByteOrder.LITTLE_ENDIAN);
        for (int index = 0; index < count; index++) {
            long bits = input(from, index);
            long result = cast(bits, from, to);
            double value = Double.longBitsToDouble(Conversions.convert(bits, from, FLOAT64));
            double whole = value < 0 ? Math.ceil(value) : Math.floor(value);
            if (!saturates || (whole >= lowest && whole < end)) {
                results.putLong(result);
            } else {
                long limit = Double.isNaN(value) ? 0 : value < 0 ? lowestBits : lowestBits - 1;
                assertEquals(ExactCasts.canonical(limit, to), result, () -> "of " + value);
            }
        }
        CRC32 crc = new CRC32();
        crc.update(results.flip());
        assertEquals(checksum, crc.getValue());
    }

    private static long input(DType type, long index) {
        long bits = type.byteSize() <= 2 ? index : index * 0x9E37_79B9_7F4A_7C15L;
        if (type.byteSize() > 2 && !ExactCasts.isFloat(type)) {
            return bits >> (index % 64);
        }
        return type == FLOAT64 && index % 2 == 0 ? (bits & 0x87FF_FFFF_FFFF_FFFFL) + 0x3C00_0000_0000_0000L : bits;
    }

    /** The bits above a narrow type are noise here, which must not count. */
    @ParameterizedTest
    @MethodSource("realTypes")
    void agreesWithExactArithmeticOnEdgesAndRandomValues(DType from) {
        LongStream powers = LongStream.range(0, 64).flatMap(k -> LongStream.of(1L << k, -1L << k));
        LongStream specials = ExactCasts.isFloat(from) ? LongStream.of(ExactCasts.overflow(from)) : LongStream.empty();
        LongStream limits = LongStream.of(7, 8, 15, 16, 31, 32, 63, 64)
                .mapToDouble(k -> Math.scalb(1.0, (int) k))
                .boxed()
                .flatMapToLong(x -> LongStream.of(Conversions.bitsOf(x, from), Conversions.bitsOf(-x, from)));
        LongStream edges = LongStream.concat(powers, LongStream.concat(specials, limits))
                .flatMap(bits -> LongStream.of(bits - 1, bits, bits + 1));
        LongStream.concat(edges, new SplittableRandom(0).longs(200)).forEach(bits -> {
            for (DType to : realTypes()) {
                assertExact(bits, from, to);
            }
        });
    }

    /** A value just beside a tie becomes the tie if it is rounded twice. */
    @ParameterizedTest
    @EnumSource(names = {"FLOAT8_E4M3FN", "FLOAT8_E5M2", "FLOAT16", "BFLOAT16", "FLOAT32"})
    void roundsOnceBesideTies(DType to) {
        long last = ExactCasts.overflow(to) - 1;
        LongStream.concat(LongStream.of(0, 1, last), new SplittableRandom(1).longs(500, 0, last))
                .forEach(below -> {
                    double low = ExactCasts.value(below, to).doubleValue();
                    double gap = ExactCasts.value(below == last ? below - 1 : below + 1, to)
                                    .doubleValue()
                            - low;
                    double tie = low + Math.abs(gap) / 2;
                    for (DType from : List.of(FLOAT32, FLOAT64, DType.INT32, DType.UINT32, DType.INT64, DType.UINT64)) {
                        for (int nudge = -1; nudge <= 1; nudge++) {
                            assertExact(Conversions.bitsOf(tie, from) + nudge, from, to);
                            assertExact(Conversions.bitsOf(-tie, from) + nudge, from, to);
                        }
                    }
                });
    }

    @Test
    void largeUint64RoundsOnce() {
        for (int place : new int[] {10, 39, 55}) {
            long tie = Long.MIN_VALUE + (1L << place);
            for (DType to : List.of(FLOAT64, FLOAT32, BFLOAT16)) {
                LongStream.rangeClosed(tie - 1, tie + 1).forEach(bits -> assertExact(bits, DType.UINT64, to));
            }
        }
    }

    @Test
    void everyBoolByteButZeroIsOne() {
        for (int bits = 0; bits < 256; bits++) {
            for (DType to : realTypes()) {
                assertExact(bits, BOOL, to);
            }
        }
    }

    @Test
    void nanHasTheBitsThatVectorCodeGives() {
        assertEquals(0x7FC0, Conversions.convert(0x7F80_0001, FLOAT32, BFLOAT16) & 0xFFFF);
        assertEquals(0xFFFF, Conversions.convert(0xFFFF_FFFFL, FLOAT32, BFLOAT16) & 0xFFFF);
        assertEquals(0x7F81_0000, (int) Conversions.convert(0x7F81, BFLOAT16, FLOAT32));
        assertEquals(0x7E01, (short) Conversions.convert(0x7FC0_2000, FLOAT32, FLOAT16));
        assertEquals(0xFF, Conversions.bitsOf(-1e9, FLOAT8_E4M3FN) & 0xFF);
        assertEquals(0x7E, Conversions.bitsOf(Double.NaN, FLOAT8_E5M2) & 0xFF);
    }

    private static void assertExact(long bits, DType from, DType to) {
        long expected = from == to ? ExactCasts.canonical(bits, to) : ExactCasts.cast(bits, from, to);
        assertEquals(expected, cast(bits, from, to), () -> from + " 0x" + Long.toHexString(bits) + " to " + to);
    }

    private static long cast(long bits, DType from, DType to) {
        return ExactCasts.canonical(Conversions.convert(bits, from, to), to);
    }
}
