package dev.weft.stubs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a library is found, and what it is handed. */
class BlasLinkingTest {
    @Test
    void aLibraryThatIsMissingOrNoBlasIsNamed() {
        String message = assertThrows(IllegalArgumentException.class, () -> Blas.load("openblas"))
                .getMessage();
        assertTrue(message.startsWith("load BLAS \"openblas\": ") && message.contains("libopenblas.so.0"), message);
        assertEquals(
                "the library has none of cblas_sgemm, cblas_sgemm64_, cblas_sgemm_64, scipy_cblas_sgemm, scipy_cblas_sgemm64_",
                assertThrows(IllegalArgumentException.class, () -> Blas.of(_ -> Optional.empty()))
                        .getMessage());
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "It edits an ELF file")
    void aFileThatDoesNotLoadSaysWhy(@TempDir Path folder) throws Exception {
        refuses("there is no such file", folder.resolve("libblas.so"));
        Path needed = C.compile(getClass(), "vector_bits.c", folder);
        Path library = recorder("cblas_?gemm", 32, folder, "-Wl,--no-as-needed '" + needed + "'");
        Files.delete(needed);
        refuses(needed + ": cannot open shared object file", library);
        refuses("it is for another CPU", C.forAnotherCpu(library));
    }

    @ParameterizedTest
    @CsvSource({
        "cblas_?gemm, 32",
        "cblas_?gemm, 64",
        "cblas_?gemm64_, 64",
        "cblas_?gemm_64, 64",
        "scipy_cblas_?gemm, 32",
        "scipy_cblas_?gemm64_, 64"
    })
    void viewsReachALibraryInPlace(String name, int bits, @TempDir Path folder) throws Exception {
        Tensor matrix = Tensor.allocate(Arena.ofAuto(), DType.FLOAT64, 20, 30);
        Tensor a = matrix.slice(":5, 1:3").transpose();
        Tensor b = matrix.slice("5:15:2, :7");
        Tensor c = matrix.slice("15::3, 2:9");
        long start = matrix.segment().address();
        Blas blas;
        try (Arena arena = Arena.ofConfined()) {
            SymbolLookup library = SymbolLookup.libraryLookup(recorder(name, bits, folder, ""), arena);
            blas = Blas.of(library);
            blas.gemm(3, a, b, 4, c);
            MemorySegment recorded = library.findOrThrow("recorded").reinterpret(14 * Long.BYTES);
            assertArrayEquals(
                    new long[] {101, 112, 111, 2, 7, 5, 3, start + 8, 30, start + 1200, 60, 4, start + 3616, 90},
                    recorded.toArray(JAVA_LONG));
        }
        assertThrows(IllegalStateException.class, () -> blas.gemm(a, b, c), "the library is unloaded");
    }

    private static Path recorder(String name, int bits, Path folder, String flags) throws Exception {
        String names = "-DSGEMM=" + name.replace('?', 's') + " -DDGEMM=" + name.replace('?', 'd');
        return C.compile(BlasLinkingTest.class, "blas_recorder.c", folder, names, "-DINTEGER=int" + bits + "_t", flags);
    }

    private static void refuses(String cause, Path library) {
        String message = assertThrows(IllegalArgumentException.class, () -> Blas.load(library.toString()))
                .getMessage();
        assertTrue(message.startsWith("load BLAS \"" + library + "\": " + cause), message);
    }
}
