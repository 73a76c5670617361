package dev.weft.memory.checkpoint;

import static dev.weft.memory.checkpoint.Models.assertRefused;
import static dev.weft.memory.checkpoint.Models.noise;
import static dev.weft.memory.checkpoint.Models.split;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.memory.DType;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import dev.weft.views.Slice;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckedCastTest {
    @TempDir
    Path folder;

    private Reshard cast(Map<String, Tensor> tensors, DType to) throws IOException {
        Safetensors.write(folder.resolve("model.safetensors"), tensors);
        return split(folder.resolve("model.safetensors"), folder.resolve("new/set"), "tp=2", "* tp=shard(0)")
                .castTo(to);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1     | 100000   | FLOAT16       | 100000.0 would become Infinity
            1     | -65520   | FLOAT16       | would become -Infinity
            1     | 465      | FLOAT8_E4M3FN | would become NaN
            1     | Infinity | FLOAT8_E4M3FN | would become NaN
            1     | 1e300    | BFLOAT16      | would become Infinity
            1e-4  | 2e-4     | FLOAT8_E4M3FN | would become 0
            9e-4  | 2e-3     | FLOAT8_E4M3FN | would become 0
            0     | 1e-9     | FLOAT16       | would become 0
            1e-300 | 0       | FLOAT32       | would become 0
            """)
    void aCastThatRuinsATensorIsRefusedAndLeavesNothing(double first, double second, DType to, String cause)
            throws IOException {
        Reshard job = cast(Map.of("w", Tensor.wrap(new double[] {first, second})), to);
        assertRefused(BadTensorException.class, job::run, "tensor \"w\" cannot be cast to " + to, cause);
        assertEquals(List.of("model.safetensors"), Folders.names(folder));
    }

    @ParameterizedTest
    @CsvSource({"0, 0, 0", "1e-21, 0.5, 0.5", "1, 65519, 65504", "NaN, -Infinity, -Infinity"})
    void roundingIsNoRuinAlsoWhereOneRankGetsOnlyTinyValues(float first, float second, float rounded)
            throws IOException {
        cast(Map.of("w", Tensor.wrap(new float[] {first, second})), DType.FLOAT16)
                .run();
        assertEquals(rounded, lastRank().get("w").getFloat(0));
    }

    @ParameterizedTest
    @EnumSource(names = {"FLOAT8_E4M3FN", "FLOAT8_E5M2", "FLOAT16", "BFLOAT16", "FLOAT32", "FLOAT64"})
    void theCensusAgreesWithTheValues(DType dtype) {
        for (int seed = 0; seed < 2000; seed++) {
            Tensor floats = noise(seed, dtype, 1 + seed % 19).withOrder(ByteOrder.LITTLE_ENDIAN);
            double special = new double[] {0, -0.0, 1, Double.NEGATIVE_INFINITY, Double.NaN}[seed % 5];
            Tensor.wrap(new double[] {special})
                    .reshape()
                    .castTo(floats.slice(Slice.at(seed / 5 % floats.shape().size())));
            double[] values = floats.toDoubleArray();
            FloatCensus census = new FloatCensus(dtype);
            census.add(floats.segment());
            assertEquals(Arrays.stream(values).allMatch(Double::isFinite), census.areAllFinite());
            assertEquals(
                    (double) Arrays.stream(values).filter(value -> value == 0).count() / values.length,
                    census.shareOfZeros());
        }
    }

    @Test
    void anOverflowIsFoundDeepInALargeTensor() throws IOException {
        float[] values = new float[400_001];
        values[values.length - 1] = 1e5f;
        assertThrows(BadTensorException.class, cast(Map.of("w", Tensor.wrap(values)), DType.FLOAT16)::run);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"weight_scale", "weight_scale_inv", "input_scale", "scales", "k_scale", "weight_zero_point"})
    void scalesKeepTheirType(String name) throws IOException {
        Tensor scale = Tensor.wrap(new float[] {1e-9f});
        cast(Map.of("a.weight", Tensor.wrap(new float[2]), "a." + name, scale), DType.FLOAT16)
                .run();
        assertEquals(DType.FLOAT16, lastRank().get("a.weight").dtype());
        assertEquals(1e-9f, lastRank().get("a." + name).getFloat(0));
    }

    private Safetensors lastRank() throws IOException {
        return Safetensors.map(ShardSet.open(folder.resolve("new/set")).fileOf(1), Arena.ofAuto());
    }
}
