package dev.weft.bench.workload;

import static dev.weft.memory.DType.BOOL;
import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.INT64;
import static dev.weft.memory.DType.UINT64;
import static dev.weft.memory.element.Conversions.bitsOf;
import static dev.weft.memory.element.Conversions.convert;
import static dev.weft.memory.element.Conversions.isFloat;
import static dev.weft.memory.element.Conversions.isUnsigned;

import dev.weft.memory.DType;
import dev.weft.memory.Reduction;
import dev.weft.memory.Tensor;
import java.util.Arrays;

/** A reduction of an expression under NumPy's name: its call of the public API, and its meaning on one plain line. */
enum Reducer {
    SUM,
    MEAN,
    VAR,
    MIN,
    MAX,
    ARGMIN,
    ARGMAX,
    ANY,
    ALL;

    DType dtype(DType source) {
        DType real = isFloat(source) && source != FLOAT64 ? FLOAT32 : FLOAT64;
        return switch (this) {
            case SUM -> isFloat(source) ? real : isUnsigned(source) && source != BOOL ? UINT64 : INT64;
            case MEAN, VAR -> real;
            case MIN, MAX -> source;
            case ARGMIN, ARGMAX -> INT64;
            case ANY, ALL -> BOOL;
        };
    }

    /** Whether the last bits of a result depend on the order of the additions. */
    boolean isInexact(DType source) {
        return this == MEAN || this == VAR || (this == SUM && isFloat(source));
    }

    void write(Reduction reduction, Tensor target) {
        switch (this) {
            case SUM -> reduction.sum(target);
            case MEAN -> reduction.mean(target);
            case VAR -> reduction.variance(target);
            case MIN -> reduction.min(target);
            case MAX -> reduction.max(target);
            case ARGMIN -> reduction.argmin(target);
            case ARGMAX -> reduction.argmax(target);
            case ANY -> reduction.any(target);
            case ALL -> reduction.all(target);
        }
    }

    /** The bits of the result, from those of a line's elements. */
    long onLine(long[] line, DType source) {
        double[] values = Arrays.stream(line)
                .mapToDouble(bits -> Plain.real(bits, source))
                .toArray();
        double sum = Arrays.stream(values).sum();
        double mean = sum / values.length;
        DType to = dtype(source);
        return switch (this) {
            case SUM ->
                isFloat(source)
                        ? bitsOf(sum, to)
                        : Arrays.stream(line)
                                .map(bits -> convert(bits, source, to))
                                .sum();
            case MEAN -> bitsOf(mean, to);
            case VAR ->
                bitsOf(Arrays.stream(values).map(x -> (x - mean) * (x - mean)).sum() / values.length, to);
            case MIN, MAX -> line[extreme(values)];
            case ARGMIN, ARGMAX -> extreme(values);
            case ANY -> Arrays.stream(values).anyMatch(x -> x != 0) ? 1 : 0;
            case ALL -> Arrays.stream(values).allMatch(x -> x != 0) ? 1 : 0;
        };
    }

    /** The place of the first NaN, or else of the first of the extremes. */
    private int extreme(double[] values) {
        if (values.length == 0) {
            throw new IllegalArgumentException("no elements have no extreme");
        }
        boolean least = this == MIN || this == ARGMIN;
        int best = 0;
        for (int k = 1; k < values.length && !Double.isNaN(values[best]); k++) {
            if (Double.isNaN(values[k]) || (least ? values[k] < values[best] : values[k] > values[best])) {
                best = k;
            }
        }
        return best;
    }
}
