package dev.weft.stubs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.CopyPlan;
import dev.weft.memory.DType;
import dev.weft.memory.Indexing;
import dev.weft.memory.Tensor;
import dev.weft.memory.engine.Engine;
import dev.weft.views.PadMode;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Every family of kernels on tensors that begin, and that end, at a guard page. The views reach the first and the last
 * element of their memory, and the results must be those of the scalar kernels, which run on such memory too.
 */
@ExtendWith(NeedsStubs.class)
class GuardPageTest {
    private static final List<DType> WIDTHS = List.of(DType.UINT8, DType.INT16, DType.FLOAT32, DType.FLOAT64);
    private static final Engine SCALAR = Setups.inJava(0);

    private final SplittableRandom random = new SplittableRandom(1);
    private final StringBuilder plans = new StringBuilder();
    private Guarded side;
    private Arena arena;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void inC(boolean far) {
        runAll(Setups.inC(far));
        reached("native copy", "native interleave", "native shuffle");
        reached(
                far ? "native streaming gather" : "native gather",
                far ? "native streaming reversal" : "native reversal");
        reached("native cast of float16", "native cast of float32 to float16", "native cast of float32 to bfloat16");
        if (far) {
            reached("native streaming copy", "elements, prefetched", "elements, buffered");
        } else {
            reached("elements, cached");
        }
    }

    /** At the CPU's own width. A wider vector would only be emulated, an element at a time. */
    @Test
    void inJava() {
        runAll(Setups.inJava(Engine.current().vectorBits()));
        reached("vector copy", "vector fill", "vector reversal", "vector gather", "vector shuffle");
        reached("vector interleave", "vector de-interleave", "vector transpose", "vector cast", "with a vector cast");
    }

    private void runAll(Engine engine) {
        for (Guarded each : Guarded.values()) {
            side = each;
            try (Arena opened = Arena.ofConfined()) {
                arena = opened;
                Setups.with(engine, () -> {
                    WIDTHS.forEach(this::runs);
                    WIDTHS.forEach(this::shuffles);
                    WIDTHS.forEach(this::transposes);
                    WIDTHS.forEach(this::indexed);
                    casts();
                });
            }
        }
    }

    private void runs(DType dtype) {
        for (long bytes : new long[] {8, 24, 72, 136, 296}) {
            long length = bytes / dtype.byteSize() + 1;
            copy(noise(dtype, 17, length).flip(0));
            copy(noise(dtype, 3, 1).broadcast(3, length));
        }
        copy(noise(dtype, 1001));
        copy(noise(dtype, 3, 37).pad(new long[][] {{1, 1}, {2, 33}}, 7));
        copy(noise(dtype, 3, 37).pad(new long[][] {{1, 1}, {5, 3}}, PadMode.REFLECT));
        copy(noise(dtype, 5, 7).roll(1, 2).transpose().reshape(7, 5).roll(0, 3));
        copy(noise(dtype, 67).withOrder(ByteOrder.BIG_ENDIAN));
    }

    private void shuffles(DType dtype) {
        long length = 1100 / dtype.byteSize() | 1;
        copy(noise(dtype, length).flip());
        for (int channels = 2; channels <= 4; channels++) {
            Tensor spaced = noise(dtype, length * channels + 1);
            copy(spaced.slice("::" + channels));
            copy(spaced.slice("::-" + channels));
            copy(noise(dtype, length + 1), spaced.slice("::" + channels));
            copy(noise(dtype, channels, length).transpose());
            Tensor pixels = noise(dtype, length, channels);
            copy(pixels.transpose());
            copy(pixels.flip(0));
            copy(pixels.flip(1));
        }
    }

    private void transposes(DType dtype) {
        copy(noise(dtype, 32, 33).transpose());
        copy(noise(dtype, 47, 35).flip().transpose());
        if (Engine.current().stubs() != null) {
            copy(noise(dtype, 261, 4096 / dtype.byteSize()).transpose());
        }
    }

