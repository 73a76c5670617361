package dev.weft.views.algebra;

import dev.weft.views.Checks;
import dev.weft.views.Layout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/** Small layouts from a seed, and their maps by brute force. */
final class RandomLayouts {
    private static final long[] EXTENTS = {1, 2, 2, 3, 4, 4, 5, 6};
    private static final long[] STRIDES = {0, 1, 1, 2, 3, 4, 5, 6, 8, 12, 24};

    private final Random random;

    RandomLayouts(long seed) {
        random = new Random(seed);
    }

    long below(long bound) {
        return random.nextLong(bound);
    }

    /** Its modes may overlap or repeat. */
    NestedLayout any(int mostModes) {
        if (random.nextBoolean()) {
            return complementable(mostModes);
        }
        List<NestedLayout> modes = new ArrayList<>();
        for (int k = random.nextInt(mostModes); k >= 0; k--) {
            modes.add(NestedLayout.strided(pick(EXTENTS), pick(STRIDES)));
        }
        return nest(modes);
    }

    /** Each stride is a multiple of the span of the finer modes. */
    NestedLayout complementable(int mostModes) {
        return spaced(mostModes, 1);
    }

    /** Each stride is at least the span of the finer modes. */
    NestedLayout padded(int mostModes) {
        return spaced(mostModes, 3);
    }

    private NestedLayout spaced(int mostModes, int paddingBound) {
        List<NestedLayout> modes = new ArrayList<>();
        long span = 1;
        for (int k = random.nextInt(mostModes); k >= 0; k--) {
            long extent = pick(EXTENTS);
            long stride = span * pick(1, 1, 1, 2, 3) + below(paddingBound);
            modes.add(NestedLayout.strided(extent, stride));
            span = extent * stride;
        }
        Collections.shuffle(modes, random);
        return nest(modes);
    }

    /** A layout whose offsets are all below the bound. */
    NestedLayout within(long bound) {
        while (true) {
            NestedLayout layout = any(3);
            if (layout.cosize() <= bound) {
                return layout;
            }
        }
    }

    /** A coordinate of the same place at a random depth. */
    IntTuple coarsened(IntTuple coordinate, IntTuple extents) {
        if (!extents.isTuple() || below(3) == 0) {
            return IntTuple.of(extents.indexOf(coordinate));
        }
        List<IntTuple> entries = new ArrayList<>();
        for (int k = 0; k < extents.rank(); k++) {
            entries.add(coarsened(coordinate.get(k), extents.get(k)));
        }
        return IntTuple.tuple(entries);
    }

    private NestedLayout nest(List<NestedLayout> modes) {
        while (below(3) == 0) {
            int from = random.nextInt(modes.size());
            List<NestedLayout> group = modes.subList(from, random.nextInt(from, modes.size()) + 1);
            NestedLayout joined = NestedLayout.concatenate(group);
            group.clear();
            modes.add(from, joined);
        }
        return modes.size() == 1 ? modes.getFirst() : NestedLayout.concatenate(modes);
    }

    private long pick(long... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** The offsets by the definition: nested loops over the extents. */
    static long[] offsets(NestedLayout layout) {
        long[] extents = layout.extents().toArray();
        long[] strides = layout.strides().toArray();
        long[] offsets = {0};
        for (int k = 0; k < extents.length; k++) {
            long stride = strides[k];
            offsets = sums(
                    offsets,
                    LongStream.range(0, extents[k]).map(i -> i * stride).toArray());
        }
        return offsets;
    }

    /** The sum of every pair, where the second runs fastest. */
    static long[] sums(long[] slow, long[] fast) {
        long[] sums = new long[slow.length * fast.length];
        for (int k = 0; k < sums.length; k++) {
            sums[k] = slow[k / fast.length] + fast[k % fast.length];
        }
        return sums;
    }

    /** The offsets by plain evaluation, with -1 where a position is masked. */
    static long[] evaluated(Layout layout) {
        return LongStream.range(0, layout.shape().size())
                .map(index -> Checks.elementAt(layout, index))
                .toArray();
    }
}
