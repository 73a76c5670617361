package dev.weft.memory.checkpoint;

import dev.weft.views.Shape;
import dev.weft.views.mesh.Placement;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * How an axis of a layer's weight lies in one of the tensors that store the layer: every {@code weightStep} indices of
 * the weight are {@code storedStep} indices of that tensor's {@code axis}. The last block may be short.
 */
record AxisRatio(int axis, long weightStep, long storedStep) {
    /** The tensor does not vary along the axis, so every rank needs all of it. */
    static final AxisRatio CONSTANT = new AxisRatio(-1, 0, 0);

    static final AxisRatio UNKNOWN = new AxisRatio(-2, 0, 0);

    /** An axis that holds so many of the weight's indices in so many of its own, with no padding. */
    static AxisRatio exact(int axis, long weightExtent, long storedExtent) {
        if (weightExtent == 0 || storedExtent == 0) {
            return UNKNOWN;
        }
        long common = BigInteger.valueOf(weightExtent)
                .gcd(BigInteger.valueOf(storedExtent))
                .longValue();
        return new AxisRatio(axis, weightExtent / common, storedExtent / common);
    }

    /** An axis with a scale for each block. Extents alone leave the size open: 192 in 2 may mean 96 or 128. */
    static AxisRatio blocks(int axis, long weightExtent, long blocks, Set<Long> statedSizes) {
        if (blocks <= 1 || blocks > weightExtent) {
            return blocks == 1 ? CONSTANT : UNKNOWN;
        }
        List<Long> fitting = statedSizes.stream()
                .filter(size -> Math.ceilDiv(weightExtent, size) == blocks)
                .toList();
        if (fitting.size() == 1 && blocks < weightExtent) {
            return new AxisRatio(axis, fitting.getFirst(), 1);
        }
        long size = weightExtent / blocks;
        return weightExtent % blocks == 0 && Long.bitCount(size) == 1 ? new AxisRatio(axis, size, 1) : UNKNOWN;
    }

    /** The way back, to this axis of the weight. */
    AxisRatio inverse(int weightAxis) {
        return new AxisRatio(weightAxis, storedStep, weightStep);
    }

    /** The placement that gives each rank the blocks of its part of the weight, if any does. */
    Placement follow(Placement placement, Shape weight) {
        Placement scaled = Placement.shard(axis).withUnit(scale(placement.unit()));
        long[] sections = placement.sectionSizes(weight);
        if (sections.length > 1) {
            scaled = scaled.withSizes(Arrays.stream(sections).map(this::scale).toArray());
        }
        return placement.hasRepeats()
                ? scaled.withRepeats()
                : placement.hasEvenParts() ? scaled.withEvenParts() : scaled;
    }

    private long scale(long count) {
        return count % weightStep == 0 ? count / weightStep * storedStep : storedStep;
    }

    /** Whether a boundary in the stored tensor is this boundary in the weight. */
    boolean matches(long stored, long weight, long weightExtent) {
        return stored % storedStep == 0 && Math.min(stored / storedStep * weightStep, weightExtent) == weight;
    }
}