    private void casts() {
        for (DType dtype : DType.values()) {
            if (!dtype.isComplex()) {
                copy(noise(dtype, 523), noise(DType.FLOAT32, 523));
                copy(noise(DType.FLOAT32, 523), noise(dtype, 523));
            }
        }
        for (DType dtype : List.of(DType.UINT8, DType.INT16)) {
            copy(noise(dtype, 131, 3).transpose(), noise(DType.FLOAT32, 3, 131));
        }
        copy(noise(DType.FLOAT32, 33, 35).transpose(), noise(DType.FLOAT16, 35, 33));
    }

    private void indexed(DType dtype) {
        for (long length : new long[] {1, 3, 19, 67, 301}) {
            for (DType indexType : List.of(DType.INT32, DType.INT64)) {
                Tensor table = small(dtype, 5, length);
                Tensor rows = small(dtype, 19, length);
                Tensor indices = indices(indexType, 5, 19);
                check(rows, target -> Indexing.take(table, 0, indices, target));
                check(table, target -> Indexing.put(target, 0, indices, rows));
                check(table, target -> Indexing.add(target, 0, indices, rows));
            }
        }
        Tensor table = small(dtype, 3, 67);
        Tensor values = small(dtype, 3, 43);
        Tensor along = indices(DType.INT32, 67, 3 * 43).reshape(3, 43);
        check(values, target -> Indexing.takeAlongAxis(table, 1, along, target));
        check(table, target -> Indexing.putAlongAxis(target, 1, along, values));
        check(table, target -> Indexing.addAlongAxis(target, 1, along, values));
        check(small(dtype, 45), target -> Indexing.accumulate(target.windows(0, 43), values));
        Tensor mask = side.allocate(arena, DType.BOOL, 3, 67);
        indices(DType.INT32, 2, 3 * 67).reshape(3, 67).castTo(mask);
        mask.setBoolean(true, 0, 0);
        Tensor selected = small(dtype, Indexing.countNonzero(mask));
        check(selected, target -> Indexing.maskedSelect(table, mask, target));
        check(small(dtype, 3, 67), target -> Indexing.maskedAssign(target, mask, selected));
    }

    private void copy(Tensor source) {
        copy(source, noise(source.dtype(), source.shape().toArray()));
    }

    private void copy(Tensor source, Tensor target) {
        plans.append(CopyPlan.of(source, target));
        check(target, source::castTo);
    }

    private void check(Tensor target, Consumer<Tensor> operation) {
        MemorySegment expected =
                side.allocate(arena, target.segment().byteSize()).copyFrom(target.segment());
        Setups.with(SCALAR, () -> operation.accept(Tensor.wrap(expected, target.dtype(), target.layout())));
        operation.accept(target);
        assertEquals(-1, expected.mismatch(target.segment()), target::describe);
    }

    private void reached(String... kernels) {
        for (String kernel : kernels) {
            assertTrue(plans.indexOf(kernel) >= 0, "no plan had a " + kernel);
        }
    }

    private Tensor noise(DType dtype, long... extents) {
        Tensor tensor = side.allocate(arena, dtype, extents);
        byte[] bytes = new byte[(int) tensor.segment().byteSize()];
        random.nextBytes(bytes);
        tensor.segment().copyFrom(MemorySegment.ofArray(bytes));
        return tensor;
    }

    /** With no NaN, whose payload a sum need not keep. */
    private Tensor small(DType dtype, long... extents) {
        return guarded(random.longs(Shape.of(extents).size(), 0, 100).toArray(), dtype, extents);
    }

    /** The first and the last are those of the axis. */
    private Tensor indices(DType dtype, long extent, int count) {
        long[] indices = random.longs(count, 0, extent).toArray();
        indices[0] = 0;
        indices[count - 1] = -1;
        return guarded(indices, dtype, count);
    }

    private Tensor guarded(long[] values, DType dtype, long... extents) {
        Tensor tensor = side.allocate(arena, dtype, extents);
        Setups.with(SCALAR, () -> Tensor.wrap(values, extents).castTo(tensor));
        return tensor;
    }
}
