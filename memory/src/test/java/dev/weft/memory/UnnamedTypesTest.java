package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** NumPy and ml_dtypes wrote the samples, in reference/unnamed_cases.py. */
class UnnamedTypesTest {
    private static final Path SAMPLES = Path.of("src/test/resources/unnamed");
    private static final float[] VALUES = {0, 1, -2.5f, 0.15625f, 448, -0f};

    @AutoClose
    private final Arena arena = Arena.ofConfined();

    @ParameterizedTest
    @CsvSource({
        "bfloat16, UINT16, BFLOAT16",
        "fortran, UINT16, BFLOAT16",
        "big-endian, UINT16, BFLOAT16",
        "resaved, UINT16, BFLOAT16",
        "float8_e4m3fn, UINT8, FLOAT8_E4M3FN",
        "float8_e5m2, UINT8, FLOAT8_E5M2",
        "raw4, UINT32, FLOAT32",
        "raw8, UINT64, FLOAT64"
    })
    void itemsAreUnsignedIntegersThatReinterpretFinishes(String name, DType bits, DType meant) throws IOException {
        Path file = SAMPLES.resolve(name + ".npy");
        try (Npz all = Npz.open(SAMPLES.resolve("all.npz"), arena)) {
            for (Tensor tensor : List.of(Npy.map(file, arena), Npy.read(file, arena), all.get(name))) {
                assertEquals(bits + "[2, 3]", tensor.describe());
                assertArrayEquals(VALUES, tensor.reinterpret(meant).toFloatArray());
            }
        }
    }

    @Test
    void soAreFieldsWhilePaddingStaysHidden() throws IOException {
        NpyRecords records = NpyRecords.map(SAMPLES.resolve("records.npy"), arena);
        assertEquals(List.of("a", "b", "c", "d"), List.copyOf(records.names()));
        assertTrue(records.otherNames().isEmpty());
        assertArrayEquals(
                VALUES, records.get("a").reinterpret(DType.FLOAT8_E5M2).toFloatArray());
        assertArrayEquals(VALUES, records.get("b").reinterpret(DType.BFLOAT16).toFloatArray());
        assertArrayEquals(
                VALUES, records.get("d").reinterpret(DType.FLOAT8_E4M3FN).toFloatArray());
    }

    @Test
    void otherSizesAreRefused() {
        IOException refusal = assertThrows(IOException.class, () -> Npy.map(SAMPLES.resolve("raw3.npy"), arena));
        assertTrue(String.valueOf(refusal.getMessage()).contains("'|V3' (raw bytes, which are read only in items of"));
    }
}
