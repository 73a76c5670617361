package dev.weft.memory.kernel.formula;

import static dev.weft.memory.kernel.formula.Primitive.AT_LEAST;
import static dev.weft.memory.kernel.formula.Primitive.AT_MOST;
import static dev.weft.memory.kernel.formula.Primitive.DIVIDE;

import dev.weft.memory.DType;

/** The exponential, the logarithm and tanh as primitives, so that every back end gives the same bits. */
final class Functions {
    private static final double LN2 = 0.6931471805599453;

    /** What that lacks of the true value. */
    private static final double LN2_REST = 2.3190468138462996e-17;

    private static final Functions SINGLE = new Functions(23, 127, 7, 4);
    private static final Functions DOUBLE = new Functions(52, 1023, 13, 10);

    private final int fractionBits;
    private final int bias;

    /** The last terms of the two series that can change a result. */
    private final int expDegree;

    private final int logDegree;

    /** So few digits of ln 2 that its product with any exponent is exact, and the rest. */
    private final double ln2High;

    private final double ln2Low;

    private Functions(int fractionBits, int bias, int expDegree, int logDegree) {
        this.fractionBits = fractionBits;
        this.bias = bias;
        this.expDegree = expDegree;
        this.logDegree = logDegree;
        this.ln2High = Math.scalb(Math.rint(Math.scalb(LN2, fractionBits - 11)), 11 - fractionBits);
        this.ln2Low = LN2 - ln2High + LN2_REST;
    }

    static Functions of(Term argument) {
        return argument.lanes() == DType.FLOAT32 ? SINGLE : DOUBLE;
    }

    Term exp(Term argument) {
        double lowest = -(bias + fractionBits + 0.1) * LN2;
        Term x = argument.apply(AT_LEAST, lowest).apply(AT_MOST, (bias + 1.1) * LN2);
        Term exponent = exponentOf(x);
        // Two factors reach the subnormals and infinity. Multiplying by 0 is far quicker than an underflow.
        Term half = exponent.bits().shiftRight(1);
        Term second = exponent.bits().minus(half).shiftLeft(fractionBits).and(x.apply(Primitive.NOT_EQUAL, lowest));
        return restLessOne(x, exponent)
                .plus(1)
                .times(half.shiftLeft(fractionBits).asFloat())
                .times(second.asFloat());
    }

    /** A float whose low bits hold the nearest whole multiple of ln 2, plus twice the bias. */
    private Term exponentOf(Term x) {
        return x.times(1 / LN2).plus(shifter());
    }

    private double shifter() {
        return Math.scalb(1.5, fractionBits) + 2 * bias;
    }

    /** {@code exp(r) - 1}, where r is what that multiple leaves. */
    private Term restLessOne(Term x, Term exponent) {
        Term multiple = exponent.minus(shifter());
        Term rest = x.plus(multiple.times(-ln2High)).plus(multiple.times(-ln2Low));
        Term series = rest.times(1 / factorial(expDegree));
        for (int degree = expDegree - 1; degree >= 2; degree--) {
            series = series.plus(1 / factorial(degree)).times(rest);
        }
        return series.times(rest).plus(rest);
    }

    private static double factorial(int n) {
        return n == 1 ? 1 : n * factorial(n - 1);
    }

    /** As {@code e / (e + 2)} with {@code e = exp(2 |x|) - 1}, which loses nothing near 0. */
    Term tanh(Term argument) {
        Term twice = argument.magnitude().apply(AT_MOST, fractionBits / 2.0).times(2);
        Term exponent = exponentOf(twice);
        Term power = exponent.bits().minus(bias).shiftLeft(fractionBits).asFloat();
        Term lessOne = restLessOne(twice, exponent).times(power).plus(power.minus(1));
        Term size = lessOne.apply(DIVIDE, lessOne.plus(2));
        return size.bits().or(argument.bits().and(argument.signBit())).asFloat();
    }

    /** Takes out a power of two, and sums the series of atanh for what is left, which lies within √2 of 1. */
    Term log(Term x) {
        Term isTiny = x.isBelow(Math.scalb(1.0, 1 - bias));
        Term normal = isTiny.select(x.times(Math.scalb(1.0, fractionBits)), x);
        Term lowest = x.constant(Math.sqrt(0.5)).bits();
        Term above = normal.bits().minus(lowest);
        Term exponent = above.shiftRightSigned(fractionBits)
                .minus(isTiny.and(fractionBits))
                .to(DType.INT32)
                .to(x.lanes());
        Term excess = above.and((1L << fractionBits) - 1).plus(lowest).asFloat().minus(1);
        Term ratio = excess.apply(DIVIDE, excess.plus(2));
        Term square = ratio.times(ratio);
        Term series = square.times(2.0 / (2 * logDegree + 1));
        for (int degree = logDegree - 1; degree >= 1; degree--) {
            series = series.plus(2.0 / (2 * degree + 1)).times(square);
        }
        Term small = series.minus(excess).times(ratio).plus(exponent.times(ln2Low));
        Term finite = small.plus(excess).plus(exponent.times(ln2High));
        Term edge = x.apply(Primitive.EQUAL, 0).select(x.constant(Double.NEGATIVE_INFINITY), x.constant(Double.NaN));
        return x.isAbove(0).select(x.isBelow(Double.POSITIVE_INFINITY).select(finite, x), edge);
    }
}
