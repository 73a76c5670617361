package dev.weft.memory.kernel.resize;

import dev.weft.memory.DType;
import dev.weft.memory.Filter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How a filter other than the nearest weighs one axis of {@code from} elements into {@code to}.
 *
 * @param input uint8, float32 or float64
 */
public record Weighting(Filter filter, int from, int to, DType input) {
    /** The bits after the point in {@linkplain #isExact exact} weights. */
    private static final int FRACTION_BITS = 14;

    /** With so many taps, rounding the weights moves a result by less than half a level. */
    private static final int MOST_EXACT = 40;

    /** On a longer axis, a float32 would put a centre visibly astray. */
    private static final int LONGEST_IN_FLOAT32 = 1 << 16;

    /** The type of the weights. */
    DType lanes() {
        return input == DType.FLOAT64 ? input : DType.FLOAT32;
    }

    /** No position weighs more elements. */
    int mostTaps() {
        return (int) Math.min(from, 2 * Math.ceil(reach()) + 1);
    }

    /** Whether the weights are so short that no sum of bytes rounds. Integers and fused operations then give the same bits. */
    boolean isExact() {
        return input == DType.UINT8 && mostTaps() <= MOST_EXACT;
    }

    private double scale() {
        return (double) from / to;
    }

    /** PyTorch works out the centres of a float32 in that type, which moves its results by more than their last places. */
    private double centreOf(int position) {
        boolean rounds = filter != Filter.AREA && lanes() == DType.FLOAT32 && Math.max(from, to) <= LONGEST_IN_FLOAT32;
        return rounds ? (float) ((position + 0.5) * (float) scale()) : (position + 0.5) * scale();
    }

    private boolean isAliased() {
        return filter == Filter.BILINEAR_ALIASED || filter == Filter.BICUBIC_ALIASED;
    }

    /** How many elements one unit of the filter spans. */
    private double stretch() {
        return isAliased() ? 1 : Math.max(scale(), 1);
    }

    /** How far from a centre the middle of an element may lie and still count. */
    private double reach() {
        boolean cubic = filter == Filter.BICUBIC || filter == Filter.BICUBIC_ALIASED;
        return filter == Filter.AREA ? (scale() + 1) / 2 : (cubic ? 2 : 1) * stretch();
    }

    /** Sets weights that add up to 1, and returns the element of the first. Past an edge, the aliased filters repeat it. */
    int weigh(int position, double[] weights) {
        double centre = centreOf(position);
        int low = (int) Math.floor(centre - reach() + 0.5);
        int end = (int) Math.floor(centre + reach() + 0.5);
        int start = Math.max(low, 0);
        Arrays.fill(weights, 0);
        double total = 0;
        for (int element = isAliased() ? low : start; element < (isAliased() ? end : Math.min(end, from)); element++) {
            double weight = weightAt(Math.abs(element + 0.5 - centre));
            weights[Math.clamp(element, 0, from - 1) - start] += weight;
            total += weight;
        }
        for (int k = 0; k < weights.length; k++) {
            weights[k] /= total;
        }
        if (isExact()) {
            round(weights);
        }
        return start;
    }

    /** Rounds their running total, so that they still add up to 1. */
    private static void round(double[] weights) {
        double total = 0;
        double given = 0;
        for (int k = 0; k < weights.length; k++) {
            total += weights[k];
            weights[k] = Math.scalb(Math.rint(Math.scalb(total, FRACTION_BITS)), -FRACTION_BITS) - given;
            given += weights[k];
        }
    }

    private double weightAt(double distance) {
        double x = distance / stretch();
        if (filter == Filter.AREA) {
            return Math.clamp(reach() - distance, 0, Math.min(scale(), 1));
        }
        if (filter == Filter.BILINEAR || filter == Filter.BILINEAR_ALIASED) {
            return Math.max(1 - x, 0);
        }
        // Keys' cubic, with Pillow's slope where it antialiases and OpenCV's where it does not, as in PyTorch.
        double slope = isAliased() ? -0.75 : -0.5;
        return x < 1 ? (x - 1) * ((slope + 2) * x * x - x - 1) : x < 2 ? slope * (x - 1) * (x - 2) * (x - 2) : 0;
    }

    // Written out, since a record's own take a fresh JVM milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Weighting same
                && filter == same.filter
                && from == same.from
                && to == same.to
                && input == same.input;
    }

    @Override
    public int hashCode() {
        return 31 * from + to;
    }
}
