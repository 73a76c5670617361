package dev.weft.memory.expression;

import static dev.weft.memory.DType.BOOL;
import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.element.Conversions.isFloat;
import static dev.weft.memory.element.Conversions.isUnsigned;

import dev.weft.memory.DType;

/** Builds the nodes of operations, with the casts that their types ask for. A refusal's message is the cause alone. */
public final class Arithmetic {
    private Arithmetic() {}

    public static Expression cast(Expression value, DType to) {
        if (value.dtype() == to) {
            return value.literal() == null ? value : value.withLeaves(value.shape(), value.leaves());
        }
        Promotion.common(value.dtype(), to);
        return Merger.apply(Op.CAST, to, value);
    }

    public static Expression unary(Op op, Expression value) {
        DType type = Promotion.computed(value.dtype());
        switch (op) {
            case SQRT, EXP, LOG, TANH -> type = isFloat(type) ? type : FLOAT32;
            case NEGATIVE -> refuseIf(type == BOOL, "a bool has no negative; logicalNot inverts it");
            case NOT -> refuseIf(isFloat(type), "a float has no bits to operate on");
            default -> {
                // Whole numbers are rounded already, and unsigned ones are their own magnitudes.
                if (op == Op.ABS ? type == BOOL || isUnsigned(type) : !isFloat(type)) {
                    return cast(value, type);
                }
            }
        }
        return Merger.apply(op, type, cast(value, type));
    }

    public static Expression binary(Op op, Expression left, Expression right) {
        DType type = Promotion.common(left, right);
        boolean onBits = op == Op.AND || op == Op.OR || op == Op.XOR;
        boolean shifts = op == Op.LEFT_SHIFT || op == Op.RIGHT_SHIFT;
        refuseIf(isFloat(type) && (onBits || shifts), "they meet as floats, which have no bits to operate on");
        if (op == Op.DIVIDE && !isFloat(type)) {
            type = FLOAT32;
        }
        Op applied = op;
        if (type == BOOL && !onBits) {
            refuseIf(shifts || op == Op.SUBTRACT, "bools have no such operation; cast one to an integer first");
            applied = op == Op.ADD || op == Op.MAXIMUM ? Op.OR : Op.AND;
        }
        return Merger.apply(applied, type, as(left, type, onBits), as(right, type, onBits));
    }

    public static Expression where(Expression condition, Expression chosen, Expression otherwise) {
        DType type = Promotion.common(chosen, otherwise);
        return Merger.apply(Op.WHERE, type, cast(condition, BOOL), as(chosen, type, false), as(otherwise, type, false));
    }

    public static Expression isNaN(Expression value) {
        return Comparison.of(Op.NOT_EQUAL, value, value);
    }

    /** An operand in the type that it is computed in. */
    static Expression as(Expression value, DType type, boolean asBits) {
        Number literal = value.literal();
        return literal == null ? cast(value, type) : Promotion.fitted(literal, type, asBits);
    }

    private static void refuseIf(boolean refused, String cause) {
        if (refused) {
            throw new IllegalArgumentException(cause);
        }
    }
}
