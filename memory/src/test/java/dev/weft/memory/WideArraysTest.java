package dev.weft.memory;

import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** Elements that share the entries of their array, which a kernel must therefore not address by entry. */
class WideArraysTest {
    private static final List<DType> NARROW = List.of(DType.UINT8, DType.INT16);
    private static final List<DType> ENTRIES = List.of(DType.FLOAT32, DType.INT64);

    /** Long enough for a vector kernel, and odd, so that lines start inside an entry. */
    private static final int LINE = 301;

    /** A batch never gets a plan, so its casts always reach the kernels for lines. */
    @Test
    void castsWithNoPlanKeepEveryElement() {
        BatchCopy copy = BatchCopy.along(0, new long[] {1, LINE + 2}, LINE);
        TestSettings.at(256)
                .run(() -> eachPair((from, to) -> {
                    Tensor source = from.narrow(0, 0, 2 * LINE + 2);
                    Tensor batch = to.narrow(0, 3, 2 * LINE).reshape(2, LINE);
                    Tensor expected = Oracles.twin(batch);
                    PlainCopy.run(source.reshape(2, LINE + 1).slice(":, 1:"), expected);
                    copy.toBatch(source, batch);
                    Oracles.assertSameMemory(expected, batch, from.describe() + " in " + from.segment());
                }));
    }

    @Test
    void aUsersLayoutReadsAndWritesEveryElement() {
        Layout mirrored = new Samples.Mirrored(Shape.of(2, LINE));
        eachPair((from, to) -> {
            Tensor source = from.narrow(0, 1, 2 * LINE).reshape(2, LINE);
            Tensor target = to.narrow(0, 3, 2 * LINE).reshape(2, LINE);
            PlainCopy.check(source.view(mirrored), target);
            PlainCopy.check(source, target.view(mirrored));
        });
    }

    /** Each narrow type in each wide array, to and from floats, and to itself. */
    private static void eachPair(BiConsumer<Tensor, Tensor> check) {
        for (DType narrow : NARROW) {
            for (DType entry : ENTRIES) {
                check.accept(counting(narrow, entry, 1), counting(DType.FLOAT32, DType.FLOAT32, 3));
                check.accept(counting(DType.FLOAT32, DType.FLOAT32, 1), counting(narrow, entry, 3));
                check.accept(counting(narrow, entry, 1), counting(narrow, entry, 3));
            }
        }
    }

    private static Tensor counting(DType dtype, DType entry, int step) {
        MemorySegment array = SegmentKinds.array(entry, 3 * LINE);
        Tensor tensor = Tensor.wrap(array, dtype, Shape.of(3 * LINE));
        Oracles.eachPosition(tensor.shape(), at -> tensor.setLong(at[0] * step % 251, at));
        return tensor;
    }
}
