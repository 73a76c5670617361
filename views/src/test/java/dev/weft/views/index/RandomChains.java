package dev.weft.views.index;

import dev.weft.views.Checks;
import dev.weft.views.Layout;
import dev.weft.views.PadMode;
import dev.weft.views.Shape;
import dev.weft.views.Slice;
import dev.weft.views.UserLayouts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Small chains of every kind of step. */
final class RandomChains {
    private static final int MOST_ELEMENTS = 600;
    private static final int BUILT_IN_KINDS = 15;
    private static final List<PadMode> MODES = List.of(PadMode.values());

    private final SplittableRandom random;
    private final boolean userLayouts;

    RandomChains(long seed, boolean userLayouts) {
        this.random = new SplittableRandom(seed);
        this.userLayouts = userLayouts;
    }

    Layout next(int steps) {
        return extended(Checks.dense(random.longs(random.nextInt(1, 4), 1, 8).toArray()), steps);
    }

    Layout extended(Layout start, int steps) {
        Layout chain = start;
        for (int k = 0; k < steps; k++) {
            Layout longer = step(chain);
            chain = longer.shape().size() <= MOST_ELEMENTS && longer.shape().rank() <= 6 ? longer : chain;
            if (random.nextInt(4) == 0) {
                // Later layers are then simplified on top of this result.
                IndexMap.of(chain);
            }
        }
        return chain;
    }

    /** A chain that has this shape. */
    Layout shaped(Shape shape, int steps) {
        Layout flat = next(steps).reshape(-1);
        long missing = Math.max(0, shape.size() - flat.shape().size());
        return flat.pad(new long[][] {{0, missing}}, 0)
                .slice(Slice.until(shape.size()))
                .reshape(shape);
    }

    private Layout step(Layout chain) {
        Shape shape = chain.shape();
        int rank = shape.rank();
        if (rank == 0) {
            return chain.broadcast(random.nextLong(1, 4));
        }
        if (shape.size() == 0) {
            return chain.pad(widths(rank), random.nextInt(9));
        }
        int axis = random.nextInt(rank);
        long extent = shape.extent(axis);
        return switch (random.nextInt(BUILT_IN_KINDS + (userLayouts ? 3 : 0))) {
            case 0, 1 ->
                chain.slice(Arrays.stream(shape.toArray()).mapToObj(this::item).toArray(Slice[]::new));
            case 2 -> chain.permute(permutation(rank));
            case 3 -> chain.reshape(factors(shape.size()));
            case 4 -> chain.reshape(1, -1).broadcast(random.nextLong(1, 4), shape.size());
            case 5 -> chain.flip(axis);
            case 6 -> chain.roll(axis, random.nextLong(-9, 9));
            case 7 -> rank == 1 ? chain : chain.diagonal(random.nextLong(-1, 2), axis, (axis + 1) % rank);
            case 8 ->
                chain.take(
                        axis,
                        random.longs(random.nextInt(1, 7), -extent, extent).toArray());
            case 9 ->
                random.nextBoolean()
                        ? chain.pad(widths(rank), random.nextInt(9))
                        : chain.pad(widths(rank), MODES.get(random.nextInt(MODES.size())));
            case 10 -> chain.tiles(random.longs(rank, 1, 5).toArray(), random.nextDouble());
            case 11 -> windows(chain, axis);
            case 12 -> strided(chain.reshape(-1));
            case 13 -> within(chain, Layout.morton(shape, axis, random.nextInt(axis, rank)));
            case 14 -> within(chain, swizzle(shape));
            case 15 -> chain.view(new UserLayouts.Sheared(shape));
            case 16 -> chain.view(new UserLayouts.Triangle(shape));
            default -> chain.view(new UserLayouts.Wrapped(step(Layout.identity(shape))));
        };
    }

    private Layout swizzle(Shape shape) {
        int bits = random.nextInt(1, 4);
        return Layout.swizzled(
                shape, bits, random.nextInt(3), random.nextInt(bits, bits + 2) * (random.nextInt(4) == 0 ? -1 : 1));
    }

    /** Through a layout whose flat source may be longer than the chain. */
    private static Layout within(Layout chain, Layout layout) {
        long missing = layout.sourceShape().size() - chain.shape().size();
        return chain.reshape(-1).pad(new long[][] {{0, missing}}, 3).view(layout);
    }

    private Slice item(long extent) {
        long start = random.nextLong(extent);
        return switch (random.nextInt(8)) {
            case 0 -> Slice.at(start);
            case 1 -> Slice.range(start, random.nextLong(extent + 2));
            case 2, 3 -> Slice.from(start / 2).step(random.nextLong(1, 4));
            case 4 -> Slice.all().step(-random.nextLong(1, 4));
            default -> Slice.all();
        };
    }

    private int[] permutation(int rank) {
        List<Integer> axes = new ArrayList<>(IntStream.range(0, rank).boxed().toList());
        Collections.shuffle(axes, random);
        return axes.stream().mapToInt(Integer::intValue).toArray();
    }

    private long[] factors(long size) {
        long[] extents = new long[random.nextInt(1, 5)];
        Arrays.fill(extents, 1);
        for (long rest = size, prime = 2; rest > 1; prime++) {
            for (; rest % prime == 0; rest /= prime) {
                extents[random.nextInt(extents.length)] *= prime;
            }
        }
        return extents;
    }

    private long[][] widths(int rank) {
        long[][] widths = new long[rank][];
        Arrays.setAll(widths, _ -> random.longs(2, 0, 1 + 8 / rank).toArray());
        return widths;
    }

    private Layout windows(Layout chain, int axis) {
        long dilation = random.nextLong(1, 3);
        long size = 1 + random.nextLong(1 + (chain.shape().extent(axis) - 1) / dilation);
        return chain.windows(axis, size, random.nextLong(1, 4), dilation);
    }

    private Layout strided(Layout flat) {
        long[] extents = random.longs(random.nextInt(1, 4), 1, 5).toArray();
        long[] strides = new long[extents.length];
        long room = flat.shape().size() - 1;
        long offset = 0;
        for (int axis = 0; axis < extents.length; axis++) {
            long most = Math.min(room / Math.max(extents[axis] - 1, 1), 12);
            strides[axis] = random.nextLong(-most, most + 1);
            room -= Math.abs(strides[axis]) * (extents[axis] - 1);
            offset -= Math.min(strides[axis], 0) * (extents[axis] - 1);
        }
        return flat.view(Layout.strided(Shape.of(extents), strides, offset + random.nextLong(room + 1)));
    }
}
