package dev.weft.stubs;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Settings;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What needs no C kernels. These tests need no compiler and start no process, so they suit an emulated CPU. */
class WithoutKernelsTest {
    @Test
    @EnabledOnOs(OS.LINUX)
    void largeTensorsStartOnAHugePage() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment segment = Tensor.allocate(arena, DType.INT8, 4 << 20).segment();
            assertEquals(0, segment.address() % (2 << 20));
            assertEquals(0, segment.get(JAVA_LONG, segment.byteSize() - Long.BYTES));
        }
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, architectures = "aarch64", disabledReason = "It is for AArch64")
    void theObstacleIsTheCpu() {
        assertEquals(
                "their C kernels are for linux-x86_64, and this is linux-aarch64",
                StubsLoader.obstacle(Settings.current()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anExportIsHeldUntilItsImportEnds(boolean versioned) {
        Arena shared = Arena.ofShared();
        Tensor tensor = Tensor.allocate(shared, DType.INT32, 2, 3);
        MemorySegment managed = versioned
                ? DLPack.exportTensor(tensor.transpose(), shared)
                : DLPack.exportUnversioned(tensor.transpose(), shared);
        try (Arena arena = Arena.ofConfined()) {
            DLPack.importTensor(managed, arena).setLong(7, 2, 1);
            assertEquals(7, tensor.getInt(1, 2));
            assertThrows(IllegalStateException.class, shared::close);
            assertTrue(shared.scope().isAlive());
        }
        assertFalse(shared.scope().isAlive());
    }

    /** An upcall takes its arguments as a C function of that signature does. */
    @ParameterizedTest
    @ValueSource(ints = {32, 64})
    void aBlasGetsItsArgumentsWithIntegersOfEitherWidth(int bits) throws ReflectiveOperationException {
        ValueLayout size = bits == 32 ? JAVA_INT : JAVA_LONG;
        FunctionDescriptor signature = FunctionDescriptor.ofVoid(
                JAVA_INT,
                JAVA_INT,
                JAVA_INT,
                size,
                size,
                size,
                JAVA_FLOAT,
                ADDRESS,
                size,
                ADDRESS,
                size,
                JAVA_FLOAT,
                ADDRESS,
                size);
        List<Object[]> calls = new ArrayList<>();
        MethodHandle recorder = MethodHandles.publicLookup()
                .findVirtual(List.class, "add", MethodType.methodType(boolean.class, Object.class))
                .bindTo(calls)
                .asCollector(Object[].class, 14)
                .asType(signature.toMethodType());
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment gemm = Linker.nativeLinker().upcallStub(recorder, signature, arena);
            Tensor matrix = Tensor.allocate(arena, DType.FLOAT32, 20, 30);
            Blas.of(_ -> Optional.of(gemm))
                    .gemm(
                            3,
                            matrix.slice(":5, 1:3").transpose(),
                            matrix.slice("5:15:2, :7"),
                            4,
                            matrix.slice("15::3, 2:9"));
            long start = matrix.segment().address();
            assertArrayEquals(
                    new long[] {101, 112, 111, 2, 7, 5, 3, 4, 30, 600, 60, 4, 1808, 90},
                    Arrays.stream(calls.getFirst())
                            .mapToLong(value -> value instanceof MemorySegment pointer
                                    ? pointer.address() - start
                                    : ((Number) value).longValue())
                            .toArray());
        }
    }
}
