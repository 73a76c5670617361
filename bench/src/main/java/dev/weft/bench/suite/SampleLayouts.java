package dev.weft.bench.suite;

import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Layouts as a user would write them. Each has a source of rank 1, and about {@code side} squared positions. */
final class SampleLayouts {
    private SampleLayouts() {}

    /** Those that declare no runs. The side is a power of two, and at least 64. */
    static List<Layout> plain(int side) {
        Shape square = Shape.of(side, side);
        return List.of(
                new Symmetric(square),
                new Hankel(square),
                new Sheared(square, side),
                new Bricks(square, side),
                new Zigzag(square, side),
                new Upper(square),
                new Planes(Shape.of(side, side / 4, 3), (long) side * side / 4));
    }

    /** Those that do. */
    static List<Layout> withRuns(int side) {
        int tokens = side * side / 512;
        List<Integer> pages = IntStream.range(0, tokens / 8).boxed().collect(Collectors.toList());
        Collections.shuffle(pages, new Random(0));
        Shape square = Shape.of(side, side);
        return List.of(
                new Lower(square),
                new Ring(square, side, side / 3),
                new Paged(
                        Shape.of(tokens, 4, 128),
                        pages.stream().mapToInt(page -> page).toArray()),
                new Blocks(square, side));
    }

    private static Shape triangle(Shape square) {
        return Shape.of(square.extent(0) * (square.extent(0) + 1) / 2);
    }

    /** A layout whose source has one element for each position. */
    interface Permutation extends Layout {
        @Override
        default Shape sourceShape() {
            return Shape.of(shape().size());
        }

        @Override
        default boolean isOneToOne() {
            return true;
        }
    }

    record Symmetric(Shape shape) implements Layout {
        @Override
        public Shape sourceShape() {
            return triangle(shape);
        }

        @Override
        public void toSource(long[] position, long[] source) {
            long row = Math.max(position[0], position[1]);
            source[0] = row * (row + 1) / 2 + Math.min(position[0], position[1]);
        }
    }

    record Hankel(Shape shape) implements Layout {
        @Override
        public Shape sourceShape() {
            return Shape.of(shape.extent(0) + shape.extent(1) - 1);
        }

        @Override
        public void toSource(long[] position, long[] source) {
            source[0] = position[0] + position[1];
        }
    }

    record Sheared(Shape shape, long side) implements Permutation {
        @Override
        public void toSource(long[] position, long[] source) {
            source[0] = position[0] * side + (position[0] + position[1]) % side;
        }
    }

    /** Tiles of 8 by 8. */
    record Bricks(Shape shape, long side) implements Permutation {
        @Override
        public void toSource(long[] position, long[] source) {
            long i = position[0];
            long j = position[1];
            source[0] = (i & ~7) * side + (j & ~7) * 8 + (i & 7) * 8 + (j & 7);
        }
    }

    /** Every other row runs backward. */
    record Zigzag(Shape shape, long side) implements Permutation {
        @Override
        public void toSource(long[] position, long[] source) {
            source[0] = position[0] * side + (position[0] % 2 == 0 ? position[1] : side - 1 - position[1]);
        }
    }

    /** Pixels of three channels over planes, so that each line is short. */
    record Planes(Shape shape, long plane) implements Permutation {
        @Override
        public void toSource(long[] position, long[] source) {
            source[0] = position[2] * plane + position[0] * shape.extent(1) + position[1];
        }
    }

    /** A triangle that is packed by columns. */
    record Upper(Shape shape) implements Layout {
        @Override
        public Shape sourceShape() {
            return triangle(shape);
        }

        @Override
        public void toSource(long[] position, long[] source) {
            source[0] = position[1] * (position[1] + 1) / 2 + position[0];
        }

        @Override
        public boolean isInBounds(long[] position) {
            return shape.contains(position) && position[0] <= position[1];
        }
    }

    /** A triangle that is packed by rows. */
    record Lower(Shape shape) implements Layout {
        @Override
        public Shape sourceShape() {
            return triangle(shape);
        }

        @Override
        public void toSource(long[] position, long[] source) {
            source[0] = position[0] * (position[0] + 1) / 2 + position[1];
        }

        @Override
        public boolean isInBounds(long[] position) {
            return shape.contains(position) && position[1] <= position[0];
        }

        @Override
        public long runLength(long[] position, int axis) {
            return axis == 0 ? 1 : position[1] <= position[0] ? position[0] - position[1] + 1 : Long.MAX_VALUE;
        }
    }

    /** Each row is a ring that starts at {@code head}. */
    record Ring(Shape shape, long side, long head) implements Permutation {
        @Override
        public void toSource(long[] position, long[] source) {
            source[0] = position[0] * side + (head + position[1]) % side;
        }

        @Override
        public long runLength(long[] position, int axis) {
            return axis == 0 ? side : side - (head + position[1]) % side;
        }
    }

    /** Tokens of 4 heads of 128 elements, in pages that hold 8 tokens of each head. */
    @SuppressWarnings("ArrayRecordComponent")
    record Paged(Shape shape, int[] pages) implements Permutation {
        @Override
        public void toSource(long[] position, long[] source) {
            long page = pages[(int) (position[0] / 8)];
            source[0] = ((page * 4 + position[1]) * 8 + position[0] % 8) * 128 + position[2];
        }

        @Override
        public long runLength(long[] position, int axis) {
            return axis == 0 ? 8 - position[0] % 8 : Long.MAX_VALUE;
        }
    }

    /** Tiles of 32 by 32, whose runs are two cache lines. */
    record Blocks(Shape shape, long side) implements Permutation {
        @Override
        public void toSource(long[] position, long[] source) {
            long i = position[0];
            long j = position[1];
            source[0] = (i & ~31) * side + (j & ~31) * 32 + (i & 31) * 32 + (j & 31);
        }

        @Override
        public long runLength(long[] position, int axis) {
            return 32 - (position[axis] & 31);
        }
    }
}
