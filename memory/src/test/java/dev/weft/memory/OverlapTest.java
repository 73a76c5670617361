package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.weft.memory.machine.Settings;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.Slice;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** A copy between overlapping views acts as if all of the source was read first. */
class OverlapTest {
    @Property(tries = 40, seed = "1")
    void shiftsBothWays(@ForAll @IntRange(min = 1, max = 70) int shift, @ForAll boolean heap) {
        on(DType.INT16, Shape.of(9, 300), heap, whole -> {
            for (Tensor view : new Tensor[] {whole.reshape(-1), whole.transpose()}) {
                PlainCopy.check(view.slice(Slice.from(shift)), view.slice(Slice.until(-shift)));
                PlainCopy.check(view.slice(Slice.until(-shift)), view.slice(Slice.from(shift)));
            }
        });
    }

    @Property(tries = 30, seed = "2")
    void reversesAndTransposesInPlace(@ForAll @IntRange(min = 1, max = 300) int side, @ForAll boolean heap) {
        on(DType.FLOAT32, Shape.of(side, side), heap, square -> {
            PlainCopy.check(square.flip(), square);
            PlainCopy.check(square.transpose(), square, Threads.upTo(2));
            PlainCopy.check(square, square.roll(1, 1));
        });
    }

    @Example
    void seesThroughAPointerWithNoEnd() {
        try (Arena arena = Arena.ofConfined()) {
            Tensor line = Tensor.wrap(arena.allocate(32).reinterpret(Long.MAX_VALUE), DType.INT32, Shape.of(8));
            Tensor.wrap(new int[] {0, 1, 2, 3, 4, 5, 6, 7}).copyTo(line);
            line.flip().copyTo(line);
            line.slice(":-1").copyTo(line.slice("1:"));
            assertArrayEquals(new int[] {7, 7, 6, 5, 4, 3, 2, 1}, line.toIntArray());
        }
    }

    @Property(tries = 40, seed = "3")
    void seesThroughTwoSlicesOfOneSegment(@ForAll @IntRange(max = 900) int apart, @ForAll boolean heap) {
        on(DType.UINT8, Shape.of(2000), heap, bytes -> {
            Tensor first = Tensor.wrap(bytes.segment(), DType.INT32, Shape.of(10, 20));
            Tensor second = Tensor.wrap(bytes.segment().asSlice(apart), DType.INT32, Shape.of(20, 10));
            PlainCopy.check(first.transpose(), second);
            PlainCopy.check(
                    Tensor.wrap(second.segment().asReadOnly(), DType.INT32, Shape.of(10, 20))
                            .flip(1),
                    first);
        });
    }

    @Example
    void castsAndSwapsInPlace() {
        on(DType.FLOAT32, Shape.of(500), false, floats -> {
            PlainCopy.check(Tensor.wrap(floats.segment(), DType.UINT8, floats.shape()), floats);
            PlainCopy.check(floats.withOrder(ByteOrder.BIG_ENDIAN), floats);
        });
    }

    @Example
    void knowsAnArrayBehindABuffer() {
        byte[] bytes = {1, 2, 3, 4, 5};
        MemorySegment buffer = MemorySegment.ofBuffer(ByteBuffer.wrap(bytes).asReadOnlyBuffer());
        Tensor.wrap(buffer, DType.INT8, Shape.of(5)).flip().copyTo(Tensor.wrap(bytes));
        assertArrayEquals(new byte[] {5, 4, 3, 2, 1}, bytes);
    }

    private static void on(DType dtype, Shape shape, boolean heap, Consumer<Tensor> test) {
        try (Arena arena = Arena.ofShared()) {
            Tensor tensor = new Samples(1, arena).tensor(dtype, Layout.rowMajor(shape), heap);
            Settings.current().eager().run(() -> test.accept(tensor));
        }
    }
}
