package dev.weft.views.inference;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.inference.BufferLayout.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The oracle: a layout as the list of its offsets, with each operation and rule worked out from that list alone. */
record Offsets(Shape shape, List<Long> list) {
    static Offsets of(BufferLayout layout) {
        return of(layout.asLayout());
    }

    static Offsets of(Layout layout) {
        Layout flat = layout.reshape(layout.shape().size());
        long[] source = new long[1];
        return new Offsets(
                layout.shape(),
                LongStream.range(0, flat.shape().size())
                        .mapToObj(index -> {
                            flat.toSource(new long[] {index}, source);
                            return source[0];
                        })
                        .toList());
    }

    Offsets view(UnaryOperator<Layout> step) {
        Offsets picks = of(step.apply(Layout.rowMajor(shape)));
        return new Offsets(
                picks.shape,
                picks.list.stream().map(pick -> list.get(pick.intValue())).toList());
    }

    Offsets reduce(int axis) {
        Offsets first = view(layout -> layout.slice(":,".repeat(axis) + "0"));
        List<Long> ranks = first.list.stream().distinct().sorted().toList();
        return new Offsets(
                first.shape,
                first.list.stream().map(offset -> (long) ranks.indexOf(offset)).toList());
    }

    /** Whether each offset is the sum of one for each axis. */
    boolean isSeparable() {
        List<List<Long>> lines =
                IntStream.range(0, shape.rank()).mapToObj(this::line).toList();
        for (int index = 0; index < list.size(); index++) {
            long sum = 0;
            long rest = index;
            for (List<Long> line : lines.reversed()) {
                sum += line.get((int) (rest % line.size()));
                rest /= line.size();
            }
            if (sum != list.get(index)) {
                return false;
            }
        }
        return true;
    }

    long stored() {
        return list.stream().distinct().count();
    }

    Kind kind() {
        if (stored() < list.size()) {
            return stored() == 1 ? Kind.SPLAT : Kind.BROADCAST;
        }
        return IntStream.range(0, shape.rank()).allMatch(axis -> block(axis) == 1) ? Kind.PLAIN : Kind.TILED;
    }

    boolean isTransferable(int axis, int lanes) {
        List<Long> line = line(axis);
        return line.size() % lanes == 0
                && IntStream.range(0, line.size()).allMatch(k -> k % lanes == 0 || line.get(k) == line.get(k - 1) + 1);
    }

    /** The shortest block after which an axis goes on by one stride. */
    int block(int axis) {
        List<Long> line = line(axis);
        return IntStream.range(1, line.size())
                .filter(block -> line.size() % block == 0)
                .filter(block -> IntStream.range(block, line.size())
                        .allMatch(k -> line.get(k) == line.get(k - block) + line.get(block)))
                .findFirst()
                .orElse(1);
    }

    private List<Long> line(int axis) {
        long stride = Arrays.stream(shape.toArray()).skip(axis + 1L).reduce(1, Math::multiplyExact);
        return LongStream.range(0, shape.extent(axis))
                .mapToObj(k -> list.get((int) (k * stride)))
                .toList();
    }
}
