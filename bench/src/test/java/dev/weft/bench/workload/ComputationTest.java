package dev.weft.bench.workload;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Formula;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ComputationTest {
    private static final Operands HEAP = new Operands(Arena.ofAuto(), true);

    private static Workload workload(String dtype, String expression) {
        return Workload.parse(
                "{id: a, op: compute, inputs: [{dtype: %s, shape: [3, 9]}, {dtype: %s, shape: [9]}], expression: %s}"
                        .formatted(dtype, dtype, expression));
    }

    private static long resultBytes(String dtype, String expression) {
        return Job.checked(workload(dtype, expression), HEAP, Threads.one())
                .result()
                .byteSize();
    }

    @ParameterizedTest
    @EnumSource
    void eachOperatorAgreesWithItsPlainMeaning(Operator operator) {
        boolean onBits = operator.name().matches("INVERT|BITWISE.*|.*SHIFT");
        String second = operator.arity == 1 ? "" : onBits ? ", [bitwise_and, [input, 1], 15]" : ", [input, 1]";
        for (String dtype : List.of("int8", onBits ? "uint16" : "float32")) {
            assertTrue(resultBytes(dtype, "[" + operator + ", [input, 0]" + second + "]") >= 27);
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachReducerAgreesWithItsPlainMeaning(Reducer reducer) {
        for (DType dtype : List.of(DType.INT8, DType.BFLOAT16)) {
            assertEquals(
                    9L * reducer.dtype(dtype).byteSize(),
                    resultBytes(dtype.toString(), "[" + reducer + ", [input, 0], [-2]]"));
        }
    }

    @Test
    void theBytesAreThoseOfTheOutputOrOfTheFirstInput() {
        assertEquals(27 * 8, workload("int16", "[cast, [input, 0], float64]").bytes());
        assertEquals(27 * 2, workload("int16", "[max, [input, 0], [1]]").bytes());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [input, 2]                                    | 0 to 1, not 2
            [power, [input, 0], 2]                        | "power" takes 2
            [add, [input, 0]]                             | "add" takes 1
            [abs, [sum, [input, 0], [0]]]                 | root
            [sum, [input, 0]]                             | list of axes
            [sum, [input, 0], [2]]                        | no axis 2
            [sum, [input, 0], [1, -1]]                    | twice
            [add, [input, 0], [view, [input, 1], [slice, '1:']]] | [8]
            """)
    void aBadExpressionIsRefusedAsItIsRead(String expression, String cause) {
        String message = assertThrows(IllegalArgumentException.class, () -> workload("int8", expression))
                .getMessage();
        assertTrue(message.contains(cause), message);
    }

    @Test
    void onlyAnInexactResultMayBeOffInItsLastBits() {
        checkScaled("[exp, [divide, [input, 0], 99]]", 1.000001f);
        checkScaled("[sum, [input, 0], [1]]", 1.000001f);
        assertThrows(IllegalStateException.class, () -> checkScaled("[sum, [input, 0], [1]]", 1.001f));
        assertThrows(IllegalStateException.class, () -> checkScaled("[sqrt, [input, 0]]", 1.000001f));
    }

    private static void checkScaled(String expression, float factor) {
        Computation computation =
                Objects.requireNonNull(workload("float32", expression).computation());
        List<Tensor> inputs = computation.make(HEAP);
        Tensor output = HEAP.zeros(DType.FLOAT32, computation.output.shape());
        Runnable call = () -> {
            computation.run(inputs, output, Threads.one());
            Formula.of(output).multiply(factor).copyTo(output);
        };
        computation.check(call, inputs, output);
    }

    @Test
    void aPeersFloatsNeedOnlyBeClose() {
        Workload floats = workload("float32", "[input, 0]");
        Digest weft = new Digest(1, List.of(100.0, Double.NaN));
        assertTrue(weft.accepts(new Digest(2, List.of(100.5, Double.NaN)), floats));
        assertFalse(weft.accepts(new Digest(2, List.of(102.0, Double.NaN)), floats));
        assertFalse(weft.accepts(new Digest(2, List.of(100.0, 0.0)), floats));
        assertFalse(weft.accepts(new Digest(2, List.of(100.0)), floats));
        Digest whole = new Digest(1, List.of(7.0));
        assertTrue(whole.accepts(new Digest(2, List.of(8.0)), workload("uint8", "[input, 0]")));
        assertFalse(whole.accepts(new Digest(2, List.of(8.0)), workload("int64", "[input, 0]")));
    }
}
