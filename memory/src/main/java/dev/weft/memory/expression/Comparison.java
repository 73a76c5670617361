package dev.weft.memory.expression;

import static dev.weft.memory.DType.BOOL;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.INT64;
import static dev.weft.memory.DType.UINT64;
import static dev.weft.memory.DType.UINT8;
import static dev.weft.memory.element.Conversions.isFloat;
import static dev.weft.memory.expression.Arithmetic.as;
import static dev.weft.memory.expression.Arithmetic.cast;
import static dev.weft.memory.expression.Arithmetic.where;

import dev.weft.memory.DType;

/** Builds comparisons. Those of 64-bit integers are exact, also where promotion would make floats of them. */
public final class Comparison {
    private final Op op;
    private final boolean swapped;

    private Comparison(Op op, boolean swapped) {
        this.op = op;
        this.swapped = swapped;
    }

    public static Expression of(Op op, Expression left, Expression right) {
        DType type = Promotion.common(left, right);
        if (type == BOOL) {
            return of(op, cast(as(left, BOOL, false), UINT8), cast(as(right, BOOL, false), UINT8));
        }
        boolean rounds = isFloat(type) && left.literal() == null && right.literal() == null;
        if (rounds && (left.dtype() == UINT64 || (left.dtype() == INT64 && isFloat(right.dtype())))) {
            return new Comparison(op, false).exact(left, right);
        }
        if (rounds && (right.dtype() == UINT64 || right.dtype() == INT64)) {
            return new Comparison(op, true).exact(right, left);
        }
        return Merger.apply(op, BOOL, as(left, type, false), as(right, type, false));
    }

    /** Between a 64-bit integer and a float, or between a uint64 and a signed integer. */
    private Expression exact(Expression wide, Expression other) {
        Expression zero = Expression.number(0, UINT8);
        Expression one = Expression.number(1, UINT8);
        Expression asIntegers = compare(wide, cast(other, wide.dtype()));
        if (!isFloat(other.dtype())) {
            return where(of(Op.LESS, other, Expression.literal(0)), compare(one, zero), asIntegers);
        }
        // Rounding keeps an order, and can only make a tie. The float is then whole, and in range unless it is the top.
        Expression rounded = cast(wide, FLOAT64);
        Expression real = cast(other, FLOAT64);
        Expression isTop = of(Op.EQUAL, real, Expression.literal(wide.dtype() == INT64 ? 0x1p63 : 0x1p64));
        return where(of(Op.EQUAL, rounded, real), where(isTop, compare(zero, one), asIntegers), compare(rounded, real));
    }

    private Expression compare(Expression wide, Expression other) {
        return swapped ? of(op, other, wide) : of(op, wide, other);
    }
}
