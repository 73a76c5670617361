package dev.weft.views.mesh;

import dev.weft.views.Checks;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A random sharding that fits a shape, and each rank's shard as found by dealing out lists of indices. */
final class RandomSharding {
    private final RandomGenerator random;
    private final Shape tensor;
    private final Sharding sharding;
    /** The unit of the latest placement on each axis: 0 before the first, and -1 after one with repeats. */
    private final long[] units;
    /** For each rank in mesh order and each axis, the indices that it holds. */
    private List<long[][]> held = new ArrayList<>();

    RandomSharding(RandomGenerator random, Shape tensor) {
        this.random = random;
        this.tensor = tensor;
        this.units = new long[tensor.rank()];
        held.add(Arrays.stream(tensor.toArray())
                .mapToObj(extent -> LongStream.range(0, extent).toArray())
                .toArray(long[][]::new));
        DeviceMesh mesh = mesh(random);
        List<Placement> placements = new ArrayList<>();
        for (long ways : mesh.shape().toArray()) {
            placements.add(tensor.rank() == 0 || random.nextInt(4) == 0 ? replicate((int) ways) : shard((int) ways));
        }
        this.sharding = Sharding.of(mesh, placements);
    }

    static Shape shape(RandomGenerator random) {
        return Shape.of(random.longs(random.nextInt(4), 0, 13).toArray());
    }

    /** Half of the meshes have shuffled ranks with gaps, so that two of them share only some. */
    static DeviceMesh mesh(RandomGenerator random) {
        Shape shape = Shape.of(random.longs(random.nextInt(1, 4), 1, 5).toArray());
        DeviceMesh mesh = DeviceMesh.of(shape, Arrays.copyOf(new String[] {"a", "b", "c"}, shape.rank()));
        List<Integer> ranks =
                new ArrayList<>(IntStream.range(0, 2 * mesh.size()).boxed().toList());
        Collections.shuffle(ranks, random);
        return random.nextBoolean()
                ? mesh
                : mesh.withRanks(ranks.stream()
                        .limit(mesh.size())
                        .mapToInt(Integer::intValue)
                        .toArray());
    }

    /** What a view of a counting tensor reads, in row-major order. */
    static long[] elements(Layout view) {
        return LongStream.range(0, view.shape().size())
                .map(index -> Checks.elementAt(view, index))
                .toArray();
    }

    Sharding sharding() {
        return sharding;
    }

    /** A rank's shard of a counting tensor. */
    Layout expected(int rank) {
        int place = Arrays.stream(sharding.mesh().ranks()).boxed().toList().indexOf(rank);
        Layout view = Layout.rowMajor(tensor);
        for (int axis = 0; axis < tensor.rank(); axis++) {
            view = view.take(axis, held.get(place)[axis]);
        }
        return view;
    }

    private Placement replicate(int ways) {
        held = held.stream()
                .flatMap(shard -> Collections.nCopies(ways, shard).stream())
                .toList();
        return Placement.replicate();
    }

    private Placement shard(int ways) {
        int axis = random.nextInt(tensor.rank());
        if (units[axis] < 0) {
            return replicate(ways);
        }
        long extent = tensor.extent(axis);
        long wish = random.nextInt(1, 4);
        long unit = extent % wish == 0 && units[axis] % wish == 0 ? wish : 1;
        long[] sizes = sections(extent, unit);
        boolean repeats = units[axis] == 0
                && Arrays.stream(sizes).allMatch(size -> size / unit % ways == 0 || ways % (size / unit) == 0)
                && random.nextBoolean();
        units[axis] = repeats ? -1 : unit;
        held = held.stream()
                .flatMap(shard -> IntStream.range(0, ways).mapToObj(coordinate -> {
                    long[][] part = shard.clone();
                    part[axis] = deal(shard[axis], sizes, unit, ways, coordinate, repeats);
                    return part;
                }))
                .toList();
        Placement plain = Placement.shard(random.nextBoolean() ? axis : axis - tensor.rank())
                .withUnit(unit);
        plain = repeats ? plain.withRepeats() : plain;
        if (sizes.length < 2) {
            return plain;
        }
        return random.nextBoolean()
                ? plain.withSizes(sizes)
                : plain.withRatios(Arrays.stream(sizes).map(size -> size / unit).toArray());
    }

    private long[] sections(long extent, long unit) {
        boolean fused = random.nextBoolean();
        LongStream.Builder sizes = LongStream.builder();
        long left = extent / unit;
        while (left > 0) {
            long size = fused ? random.nextLong(1, left + 1) : left;
            sizes.add(size * unit);
            left -= size;
        }
        return sizes.build().toArray();
    }

    private static long[] deal(long[] indices, long[] sizes, long unit, int ways, int coordinate, boolean repeats) {
        LongStream.Builder kept = LongStream.builder();
        long start = 0;
        for (long size : sizes) {
            long from = start;
            long[] section = Arrays.stream(indices)
                    .filter(index -> index >= from && index < from + size)
                    .toArray();
            long chunk = unit * Math.ceilDiv(section.length, unit * ways);
            long skipped = repeats ? size / unit * coordinate / ways * unit : coordinate * chunk;
            Arrays.stream(section).skip(skipped).limit(chunk).forEach(kept);
            start += size;
        }
        return kept.build().toArray();
    }
}
