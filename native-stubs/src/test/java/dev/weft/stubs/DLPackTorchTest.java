package dev.weft.stubs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Both directions and both structures, with a real PyTorch. */
@ParameterizedClass
@ValueSource(booleans = {true, false})
class DLPackTorchTest {
    private static Python python;

    @Parameter
    boolean versioned;

    @BeforeAll
    static void start() throws Exception {
        python = Python.start(DLPackTorchTest.class, "torch");
        // In conda's build these are links. Through them, only the program python finds what they need.
        python.run("""
                import importlib.util, pathlib, weakref
                libraries = pathlib.Path(importlib.util.find_spec("torch").origin).with_name("lib")
                for name in "libtorch_global_deps.so", "libtorch_python.so":
                    ctypes.CDLL(str((libraries / name).resolve()))
                import torch
                """);
    }

    @ParameterizedTest
    @ValueSource(strings = {"...", "1:, ::2", "1, 2, 3, ...", ":, :0", "1:2, :, 2:3"})
    void viewsAreTheSameOnBothSides(String slice) {
        python.run("expected = torch.arange(60, dtype=torch.int32).reshape(3, 4, 5).permute(0, 2, 1)[" + slice + "]");
        Arena arena = Arena.ofShared();
        Tensor theirs = take("expected", arena);
        assertEquals(python.eval("list(expected.shape)"), theirs.shape().toString());
        assertEquals(python.eval("expected.ravel().tolist()"), Arrays.toString(theirs.toIntArray()));

        Tensor ours = Tensor.wrap(IntStream.range(0, 60).toArray(), 3, 4, 5).copy(arena);
        give("actual", ours.permute(0, 2, 1).slice(slice), arena);
        assertEquals("True", python.eval("torch.equal(actual, expected)"));
        assertTrue(arena.scope().isAlive());
        python.run("del actual");
        assertFalse(arena.scope().isAlive());
    }

    @ParameterizedTest
    @EnumSource
    void everyTypeGoesThereAndBack(DType dtype) {
        Arena arena = Arena.ofShared();
        Tensor tensor = take("torch.tensor([1, 1, 0]).to(torch." + dtype + ")[::2]", arena);
        assertEquals(dtype, tensor.dtype());
        assertEquals(1, tensor.getReal(0));
        assertEquals(0, tensor.getReal(1));
        give("back", tensor, arena);
        assertEquals("torch." + dtype + " True", python.eval("f'{back.dtype} {back.tolist() == [1, 0]}'"));
        python.run("del back");
    }

    @Test
    void writesAreSeenOnBothSidesAndTheArenaReleasesTheMemory() {
        python.run("array = np.zeros((2, 3)); alive = weakref.ref(array); theirs = torch.from_numpy(array); del array");
        Arena arena = Arena.ofShared();
        Tensor tensor = take("theirs.T", arena);
        tensor.setDouble(7, 2, 1);
        assertEquals("7.0", python.eval("theirs[1, 2].item()"));
        give("again", tensor, arena);
        python.run("del theirs; again[1, 0] = 8");
        assertEquals(8, tensor.getDouble(1, 0));
        assertEquals("False", python.eval("alive() is None"));
        python.run("del again");
        assertEquals("True", python.eval("alive() is None"));
    }

    private Tensor take(String tensor, Arena arena) {
        return python.take(tensor + (versioned ? "" : ", max_version=None"), arena);
    }

    private void give(String variable, Tensor tensor, Arena arena) {
        if (versioned) {
            python.give(variable, "torch", DLPack.exportTensor(tensor, arena));
        } else {
            python.giveUnversioned(variable, "torch", DLPack.exportUnversioned(tensor, arena));
        }
    }
}
