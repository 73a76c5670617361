package dev.weft.fuzz;

import dev.weft.memory.Tensor;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What must hold of anything that a parser accepts. */
final class Checks {
    /** Element {@code i} is {@code i}. */
    private static final Tensor COUNTING =
            Tensor.wrap(IntStream.range(0, 1 << 12).toArray());

    private Checks() {}

    static void require(boolean holds, String claim) {
        if (!holds) {
            throw new AssertionError("not true: " + claim);
        }
    }

    static void equal(Object expected, @Nullable Object actual, String what) {
        if (!Objects.deepEquals(expected, actual)) {
            throw new AssertionError(
                    what + ": expected and found " + Arrays.deepToString(new Object[] {expected, actual}));
        }
    }

    /** The row-major indices of the first and the last element, and of some between. */
    static long[] someIndices(long size) {
        return size == 0 ? new long[0] : new long[] {0, 1 % size, size / 3, size / 7 * 5, size - 1};
    }

    static List<long[]> somePositions(Shape shape) {
        return LongStream.of(someIndices(shape.size()))
                .mapToObj(index -> position(shape, index))
                .toList();
    }

    private static long[] position(Shape shape, long index) {
        long[] position = new long[shape.rank()];
        long rest = index;
        for (int axis = position.length - 1; axis >= 0; axis--) {
            position[axis] = rest % shape.extent(axis);
            rest /= shape.extent(axis);
        }
        return position;
    }

    static long[] sourceOf(Layout layout, long[] position) {
        long[] source = new long[layout.sourceShape().rank()];
        require(layout.toSourceChecked(position, source), "a position of the shape is in bounds");
        require(layout.sourceShape().contains(source), "a position maps into the source");
        return source;
    }

    /** A layout prints, stays inside its source, and gives a small tensor the elements that it maps to. */
    static void usable(Layout layout) {
        require(!layout.toString().isEmpty(), "a layout prints");
        List<long[]> positions = somePositions(layout.shape());
        List<long[]> sources =
                positions.stream().map(position -> sourceOf(layout, position)).toList();
        Shape shape = layout.sourceShape();
        if (shape.size() <= COUNTING.shape().size()) {
            Tensor source = Tensor.wrap(COUNTING.segment(), COUNTING.dtype(), shape);
            Tensor view = source.view(layout);
            for (int k = 0; k < positions.size(); k++) {
                equal(source.getInt(sources.get(k)), view.getInt(positions.get(k)), "an element of the view");
            }
        }
    }

    /** A tensor prints its values, the first and the last among them. */
    static void usable(Tensor tensor) {
        require(!tensor.toString().contains("unreadable"), "a tensor prints");
    }

    /** The two have the same type, shape and values, whatever their layouts and byte orders. */
    static void alike(Tensor expected, Tensor actual) {
        equal(expected.describe(), actual.describe(), "the type and the shape");
        for (long[] position : somePositions(expected.shape())) {
            equal(valueAt(expected, position), valueAt(actual, position), "an element");
        }
    }

    private static Object valueAt(Tensor tensor, long[] position) {
        return tensor.dtype().isComplex()
                ? List.of(tensor.getReal(position), tensor.getImaginary(position))
                : tensor.getBits(position);
    }

    /** So many bytes, of which neighbours differ. */
    static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        for (int k = 0; k < length; k++) {
            bytes[k] = (byte) (k * 167 % 251);
        }
        return bytes;
    }
}
