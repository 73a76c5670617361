package dev.weft.stubs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.machine.Settings;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** Tensors beside a guard page. A result must be that of the scalar kernels, which run on such memory too. */
record GuardedSamples(Guarded side, Arena arena, SplittableRandom random) {
    static final List<DType> WIDTHS = List.of(DType.UINT8, DType.INT16, DType.FLOAT32, DType.FLOAT64);

    private static final Settings SCALAR = Setups.inJava(0);

    void check(Tensor target, Consumer<Tensor> operation) {
        MemorySegment expected =
                side.allocate(arena, target.segment().byteSize()).copyFrom(target.segment());
        SCALAR.run(() -> operation.accept(Tensor.wrap(expected, target.dtype(), target.layout())));
        operation.accept(target);
        assertEquals(-1, expected.mismatch(target.segment()), target::describe);
    }

    Tensor noise(DType dtype, long... extents) {
        Tensor tensor = side.allocate(arena, dtype, extents);
        byte[] bytes = new byte[(int) tensor.segment().byteSize()];
        random.nextBytes(bytes);
        tensor.segment().copyFrom(MemorySegment.ofArray(bytes));
        return tensor;
    }

    /** With no NaN, whose payload a sum need not keep. */
    Tensor small(DType dtype, long... extents) {
        return guarded(random.longs(Shape.of(extents).size(), 0, 100).toArray(), dtype, extents);
    }

    /** The first and the last are those of the axis. */
    Tensor indices(DType dtype, long extent, int count) {
        long[] indices = random.longs(count, 0, extent).toArray();
        indices[0] = 0;
        indices[count - 1] = -1;
        return guarded(indices, dtype, count);
    }

    private Tensor guarded(long[] values, DType dtype, long... extents) {
        Tensor tensor = side.allocate(arena, dtype, extents);
        SCALAR.run(() -> Tensor.wrap(values).reshape(extents).castTo(tensor));
        return tensor;
    }
}
