package dev.weft.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.index.RowMajor;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/** What the tests of computing share. Their oracle is a tensor's own access to one element. */
final class Oracles {
    static final List<DType> REAL =
            Stream.of(DType.values()).filter(dtype -> !dtype.isComplex()).toList();

    private Oracles() {}

    /** Random bytes behind a layout, in any kind of memory and either byte order. */
    static Tensor random(Samples samples, DType dtype, Layout layout) {
        Tensor tensor = samples.tensor(dtype, layout, samples.random().nextBoolean());
        int variant = samples.random().nextInt(6);
        return variant == 0 ? tensor.withOrder(ByteOrder.BIG_ENDIAN) : variant == 1 ? Samples.mapped(tensor) : tensor;
    }

    /** The same view of a copy of all the memory. */
    static Tensor twin(Tensor tensor) {
        MemorySegment copy = MemorySegment.ofArray(tensor.segment().toArray(JAVA_BYTE));
        return Tensor.wrap(copy, tensor.dtype(), tensor.layout()).withOrder(tensor.order());
    }

    /** In row-major order. */
    static void eachPosition(Shape shape, Consumer<long[]> action) {
        long[] position = new long[shape.rank()];
        for (long k = 0; k < shape.size(); k++, RowMajor.advance(shape, position)) {
            action.accept(position);
        }
    }

    static void assertSameMemory(Tensor expected, Tensor actual, Object context) {
        assertEquals(-1, expected.segment().mismatch(actual.segment()), () -> context + " to " + actual.layout());
    }

    static void assertRefused(String message, Executable call) {
        assertEquals(message, assertThrows(IllegalArgumentException.class, call).getMessage());
    }
}
