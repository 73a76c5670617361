package dev.weft.stubs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Both directions, with a real NumPy in this process. */
class DLPackNumpyTest {
    private static Python python;

    @BeforeAll
    static void start() throws Exception {
        python = Python.start(DLPackNumpyTest.class, "numpy");
        python.run("import threading, weakref");
    }

    @ParameterizedTest
    @ValueSource(strings = {"...", "1:, ::2", "::-1, ::-3, 1", "1, 2, 3, ...", ":, :0", "1:2, :, 2:3"})
    void viewsAreTheSameOnBothSides(String slice) {
        python.run("expected = np.arange(60, dtype='int32').reshape(3, 4, 5).transpose(0, 2, 1)[" + slice + "]");
        Arena arena = Arena.ofShared();
        Tensor theirs = python.take("expected", arena);
        assertEquals(python.eval("list(expected.shape)"), theirs.shape().toString());
        assertEquals(python.eval("expected.ravel().tolist()"), Arrays.toString(theirs.toIntArray()));

        Tensor ours = Tensor.wrap(IntStream.range(0, 60).toArray(), 3, 4, 5).copy(arena);
        send("actual", DLPack.exportTensor(ours.permute(0, 2, 1).slice(slice), arena));
        assertEquals("True", python.eval("np.array_equal(actual, expected)"));
        assertEquals(python.eval("expected.flags.c_contiguous"), python.eval("actual.flags.c_contiguous"));
        python.run("del actual");
        assertFalse(arena.scope().isAlive());
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "FLOAT8.*|BFLOAT16")
    void everyTypeOfNumpyGoesThereAndBack(DType dtype) {
        Arena arena = Arena.ofShared();
        Tensor tensor = python.take("np.array([0, 9, 1], dtype='" + dtype + "')[::-2]", arena);
        assertEquals(dtype, tensor.dtype());
        assertEquals(1, tensor.getReal(0));
        assertEquals(0, tensor.getReal(1));
        send("back", DLPack.exportTensor(tensor.flip(), arena));
        assertEquals(dtype + " True", python.eval("f'{back.dtype} {back.tolist() == [0, 1]}'"));
        python.run("del back");
    }

    @Test
    void numpysMemoryIsSharedAndLivesUntilTheArenaCloses() throws InterruptedException {
        python.run("array = np.zeros((2, 3)); alive = weakref.ref(array)");
        Arena arena = Arena.ofShared();
        Tensor tensor = python.take("array.T", arena);
        tensor.setDouble(7, 2, 1);
        assertEquals("7.0", python.eval("array[1, 2]"));
        python.run("array[0, 1] = 8; del array");
        assertEquals(8, tensor.getDouble(1, 0));
        assertEquals("False", python.eval("alive() is None"));
        Thread.ofPlatform().start(arena::close).join();
        assertEquals("True", python.eval("alive() is None"));
    }

    @Test
    void weftsMemoryIsSharedAndLivesUntilTheLastViewGoesOnAThreadOfPython() {
        Arena arena = Arena.ofShared();
        Tensor tensor = Tensor.allocate(arena, DType.FLOAT32, 2, 3);
        send("array", DLPack.exportTensor(tensor, arena));
        tensor.setFloat(7, 1, 2);
        assertEquals("7.0", python.eval("array[1, 2]"));
        assertEquals(Long.toString(tensor.segment().address()), python.eval("array.ctypes.data"));
        python.run("views = [array[1]]; del array");
        assertTrue(arena.scope().isAlive());
        python.run("thread = threading.Thread(target=views.clear); thread.start(); thread.join()");
        assertFalse(arena.scope().isAlive());
    }

    @Test
    void readOnlyStaysReadOnly() {
        python.run("array = np.ones(3); array.flags.writeable = False");
        try (Arena arena = Arena.ofConfined()) {
            Tensor tensor = python.take("array", arena);
            assertThrows(IllegalArgumentException.class, () -> tensor.fill(0));
            assertTrue(python.take("np.broadcast_to(np.ones(3), (2, 3))", arena)
                    .segment()
                    .isReadOnly());
        }
        Tensor ours = Tensor.allocate(Arena.ofAuto(), DType.INT8, 3);
        send("array", DLPack.exportTensor(Tensor.wrap(ours.segment().asReadOnly(), DType.INT8, ours.shape())));
        assertEquals("False", python.eval("array.flags.writeable"));
        send("array", DLPack.exportTensor(ours));
        // Earlier versions make every array that they import read-only.
        python.run("assert array.flags.writeable or np.lib.NumpyVersion(np.__version__) < '2.2.5'; del array");
    }

    private static void send(String variable, MemorySegment managed) {
        python.give(variable, "np", managed);
    }
}
