package dev.weft.stubs;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Both directions with a real JAX, which knows only the structure without a version. */
class DLPackJaxTest {
    private static Python python;

    @BeforeAll
    static void start() throws Exception {
        python = Python.start(DLPackJaxTest.class, "jax");
        python.run("import gc, jax, jax.numpy as jnp; jax.config.update('jax_enable_x64', True)");
    }

    @ParameterizedTest
    @EnumSource
    void everyTypeGoesThereAndBack(DType dtype) {
        Tensor tensor = python.take("jnp.array(np.array([1, 0, 1]).astype(jnp." + dtype + "))", Arena.ofAuto());
        assertEquals(dtype, tensor.dtype());
        assertEquals(1, tensor.getReal(2));
        assertEquals(0, tensor.getReal(1));
        python.giveUnversioned("back", "jnp", DLPack.exportUnversioned(tensor));
        assertEquals(dtype + " True", python.eval("f'{back.dtype} {back.tolist() == [1, 0, 1]}'"));
    }

    @Test
    void jaxsMemoryIsSharedAndOutlivesItsArray() {
        python.run("array = jnp.array(np.arange(6, dtype='int32').reshape(2, 3))");
        try (Arena arena = Arena.ofConfined()) {
            Tensor tensor = python.take("array", arena);
            assertEquals(
                    python.eval("array.unsafe_buffer_pointer()"),
                    Long.toString(tensor.segment().address()));
            python.run("del array; gc.collect()");
            assertEquals(Shape.of(2, 3), tensor.shape());
            assertArrayEquals(new int[] {0, 1, 2, 3, 4, 5}, tensor.toIntArray());
        }
    }

    @Test
    void aPermutedTensorIsSharedUntilJaxDropsIt() throws InterruptedException {
        Arena arena = Arena.ofShared();
        Tensor tensor = numbers(arena);
        python.giveUnversioned("array", "jnp", DLPack.exportUnversioned(tensor.permute(2, 0, 1), arena));
        assertEquals(Long.toString(tensor.segment().address()), python.eval("array.unsafe_buffer_pointer()"));
        assertEquals("True", python.eval("np.array_equal(array, np.arange(24).reshape(2, 3, 4).transpose(2, 0, 1))"));
        assertTrue(arena.scope().isAlive());
        python.run("del array; gc.collect()");
        Eventually.holds(() -> !arena.scope().isAlive());
    }

    @Test
    void scalarsEmptyTensorsAndUnalignedRowsArrive() {
        Tensor tensor = numbers(Arena.ofAuto());
        python.giveUnversioned("scalar", "jnp", DLPack.exportUnversioned(tensor.slice("1, 2, 3")));
        python.giveUnversioned("empty", "jnp", DLPack.exportUnversioned(tensor.slice(":, :0")));
        python.giveUnversioned("row", "jnp", DLPack.exportUnversioned(tensor.slice("0, 1")));
        assertEquals("(23, (2, 0, 4), [4, 5, 6, 7])", python.eval("scalar.item(), empty.shape, row.tolist()"));
        try (Arena arena = Arena.ofConfined()) {
            assertEquals(23, python.take("scalar", arena).getInt());
            assertEquals(Shape.of(2, 0, 4), python.take("empty", arena).shape());
        }
    }

    @Test
    void aViewWithGapsIsRefusedByJaxAndCanBeGivenUp() {
        Arena arena = Arena.ofShared();
        MemorySegment managed = DLPack.exportUnversioned(numbers(arena).slice(":, :, ::2"), arena);
        python.run("""
                refusal = None
                try:
                    jnp.from_dlpack(Offer(%d, UNVERSIONED))
                except Exception as e:
                    refusal = str(e)
                """.formatted(managed.address()));
        assertTrue(python.eval("refusal").contains("striding"), python.eval("refusal"));
        assertTrue(arena.scope().isAlive());
        try (Arena brief = Arena.ofConfined()) {
            DLPack.importTensor(managed, brief);
        }
        assertFalse(arena.scope().isAlive());
    }

    private static Tensor numbers(Arena arena) {
        return Tensor.wrap(IntStream.range(0, 24).toArray(), 2, 3, 4).copy(arena);
    }
}
