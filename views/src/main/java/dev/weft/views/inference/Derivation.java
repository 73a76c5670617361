package dev.weft.views.inference;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How each step of an {@link Expression} acts on a buffer layout. */
sealed interface Derivation {
    /** The shape of the result. */
    Shape shape();

    /** Null if the result is no buffer layout. */
    @Nullable
    BufferLayout apply(BufferLayout layout);

    record Permute(Shape shape, List<Integer> axes) implements Derivation {
        static Permute of(Shape operand, int[] axes) {
            List<Integer> order = AxisLists.order("permute " + Arrays.toString(axes), operand, axes);
            return new Permute(select(operand, order), order);
        }

        @Override
        public BufferLayout apply(BufferLayout layout) {
            return BufferLayout.of(shape, select(layout.digits(), axes));
        }

        @Override
        public String toString() {
            return call("permute", axes);
        }
    }

    record Reshape(Shape shape) implements Derivation {
        static Reshape of(Shape operand, long[] extents) {
            return new Reshape(Layout.identity(operand).reshape(extents).shape());
        }

        @Override
        public @Nullable BufferLayout apply(BufferLayout layout) {
            return BufferLayout.of(shape, layout.map());
        }

        @Override
        public String toString() {
            return call("reshape", shape);
        }
    }

    record Expand(Shape shape) implements Derivation {
        static Expand of(Shape operand, long[] extents) {
            return new Expand(Layout.identity(operand).broadcast(extents).shape());
        }

        @Override
        public BufferLayout apply(BufferLayout layout) {
            int added = shape.rank() - layout.shape().rank();
            List<Digit> digits = new ArrayList<>();
            layout.digits().forEach(digit -> digits.add(digit.on(digit.axis() + added)));
            for (int axis = 0; axis < shape.rank(); axis++) {
                if (axis < added || layout.shape().extent(axis - added) == 1) {
                    digits.add(new Digit(axis, shape.extent(axis), 0));
                }
            }
            digits.sort(Comparator.comparingInt(Digit::axis));
            return BufferLayout.of(shape, digits);
        }

        @Override
        public String toString() {
            return call("broadcast", shape);
        }
    }

    record Reduce(Shape shape, List<Integer> dropped, List<Integer> kept) implements Derivation {
        static Reduce of(Shape operand, int[] axes) {
            List<Integer> dropped = AxisLists.of("reduce " + Arrays.toString(axes), operand, axes);
            List<Integer> kept = IntStream.range(0, operand.rank())
                    .boxed()
                    .filter(axis -> !dropped.contains(axis))
                    .toList();
            return new Reduce(select(operand, kept), dropped, kept);
        }

        @Override
        public BufferLayout apply(BufferLayout layout) {
            // An empty buffer has no order to hand on.
            return layout.shape().size() == 0
                    ? BufferLayout.rowMajor(shape)
                    : BufferLayout.of(shape, Digit.packed(select(layout.digits(), kept)));
        }

        @Override
        public String toString() {
            return call("reduce", dropped);
        }
    }

    private static Shape select(Shape shape, List<Integer> axes) {
        return Shape.of(axes.stream().mapToLong(shape::extent).toArray());
    }

    /** The digits of these axes, which are numbered anew. */
    private static List<Digit> select(List<Digit> digits, List<Integer> axes) {
        List<Digit> selected = new ArrayList<>();
        for (int axis = 0; axis < axes.size(); axis++) {
            for (Digit digit : digits) {
                if (digit.axis() == axes.get(axis)) {
                    selected.add(digit.on(axis));
                }
            }
        }
        return selected;
    }

    private static String call(String name, Object list) {
        return name + list.toString().replace('[', '(').replace(']', ')');
    }
}
