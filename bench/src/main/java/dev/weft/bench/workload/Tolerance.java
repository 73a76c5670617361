package dev.weft.bench.workload;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * How far a result may be from the expected one. A NaN matches a NaN.
 *
 * @param relative a share of the expected magnitude, or of the median one where terms have cancelled to less
 * @param absolute what is allowed beyond that
 */
record Tolerance(double relative, double absolute) {
    static final Tolerance NONE = new Tolerance(0, 0);

    /** For results of this type whose floats were off by this share. The last rounding can make that a whole step. */
    static Tolerance of(DType dtype, double share) {
        if (!Conversions.isFloat(dtype)) {
            return dtype == DType.BOOL ? NONE : new Tolerance(0, 1);
        }
        double step = Plain.real(Conversions.bitsOf(1, dtype) + 1, dtype) - 1;
        return new Tolerance(Math.max(share, step), Plain.real(1, dtype));
    }

    OptionalInt firstMiss(double[] expected, double[] actual) {
        double[] sizes = Arrays.stream(expected)
                .filter(Double::isFinite)
                .map(Math::abs)
                .sorted()
                .toArray();
        double median = sizes.length == 0 ? 0 : sizes[sizes.length / 2];
        return IntStream.range(0, expected.length)
                .filter(k -> !allows(expected[k], actual[k], median))
                .findFirst();
    }

    private boolean allows(double expected, double actual, double median) {
        return Double.isFinite(expected)
                ? Math.abs(actual - expected) <= relative * Math.max(Math.abs(expected), median) + absolute
                : Double.compare(expected, actual) == 0;
    }
}
