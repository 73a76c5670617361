package dev.weft.bench.workload;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Formula;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreprocessingTest {
    private static final Operands HEAP = new Operands(Arena.ofAuto(), true);
    private static final float LEVEL = 1 / 57.12f;

    /** A field that is named again replaces the earlier one. */
    private static Workload workload(String fields) {
        return Workload.parse(
                "{id: a, op: preprocess, shape: [40, 60, 3], size: [9, 14], antialias: true, " + fields + "}");
    }

    @ParameterizedTest
    @CsvSource({"9, 14, 7200", "1, 1, 7200", "40, 60, 28800", "90, 7, 7560"})
    void passesItsCheckAndCountsTheLargerSide(int height, int width, long bytes) {
        for (boolean antialias : new boolean[] {false, true}) {
            Workload workload = workload("size: [%d, %d], antialias: %b".formatted(height, width, antialias));
            assertEquals(bytes, workload.bytes());
            for (Operands operands : List.of(HEAP, new Operands(Arena.ofAuto(), false))) {
                assertEquals(
                        12L * height * width,
                        Job.checked(workload, operands, Threads.upTo(2))
                                .result()
                                .byteSize());
            }
        }
    }

    @Test
    void givesWhatPyTorchDoes() {
        Job job = Job.checked(workload("shape: [3, 5, 3], size: [1, 2]"), HEAP, Threads.one());
        assertArrayEquals(
                new float[] {-0.457f, 0.177f, 0.573f, 0.013f, 0.130f, 0.270f},
                job.result().toArray(JAVA_FLOAT_UNALIGNED),
                1.5f * LEVEL);
    }

    @Test
    void theCheckSeesAnotherFilterAndAnErrorOfTwoLevels() {
        Preprocessing work = new Preprocessing(9, 14, true);
        Tensor pixels = HEAP.elements(DType.UINT8, Shape.of(40, 60, 3));
        Tensor planes = HEAP.zeros(DType.FLOAT32, work.planes());
        Runnable aliased = () -> new Preprocessing(9, 14, false).run(pixels, planes, Threads.one());
        assertThrows(IllegalStateException.class, () -> work.check(aliased, pixels, planes, 1));

        Runnable brighter = () -> {
            work.run(pixels, planes, Threads.one());
            Formula.of(planes).add(2 * LEVEL).copyTo(planes);
        };
        assertThrows(IllegalStateException.class, () -> work.check(brighter, pixels, planes, 1));
        work.check(brighter, pixels, planes, 3);
    }

    @Test
    void aPeerMayBeTwoLevelsOff() {
        Workload workload = workload("size: [1, 1]");
        Digest weft =
                Digest.of(workload, Job.checked(workload, HEAP, Threads.one()).result());
        assertTrue(weft.accepts(brighter(weft, 2), workload));
        assertFalse(weft.accepts(brighter(weft, 3), workload));
    }

    private static Digest brighter(Digest digest, int levels) {
        return new Digest(
                0, digest.sample().stream().map(value -> value + levels * LEVEL).toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shape: [40, 60]        | not [40, 60]
            shape: [40, 60, 4]     | not [40, 60, 4]
            shape: [0, 60, 3]      | not [0, 60, 3]
            size: [9]              | not [9]
            size: [9, 0]           | not [9, 0]
            size: [9, 4294967297]  | not [9, 4294967297]
            antialias: 1           | true or false
            dtype: float32         | takes uint8
            steps: [[flip, [0]]]   | has steps
            """)
    void aBadLineIsRefusedAsItIsRead(String fields, String cause) {
        String message = assertThrows(IllegalArgumentException.class, () -> workload(fields))
                .getMessage();
        assertTrue(message.contains(cause), message);
    }
}
