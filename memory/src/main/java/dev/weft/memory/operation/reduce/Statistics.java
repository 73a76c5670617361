package dev.weft.memory.operation.reduce;

import static dev.weft.memory.DType.BOOL;
import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.INT64;
import static dev.weft.memory.DType.UINT64;
import static dev.weft.memory.element.Conversions.isFloat;
import static dev.weft.memory.expression.Arithmetic.binary;
import static dev.weft.memory.expression.Arithmetic.cast;
import static dev.weft.memory.expression.Arithmetic.isNaN;
import static dev.weft.memory.expression.Arithmetic.where;
import static dev.weft.memory.expression.Expression.literal;

import dev.weft.memory.DType;
import dev.weft.memory.Threads;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.expression.Comparison;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.expression.Op;
import dev.weft.memory.kernel.fold.Operator;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Arguments;
import dev.weft.memory.operation.Copy;
import dev.weft.memory.operation.Evaluation;
import dev.weft.memory.operation.Temporaries;
import dev.weft.views.Shape;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/** Each statistic of a real source as {@link Folding}s of formulas. What lies between them has the size of the result. */
record Statistics(
        Arguments arguments,
        AxisSet reduced,
        boolean skipsNaN,
        double correction,
        Threads threads,
        Settings settings,
        Temporaries temporaries) {
    void write(Statistic statistic, Expression source, Operand target) {
        boolean skips = skipsNaN && isFloat(source.dtype());
        Operator operator = statistic.operator;
        boolean low = operator == Operator.MIN || operator == Operator.ARGMIN;
        double neutral =
                statistic.picks() ? (low ? 1 : -1) * Double.POSITIVE_INFINITY : statistic == Statistic.ALL ? 1 : 0;
        Expression terms = skips ? where(isNaN(source), literal(neutral), source) : source;
        switch (statistic) {
            case SUM -> fold(operator, terms, target);
            case ALL, ANY -> fold(operator, cast(terms, BOOL), target);
            case MEAN -> store(mean(terms, count(source, skips)), target);
            case VARIANCE -> store(variance(source, terms, skips, target.dtype()), target);
            case MIN, MAX -> {
                if (skips) {
                    store(
                            where(hasNumbers(source), folded(operator, terms, terms.dtype()), literal(Double.NaN)),
                            target);
                } else {
                    fold(operator, terms, target);
                }
            }
            case ARGMIN, ARGMAX -> {
                if (skips && !isAlwaysTrue(hasNumbers(source))) {
                    throw arguments.refuse("a slice holds nothing but NaN");
                }
                search(operator, terms, target);
            }
        }
    }

    /** Sums of 64-bit integers could wrap, so those are added as floats. Narrower ones are added exactly. */
    private Expression mean(Expression terms, Expression count) {
        boolean isLong = terms.dtype() == INT64 || terms.dtype() == UINT64;
        return binary(Op.DIVIDE, folded(Operator.SUM, isLong ? cast(terms, FLOAT64) : terms, FLOAT64), count);
    }

    /**
     * Sums the squares around the mean, which loses nothing however large that is. Where float32 holds the elements and the
     * result, they are taken from the mean's nearest float32, and its distance from the mean is taken out afterwards.
     */
    private Expression variance(Expression source, Expression terms, boolean skips, DType result) {
        DType type = isFloat(source.dtype()) && source.dtype() != FLOAT64 && result != FLOAT64 ? FLOAT32 : FLOAT64;
        Expression count = count(source, skips);
        Expression mean = mean(terms, count);
        Expression centre = Expression.of(temporaries.copyOf(cast(mean, type)));
        Expression gap = binary(Op.SUBTRACT, cast(source, type), centre);
        Expression square = binary(Op.MULTIPLY, gap, gap);
        Expression sum = folded(Operator.SUM, skips ? where(isNaN(source), literal(0), square) : square, FLOAT64);
        if (type == FLOAT32 && !isAlwaysTrue(Comparison.of(Op.NOT_EQUAL, sum, literal(Double.POSITIVE_INFINITY)))) {
            // A square can overflow although the mean of them all does not.
            return variance(source, terms, skips, FLOAT64);
        }
        Expression offset = binary(Op.SUBTRACT, mean, centre);
        Expression excess = binary(Op.MULTIPLY, binary(Op.MULTIPLY, offset, offset), count);
        Expression freedom = binary(Op.MAXIMUM, binary(Op.SUBTRACT, count, literal(correction)), literal(0));
        return binary(Op.DIVIDE, binary(Op.MAXIMUM, binary(Op.SUBTRACT, sum, excess), literal(0)), freedom);
    }

    /** The elements behind each result, as float64. */
    private Expression count(Expression source, boolean skips) {
        return skips
                ? folded(Operator.SUM, Comparison.of(Op.EQUAL, source, source), FLOAT64)
                : Expression.number(
                        source.size() / reduced.collapsedIn(source.shape()).size(), FLOAT64);
    }

    private Expression hasNumbers(Expression source) {
        return folded(Operator.MAX, Comparison.of(Op.EQUAL, source, source), BOOL);
    }

    private boolean isAlwaysTrue(Expression flags) {
        Operand result = temporaries.allocate(Format.nativeOrder(BOOL), Shape.of());
        new Folding(Operator.MIN, flags.reshape(-1), AxisSet.NONE.with(0), threads, settings).into(result);
        return result.segment().get(ValueLayout.JAVA_BYTE, 0) != 0;
    }

    /** A position counts in row-major order through all the reduced axes. */
    private void search(Operator operator, Expression terms, Operand target) {
        Shape kept = reduced.removedFrom(terms.shape());
        long[] extents = Arrays.copyOf(kept.toArray(), kept.rank() + 1);
        extents[kept.rank()] = terms.size() / kept.size();
        Expression lines = terms.permute(reduced.last(terms.rank())).withExtents(extents);
        if (lines.dtype() == UINT64) {
            lines = cast(binary(Op.XOR, lines, literal(Long.MIN_VALUE)), INT64);
        } else if (extents[kept.rank()] > Integer.MAX_VALUE) {
            // Positions have the width of the elements.
            lines = cast(lines, isFloat(lines.dtype()) ? FLOAT64 : INT64);
        }
        reduce(operator, lines, AxisSet.NONE.with(kept.rank()), target);
    }

    private void fold(Operator operator, Expression terms, Operand target) {
        if (terms.size() == 0) {
            Copy.fill(operator == Operator.MIN ? 1 : 0, target, threads, settings);
        } else {
            reduce(operator, terms, reduced, target);
        }
    }

    private void reduce(Operator operator, Expression terms, AxisSet axes, Operand target) {
        ShortAxes some = ShortAxes.among(operator, terms, axes);
        Expression rest = some.isEmpty() ? terms : some.reduce(target.dtype());
        if (!some.isEmpty() && rest.size() == target.size()) {
            store(rest, target);
        } else {
            new Folding(operator, rest, axes, threads, settings).into(target);
        }
    }

    /** A result in memory of its own, which broadcasts against the source. */
    private Expression folded(Operator operator, Expression terms, DType dtype) {
        Operand result = temporaries.allocate(Format.nativeOrder(dtype), reduced.collapsedIn(terms.shape()));
        fold(operator, terms, result);
        return Expression.of(result);
    }

    private void store(Expression result, Operand target) {
        Evaluation.run(result.withExtents(target.shape().toArray()), target, threads, settings);
    }
}
