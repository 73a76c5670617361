package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.weft.memory.element.Conversions;
import dev.weft.views.Layout;
import dev.weft.views.PadMode;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AccessorTest {
    private final Arena arena = Arena.ofAuto();

    @Test
    void randomViewsAgreeWithTheTensorsOwnAccess() {
        for (int seed = 0; seed < 60; seed++) {
            Samples samples = new Samples(seed, arena);
            Tensor tensor = Oracles.random(samples, samples.any(Oracles.REAL), samples.source(200));
            Tensor expected = Oracles.twin(tensor);
            Accessor accessor = Accessor.of(tensor);
            assertEquals(tensor.shape(), accessor.shape());
            Oracles.eachPosition(tensor.shape(), at -> {
                List<Number> read = List.of(
                        expected.getInt(at), expected.getLong(at), expected.getFloat(at), expected.getDouble(at));
                assertEquals(read, byCoordinates(accessor, at));
                assertEquals(read, byArray(accessor, at));
                double value = samples.random().nextDouble(Conversions.isUnsigned(tensor.dtype()) ? 0 : -127, 127);
                int form = samples.random().nextInt(3);
                switch (form) {
                    case 0 -> expected.setLong((long) value, at);
                    case 1 -> expected.setFloat((float) value, at);
                    default -> expected.setDouble(value, at);
                }
                set(accessor, form, value, at);
            });
            Oracles.assertSameMemory(expected, tensor, accessor);
        }
    }

    private static List<Number> byArray(Accessor a, long[] at) {
        return List.of(a.getInt(at), a.getLong(at), a.getFloat(at), a.getDouble(at));
    }

    private static List<Number> byCoordinates(Accessor a, long[] at) {
        long i = at[0];
        long j = at[1 % at.length];
        long k = at[2 % at.length];
        long l = at[3 % at.length];
        return switch (at.length) {
            case 1 -> List.of(a.getInt(i), a.getLong(i), a.getFloat(i), a.getDouble(i));
            case 2 -> List.of(a.getInt(i, j), a.getLong(i, j), a.getFloat(i, j), a.getDouble(i, j));
            case 3 -> List.of(a.getInt(i, j, k), a.getLong(i, j, k), a.getFloat(i, j, k), a.getDouble(i, j, k));
            case 4 ->
                List.of(a.getInt(i, j, k, l), a.getLong(i, j, k, l), a.getFloat(i, j, k, l), a.getDouble(i, j, k, l));
            default -> byArray(a, at);
        };
    }

    /** Form 0 sets a long, 1 a float and 2 a double. */
    private static void set(Accessor a, int form, double value, long[] at) {
        switch (10 * Math.min(at.length, 5) + form) {
            case 10 -> a.setLong((long) value, at[0]);
            case 11 -> a.setFloat((float) value, at[0]);
            case 12 -> a.setDouble(value, at[0]);
            case 20 -> a.setLong((long) value, at[0], at[1]);
            case 21 -> a.setFloat((float) value, at[0], at[1]);
            case 22 -> a.setDouble(value, at[0], at[1]);
            case 30 -> a.setLong((long) value, at[0], at[1], at[2]);
            case 31 -> a.setFloat((float) value, at[0], at[1], at[2]);
            case 32 -> a.setDouble(value, at[0], at[1], at[2]);
            case 40 -> a.setLong((long) value, at[0], at[1], at[2], at[3]);
            case 41 -> a.setFloat((float) value, at[0], at[1], at[2], at[3]);
            case 42 -> a.setDouble(value, at[0], at[1], at[2], at[3]);
            case 50 -> a.setLong((long) value, at);
            case 51 -> a.setFloat((float) value, at);
            default -> a.setDouble(value, at);
        }
    }

    @Test
    void aPositionOutsideTheViewIsRefusedThoughTheSegmentHasIt() {
        Accessor inner = Accessor.of(Tensor.wrap(new float[20], 4, 5).slice("1:3, 1:4"));
        assertEquals(
                "access float32[2, 3]: index 3 is outside axis 1 of extent 3",
                assertThrows(IndexOutOfBoundsException.class, () -> inner.getFloat(0, 3))
                        .getMessage());
        assertThrows(IndexOutOfBoundsException.class, () -> inner.setFloat(1, -1, 0));
        assertThrows(IndexOutOfBoundsException.class, () -> inner.getInt(new long[] {2, 0}));
        assertThrows(
                IndexOutOfBoundsException.class,
                () -> Accessor.of(Tensor.wrap(new int[0])).getInt(0));
        Oracles.assertRefused("access float32[2, 3]: the position has rank 1, not 2", () -> inner.getFloat(0));
        Oracles.assertRefused(
                "access complex64[1]: the elements are complex; use getReal and getImaginary",
                () -> Accessor.of(Tensor.allocate(arena, DType.COMPLEX64, 1)));
    }

    /** A short axis is a table, and a long one strides between two. */
    @Test
    void aPaddedAxisOfAnyLengthEndsWhereItsShapeDoes() {
        for (int length : new int[] {5, 100_000}) {
            Tensor rows = Tensor.wrap(IntStream.range(0, 2 * length).toArray(), 2, length);
            for (Tensor padded : List.of(rows.pad(1, 2, 3, -7), rows.flip().pad(1, 2, 3, PadMode.REFLECT))) {
                Accessor accessor = Accessor.of(padded);
                for (long j : new long[] {0, 1, 2, 3, length + 1, length + 2, length + 4}) {
                    assertEquals(padded.getInt(1, j), accessor.getInt(1, j));
                }
                for (long j : new long[] {Long.MIN_VALUE, -1, length + 5, 1L << 32, Long.MAX_VALUE}) {
                    assertEquals(
                            "access " + padded.describe() + ": index " + j + " is outside axis 1 of extent "
                                    + (length + 5),
                            assertThrows(IndexOutOfBoundsException.class, () -> accessor.getInt(0, j))
                                    .getMessage());
                }
            }
        }
    }

    @Test
    void aFillThatDoesNotFitIsRefusedOnlyWhereItIsRead() {
        Layout padded = Layout.identity(Shape.of(1)).pad(0, 1, 0, 1000);
        Accessor accessor = Accessor.of(Tensor.wrap(new byte[] {4}).view(padded));
        assertEquals(4, accessor.getInt(1));
        assertThrows(IllegalArgumentException.class, () -> accessor.getInt(0));
    }

    @Test
    void rankZeroAndPositionsPastAnIntWork() {
        Tensor pair = Tensor.wrap(new int[] {4, 5});
        assertEquals(5, Accessor.of(pair.slice("1")).getInt());
        assertEquals(5, Accessor.of(pair.broadcast(1L << 40, 2)).getInt((1L << 40) - 1, 1));
        assertEquals(5, Accessor.of(pair.broadcast(1L << 40, 2).reshape(-1)).getInt((1L << 41) - 1));
    }

    @Test
    void stridedViewsOfOneTypeAndMemoryShareAClass() {
        Tensor matrix = Tensor.allocate(arena, DType.FLOAT32, 4, 6);
        assertSame(
                Accessor.of(matrix).getClass(),
                Accessor.of(matrix.transpose().slice("::2")).getClass());
    }

    @Test
    void accessAllocatesNothingOnAnyView() {
        Tensor matrix = Tensor.allocate(arena, DType.FLOAT32, 64, 64);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Layout mirrored = new Samples.Mirrored(Shape.of(64, 64));
        for (Tensor view :
                List.of(matrix.transpose(), matrix.pad(new long[][] {{1, 1}, {1, 1}}, 2), matrix.view(mirrored))) {
            Accessor accessor = Accessor.of(view);
            long allocated = 0;
            // The first round links the calls.
            for (int round = 0; round < 2; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (long k = 0; k < 64 * 63; k++) {
                    accessor.setFloat(accessor.getFloat(k % 64, 1 + k / 64), k % 64, 1 + k / 64);
                }
                allocated = threads.getCurrentThreadAllocatedBytes() - before;
            }
            assertTrue(allocated < 4 * 64 * 63, allocated + " bytes for " + view.layout());
        }
    }
}
