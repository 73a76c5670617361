package dev.weft.memory;

import static dev.weft.memory.DType.FLOAT16;
import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.INT8;
import static dev.weft.memory.DType.UINT8;
import static dev.weft.memory.PlainFormula.assertSameValues;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.machine.Settings;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.Slice;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Blocks decode to ggml's bits, and every view of them gives what that view of the decoded values gives. */
class BlockFormatTest {
    private static final Settings SCALAR = TestSettings.at(0);

    private final Arena arena = Arena.ofAuto();

    static Stream<BlockFormat> formats() {
        return Arrays.stream(GgmlFormat.values()).map(format -> named(format.name()));
    }

    private static BlockFormat named(String name) {
        try {
            return (BlockFormat) BlockFormat.class.getField(name).get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }

    private Tensor noise(BlockFormat format, long rows, long columns) {
        Tensor bytes = Tensor.allocate(arena, UINT8, rows, columns / format.blockSize() * format.blockBytes());
        SplittableRandom random = new SplittableRandom(0);
        for (long k = 0; k < bytes.size(); k++) {
            bytes.segment().set(JAVA_BYTE, k, (byte) random.nextLong());
        }
        return bytes;
    }

    private Tensor values(Formula formula) {
        return SCALAR.call(() -> formula.copy(arena));
    }

    /** The tier without vector code, or the quickest in C. */
    private static Settings quick() {
        return TestSettings.tiers().getLast();
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/blocks.txt", delimiter = ' ')
    void randomBlocksDecodeAsInGgml(String name, int elements, long expected) {
        Formula formula = named(name).decode(noise(named(name), 1, elements));
        for (Settings tier : List.of(SCALAR, quick(), Settings.current())) {
            ByteBuffer bits = ByteBuffer.allocate(elements * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            for (float value : tier.call(formula::toFloatArray)) {
                bits.putInt(Float.floatToIntBits(value));
            }
            CRC32 crc = new CRC32();
            crc.update(bits.flip());
            assertEquals(expected, crc.getValue(), tier::toString);
        }
    }

    @ParameterizedTest
    @MethodSource("formats")
    void everyTierAndMemoryGivesTheSameBits(BlockFormat format) {
        Tensor bytes = noise(format, 17, format.blockSize());
        Tensor expected = values(format.decode(bytes));
        int turn = format.blockBytes();
        for (Settings tier : TestSettings.tiers()) {
            Tensor stored = List.of(bytes, Samples.inArray(bytes), Samples.mapped(bytes))
                    .get(turn++ % 3);
            assertSameValues(expected, tier.call(() -> format.decode(stored).copy(arena)), tier::toString);
        }
    }

    @ParameterizedTest
    @MethodSource("formats")
    void slicesStartAndEndAtAnyElement(BlockFormat format) {
        Tensor bytes = noise(format, 5, 1024);
        Tensor expected = values(format.decode(bytes));
        SplittableRandom random = new SplittableRandom(format.blockBytes());
        for (int round = 0; round < 6; round++) {
            Formula table = format.decode(round % 2 == 0 ? bytes : Samples.mapped(bytes));
            Slice columns =
                    Slice.range(random.nextInt(500), random.nextInt(500, 1025)).step(round < 4 ? 1 : 3);
            Layout view = Layout.identity(table.shape()).slice(Slice.from(round % 3), columns);
            Layout shown = round % 3 == 2 ? view.transpose() : view;
            assertSameValues(
                    expected.view(shown), quick().call(() -> table.view(shown).copy(arena)), shown::toString);
        }
    }

    @Test
    void takesEveryViewStep() {
        List<BlockFormat> formats = formats().toList();
        for (int seed = 0; seed < 52 * Integer.getInteger("weft.rounds", 1); seed++) {
            BlockFormat format = formats.get(seed % formats.size());
            Samples samples = new Samples(seed, arena);
            Tensor bytes = noise(format, 1 + seed % 5, 512);
            Formula table = format.decode(seed % 3 == 0 ? Samples.mapped(bytes) : bytes);
            Layout view = samples.steps(Layout.identity(table.shape()), 20_000);
            Tensor found =
                    TestSettings.finelyCut(quick()).call(() -> table.view(view).copy(arena, Threads.upTo(3)));
            assertSameValues(values(table).view(view), found, () -> format + " " + view);
        }
    }

    @ParameterizedTest
    @MethodSource("formats")
    void rowsAreTakenReducedAndCast(BlockFormat format) {
        Tensor bytes = noise(format, 40, 768);
        Tensor decoded = values(format.decode(bytes));
        for (String part : List.of(":", "3:, 7:700")) {
            Formula table = format.decode(part.length() == 1 ? bytes : Samples.mapped(bytes))
                    .slice(part);
            Tensor expected = decoded.slice(part);
            quick().run(() -> {
                for (long[] rows : new long[][] {{30}, {5}, {-1, 0, 17, 17}, {2}}) {
                    Tensor picks = Tensor.wrap(rows);
                    assertSameValues(expected.take(0, rows), Indexing.take(arena, table, 0, picks), table::describe);
                    assertSameValues(expected.take(1, rows), Indexing.take(arena, table, 1, picks), table::describe);
                }
                assertSameValues(expected.cast(arena, FLOAT16), table.cast(arena, FLOAT16), table::describe);
                for (int axis = 0; axis < 2; axis++) {
                    assertSameValues(
                            Reduction.of(expected, axis).skipNaN().max(arena),
                            Reduction.of(table, axis).skipNaN().max(arena),
                            table::describe);
                }
            });
        }
    }

    @Test
    void longRowsAreSummedInBlocks() {
        Formula signs =
                BlockFormat.Q4_K.decode(noise(BlockFormat.Q4_K, 3, 256 * 401)).greater(0);
        Tensor expected = values(signs);
        assertEquals(Reductions.sum(expected).getLong(), Reductions.sum(signs).getLong());
        assertSameValues(Reductions.sum(arena, expected, 1), Reductions.sum(arena, signs, 1), () -> "rows");
        assertSameValues(Reductions.sum(arena, expected, 0), Reductions.sum(arena, signs, 0), () -> "columns");
    }

    @Test
    void onlyTouchedBlocksAreDecoded() {
        Tensor row = noise(BlockFormat.Q4_K, 1, 4096);
        Formula vast = BlockFormat.Q4_K.decode(row.broadcast(1L << 40, row.extent(1)));
        Tensor expected = values(BlockFormat.Q4_K.decode(row));
        assertSameValues(expected, Indexing.take(arena, vast, 0, Tensor.wrap(new long[] {1L << 39})), vast::describe);
        assertSameValues(expected.slice("0, 5:9"), vast.slice("-1, 5:9").copy(arena), vast::describe);
    }

    @ParameterizedTest
    @MethodSource("formats")
    void bytesMayLieAtAnyOffsetAndInAnyRowOrder(BlockFormat format) {
        Tensor bytes = noise(format, 6, 512);
        Tensor expected = values(format.decode(bytes));
        Tensor apart = Tensor.wrap(new byte[(int) (6 * (bytes.extent(1) + 3))], 6, bytes.extent(1) + 3)
                .slice("::-1, 1:-2");
        bytes.reinterpret(INT8).copyTo(apart);
        assertSameValues(expected, format.decode(apart).copy(arena), format::name);
        assertSameValues(
                expected.reshape(2, 3, 512),
                format.decode(bytes.reshape(2, 3, -1)).copy(arena),
                format::name);
        assertEquals(
                Shape.of(0, 512), format.decode(bytes.slice(":0")).copy(arena).shape());
        assertEquals(
                Shape.of(6, 0), format.decode(bytes.slice(":, :0")).copy(arena).shape());
    }

    /** Each field of several bytes is given as offset:size. */
    @ParameterizedTest
    @CsvSource({"Q4_0, 0:2", "Q5_1, 0:2 2:2 4:4", "Q3_K, 108:2", "Q4_K, 0:2 2:2", "IQ4_XS, 0:2 2:2"})
    void bigEndianBlocksSwapTheirNumbersAlone(String name, String fields) {
        BlockFormat format = named(name);
        Tensor little = noise(format, 20, format.blockSize());
        Tensor big = little.copy(arena);
        for (String field : fields.split(" ", -1)) {
            int[] place =
                    Arrays.stream(field.split(":")).mapToInt(Integer::parseInt).toArray();
            little.narrow(1, place[0], place[1]).flip(1).copyTo(big.narrow(1, place[0], place[1]));
        }
        for (Tensor stored : List.of(big, Samples.mapped(big))) {
            Tensor found = format.decode(stored, ByteOrder.BIG_ENDIAN).copy(arena);
            assertSameValues(values(format.decode(little)), found, format::name);
        }
    }

    @Test
    void twoTablesOfOneFileMeetInAFormula() {
        Tensor bytes = noise(BlockFormat.Q8_0, 64, 256);
        Formula mapped = BlockFormat.Q8_0.decode(Samples.mapped(bytes));
        Formula decoded = Formula.of(values(BlockFormat.Q8_0.decode(bytes)));
        for (String other : List.of("1:33", "32:", ":31:-1")) {
            assertSameValues(
                    values(decoded.slice(":32").subtract(decoded.slice(other))),
                    mapped.slice(":32").subtract(mapped.slice(other)).copy(arena),
                    other::toString);
        }
    }

    @Test
    void aUsersFormatMayUseAnyStepAndOtherTensors() {
        Tensor gain = Tensor.wrap(new float[] {10});
        BlockFormat format = BlockFormat.of(
                "ternary",
                5,
                2,
                blocks -> blocks.formula(1, UINT8)
                        .unpack(2)
                        .lookup(0, 1, -1, 0)
                        .take(1, 2, 0, 1, 3)
                        .pad(1, 0, 1, 7)
                        .multiply(blocks.formula(0, INT8, 1))
                        .multiply(gain));
        Tensor bytes = Tensor.wrap(new byte[] {2, 0b01_00_10_01, -1, 0b10});
        assertArrayEquals(
                new float[] {0, 20, -20, 20, 140, -0f, 10, -0f, -0f, -70},
                format.decode(bytes).toFloatArray());
        assertEquals(
                -20, format.decode(Tensor.wrap(new byte[] {-2, 0b01, 0, 0})).toFloatArray()[1]);
    }

    @Test
    void noBytesDecodeWhateverTheirOtherExtents() {
        Tensor none = Tensor.wrap(MemorySegment.ofArray(new byte[0]), UINT8, Shape.of(1L << 40, 0, 144L << 12));
        assertEquals(
                Shape.of(1L << 40, 0, 256L << 12),
                BlockFormat.Q4_K.decode(none).copy(arena).shape());
    }

    @Test
    void aFormatKeepsNoBytesAlive() {
        byte[] bytes = new byte[7 * 34];
        WeakReference<byte[]> weak = new WeakReference<>(bytes);
        assertFalse(BlockFormat.Q8_0.decode(Tensor.wrap(bytes)).describe().isEmpty());
        bytes = null;
        System.gc();
        assertNull(weak.get());
    }

    @Test
    void refusalsNameTheCause() {
        Tensor bytes = Tensor.wrap(MemorySegment.ofArray(new byte[68 * 68]), UINT8, Shape.of(68, 68));
        BlockFormat format = BlockFormat.Q8_0;
        refused(
                "decode uint8[68, 67] as Q8_0: the last axis must hold whole blocks",
                () -> format.decode(bytes.slice(":, 1:")));
        refused("whole blocks", () -> format.decode(bytes.slice("0, 0")));
        refused("adjacent", () -> format.decode(bytes.transpose()));
        refused("strides", () -> format.decode(bytes.take(0, 3, 1, 2)));
        refused("reinterpret", () -> format.decode(bytes.reinterpret(FLOAT32)));
        refused("cannot have", () -> BlockFormat.of("none", 0, 4, blocks -> Formula.of(0)));
        refused(
                "outside a block of 4",
                () -> BlockFormat.of("long", 2, 4, blocks -> blocks.formula(1, FLOAT16, 2))
                        .decode(bytes));
        refused(
                "gives int8[1156, 3]",
                () -> BlockFormat.of("short", 4, 4, blocks -> blocks.formula(0, INT8, 3))
                        .decode(bytes));
    }

    static void refused(String words, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains(words), message);
    }
}
