package dev.weft.bench.workload;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.BlockFormat;
import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DequantizingTest {
    private static final Operands HEAP = new Operands(Arena.ofAuto(), true);

    /** A field that is named again replaces the earlier one. */
    private static Workload workload(String fields) {
        return Workload.parse("{id: a, op: dequantize, format: Q4_K, shape: [2, 256], " + fields + "}");
    }

    @Test
    void everyFormatOfWeftsIsAccepted() {
        assertEquals(
                Arrays.stream(BlockFormat.class.getFields()).map(Field::getName).collect(Collectors.toSet()),
                Arrays.stream(PlainFormat.values()).map(PlainFormat::name).collect(Collectors.toSet()));
        assertEquals(
                workload("format: IQ4_XS").dequantizing(),
                workload("format: ' iq4_Xs'").dequantizing());
    }

    /** A workload's bytes all have the same top three bits, so they would hide a mistake there. */
    @ParameterizedTest
    @EnumSource
    void thePlainDecoderAgreesWithWeftOnAnyBytes(PlainFormat format) {
        byte[] blocks = new byte[200 * format.weft.blockBytes()];
        new SplittableRandom(0).nextBytes(blocks);
        float[] plain = new float[200 * format.weft.blockSize()];
        for (int k = 0; k < plain.length; k++) {
            plain[k] = format.element(MemorySegment.ofArray(blocks), k);
        }
        float[] decoded = new float[plain.length];
        format.weft.decode(Tensor.wrap(blocks)).copyTo(Tensor.wrap(decoded));
        assertArrayEquals(plain, decoded);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [256]       | 1024
            [2, 3, 512] | 12288
            [70, 1024]  | 286720
            [0, 256]    | 0
            [3, 0]      | 0
            """)
    void passesItsCheckAndCountsTheOutput(String shape, long bytes) {
        Workload workload = workload("shape: " + shape);
        assertEquals(bytes, workload.bytes());
        assertEquals(
                bytes, Job.checked(workload, HEAP, Threads.upTo(2)).result().byteSize());
    }

    @Test
    void theCheckSeesOneWrongBit() {
        Dequantizing work = new Dequantizing(PlainFormat.Q8_0, Shape.of(64));
        Tensor blocks = work.blocks(HEAP);
        float[] out = new float[64];
        Tensor output = HEAP.zeros(DType.FLOAT32, work.shape());
        Runnable off = () -> {
            work.decode(blocks).copyTo(Tensor.wrap(out));
            out[40] = Math.nextUp(out[40]);
            Tensor.wrap(out).copyTo(output);
        };
        String message = assertThrows(IllegalStateException.class, () -> work.check(off, blocks, output))
                .getMessage();
        assertTrue(message.contains("element 40 "), message);
    }

    @Test
    void aPeerMustGiveTheSameBits() {
        Workload workload = workload("id: b");
        Digest weft =
                Digest.of(workload, Job.checked(workload, HEAP, Threads.one()).result());
        assertTrue(weft.accepts(new Digest(weft.crc32(), List.of()), workload));
        assertFalse(weft.accepts(new Digest(weft.crc32() ^ 1, weft.sample()), workload));
    }

    @ParameterizedTest
    @CsvSource({"q5-1, q5-1", "q5-1-7-0, q5-1", "q5-1-wide-7, q5-1-wide", "mine-5-1, mine"})
    void aFamilyKeepsTheNumberOfItsFormat(String id, String family) {
        assertEquals(family, workload("format: Q5_1, id: " + id).family());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            format: Q8_K           | q4_k, q5_k
            format: 12             | not 12
            shape: [256, 32]       | whole blocks of 256 elements, and the shape is [256, 32]
            shape: []              | the shape is []
            dtype: float16         | gives float32, not float16
            to: float16            | only a copy casts
            steps: [[flip, [0]]]   | has steps
            """)
    void aBadLineIsRefusedAsItIsRead(String fields, String cause) {
        String message = assertThrows(IllegalArgumentException.class, () -> workload(fields))
                .getMessage();
        assertTrue(message.contains(cause), message);
    }
}
