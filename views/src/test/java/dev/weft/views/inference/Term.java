package dev.weft.views.inference;

import dev.weft.views.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A random expression, beside what the oracle makes of it for a layout of its root. */
record Term(Expression expression, Function<Offsets, Optional<Offsets>> oracle) {
    static Term of(Expression root) {
        return new Term(root, Optional::of);
    }

    Term step(Random random) {
        Shape shape = expression.shape();
        return switch (random.nextInt(shape.rank() == 0 ? 3 : 4)) {
            case 0 -> permute(shuffledAxes(shape, random));
            case 1 -> reshape(factors(shape.size(), random));
            case 2 ->
                broadcast(LongStream.concat(
                                random.longs(random.nextInt(2), 1, 4),
                                LongStream.of(shape.toArray()).map(extent -> extent == 1 ? 2 : extent))
                        .toArray());
            default -> reduce(random.nextInt(shape.rank()));
        };
    }

    Term permute(int... axes) {
        return then(expression.permute(axes), offsets -> offsets.view(layout -> layout.permute(axes)));
    }

    Term reshape(long... extents) {
        return then(expression.reshape(extents), offsets -> offsets.view(layout -> layout.reshape(extents)));
    }

    Term broadcast(long... extents) {
        return then(expression.broadcast(extents), offsets -> offsets.view(layout -> layout.broadcast(extents)));
    }

    Term reduce(int axis) {
        return then(expression.reduce(axis), offsets -> offsets.reduce(axis));
    }

    private Term then(Expression longer, UnaryOperator<Offsets> step) {
        return new Term(longer, root -> oracle.apply(root).map(step).filter(Offsets::isSeparable));
    }

    private static int[] shuffledAxes(Shape shape, Random random) {
        List<Integer> axes =
                new ArrayList<>(IntStream.range(0, shape.rank()).boxed().toList());
        Collections.shuffle(axes, random);
        return axes.stream().mapToInt(Integer::intValue).toArray();
    }

    private static long[] factors(long size, Random random) {
        LongStream.Builder factors = LongStream.builder();
        long rest = size;
        for (int k = 0; k < 4; k++) {
            int factor = random.nextInt(1, 7);
            if (rest % factor == 0) {
                factors.add(factor);
                rest /= factor;
            }
        }
        return factors.add(rest).build().toArray();
    }
}
