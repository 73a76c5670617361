package dev.weft.bench.workload;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.gson.JsonParser;
import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.views.Shape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JobTest {
    private static final List<Operands> STORES =
            List.of(new Operands(Arena.ofAuto(), false), new Operands(Arena.ofAuto(), true));

    /** Each checksum is what peers.py replies when it prepares that line: for ggml if it is a dequantize, or else for NumPy. */
    @Test
    void resultsHaveThePeersChecksums() throws IOException {
        for (Workload workload : Workloads.read(Path.of("src/test/resources/checksums.jsonl"), ClassPath.NONE)) {
            long expected = JsonParser.parseString(workload.json())
                    .getAsJsonObject()
                    .get("crc32")
                    .getAsLong();
            for (Operands operands : STORES) {
                assertEquals(
                        expected,
                        Job.crc32(
                                Job.checked(workload, operands, Threads.upTo(2)).result()),
                        workload.id());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyMoveRunsOnEveryType(DType dtype) {
        for (Op op : EnumSet.complementOf(EnumSet.of(Op.COMPUTE, Op.PREPROCESS, Op.DEQUANTIZE))) {
            Workload workload = Workload.parse(
                    "{id: a, dtype: %s, shape: [3, 9, 2], op: %s, axis: -2, count: 7}".formatted(dtype, op));
            for (Operands operands : STORES) {
                long size =
                        op == Op.PUT || op == Op.ADD ? workload.shape().size() * dtype.byteSize() : workload.bytes();
                assertEquals(
                        size,
                        Job.checked(workload, operands, Threads.one()).result().byteSize());
            }
        }
    }

    @Test
    void aRepeatedWriteIsCheckedAgainstTheLastEvenWhenSampled() {
        Workload workload =
                Workload.parse("{id: a, dtype: int8, shape: [2, 50000], op: write, steps: [[take, 0, [1, 0, 1, 0]]]}");
        assertEquals(
                100_000,
                Job.checked(workload, STORES.getFirst(), Threads.one()).result().byteSize());
    }

    @Test
    void theChecksCatchACallThatDoesNothing() {
        Operands operands = STORES.getFirst();
        Tensor full = operands.elements(DType.FLOAT32, Shape.of(3));
        Tensor empty = operands.zeros(DType.FLOAT32, Shape.of(3));
        Runnable nothing = () -> {};
        assertThrows(IllegalStateException.class, () -> Checks.gather(nothing, full, full.layout(), empty));
        assertThrows(IllegalStateException.class, () -> Checks.scatter(nothing, full, empty, full.layout(), false));
        assertThrows(IllegalStateException.class, () -> Checks.add(nothing, full, empty, 0, new long[] {2, 2, 0}));
        assertThrows(IllegalStateException.class, () -> Checks.select(1, full, operands.mask(full.shape()), empty));
    }
}
