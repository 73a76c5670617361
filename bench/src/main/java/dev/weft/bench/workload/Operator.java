package dev.weft.bench.workload;

import dev.weft.memory.Formula;

/** An operation of an expression under NumPy's name: its call of the public API, and its meaning on plain numbers. */
enum Operator {
    NEGATIVE(1),
    ABS(1),
    SQRT(1),
    EXP(1),
    LOG(1),
    TANH(1),
    RINT(1),
    FLOOR(1),
    CEIL(1),
    ISNAN(1),
    INVERT(1),
    LOGICAL_NOT(1),
    ADD(2),
    SUBTRACT(2),
    MULTIPLY(2),
    DIVIDE(2),
    MINIMUM(2),
    MAXIMUM(2),
    LESS(2),
    LESS_EQUAL(2),
    GREATER(2),
    GREATER_EQUAL(2),
    EQUAL(2),
    NOT_EQUAL(2),
    BITWISE_AND(2),
    BITWISE_OR(2),
    BITWISE_XOR(2),
    LOGICAL_AND(2),
    LOGICAL_OR(2),
    LOGICAL_XOR(2),
    LEFT_SHIFT(2),
    RIGHT_SHIFT(2);

    final int arity;

    Operator(int arity) {
        this.arity = arity;
    }

    /** Whether two right implementations may differ in the last bits. */
    boolean isInexact() {
        return this == EXP || this == LOG || this == TANH;
    }

    /** An operator of one operand ignores {@code y}, here and below. */
    Formula build(Formula x, Formula y) {
        return switch (this) {
            case NEGATIVE -> x.negative();
            case ABS -> x.abs();
            case SQRT -> x.sqrt();
            case EXP -> x.exp();
            case LOG -> x.log();
            case TANH -> x.tanh();
            case RINT -> x.rint();
            case FLOOR -> x.floor();
            case CEIL -> x.ceil();
            case ISNAN -> x.isNaN();
            case INVERT -> x.bitwiseNot();
            case LOGICAL_NOT -> x.logicalNot();
            case ADD -> x.add(y);
            case SUBTRACT -> x.subtract(y);
            case MULTIPLY -> x.multiply(y);
            case DIVIDE -> x.divide(y);
            case MINIMUM -> x.minimum(y);
            case MAXIMUM -> x.maximum(y);
            case LESS -> x.less(y);
            case LESS_EQUAL -> x.lessEqual(y);
            case GREATER -> x.greater(y);
            case GREATER_EQUAL -> x.greaterEqual(y);
            case EQUAL -> x.equal(y);
            case NOT_EQUAL -> x.notEqual(y);
            case BITWISE_AND -> x.bitwiseAnd(y);
            case BITWISE_OR -> x.bitwiseOr(y);
            case BITWISE_XOR -> x.bitwiseXor(y);
            case LOGICAL_AND -> x.logicalAnd(y);
            case LOGICAL_OR -> x.logicalOr(y);
            case LOGICAL_XOR -> x.logicalXor(y);
            case LEFT_SHIFT -> x.leftShift(y);
            case RIGHT_SHIFT -> x.rightShift(y);
        };
    }

    double onFloats(double x, double y) {
        return switch (this) {
            case NEGATIVE -> -x;
            case ABS -> Math.abs(x);
            case SQRT -> Math.sqrt(x);
            case EXP -> Math.exp(x);
            case LOG -> Math.log(x);
            case TANH -> Math.tanh(x);
            case RINT -> Math.rint(x);
            case FLOOR -> Math.floor(x);
            case CEIL -> Math.ceil(x);
            case ADD -> x + y;
            case SUBTRACT -> x - y;
            case MULTIPLY -> x * y;
            case DIVIDE -> x / y;
            case MINIMUM -> Math.min(x, y);
            case MAXIMUM -> Math.max(x, y);
            default -> holds(x < y, x == y, x > y, x, y) ? 1 : 0;
        };
    }

    /** Computes in 64 bits, for the caller to wrap. */
    long onIntegers(long x, long y, boolean unsigned) {
        int order = unsigned ? Long.compareUnsigned(x, y) : Long.compare(x, y);
        boolean shiftsAllOut = y < 0 || y >= Long.SIZE;
        return switch (this) {
            case NEGATIVE -> -x;
            case ABS -> unsigned || x >= 0 ? x : -x;
            case RINT, FLOOR, CEIL -> x;
            case INVERT -> ~x;
            case ADD -> x + y;
            case SUBTRACT -> x - y;
            case MULTIPLY -> x * y;
            case MINIMUM -> order < 0 ? x : y;
            case MAXIMUM -> order > 0 ? x : y;
            case BITWISE_AND -> x & y;
            case BITWISE_OR -> x | y;
            case BITWISE_XOR -> x ^ y;
            case LEFT_SHIFT -> shiftsAllOut ? 0 : x << y;
            case RIGHT_SHIFT -> unsigned ? (shiftsAllOut ? 0 : x >>> y) : x >> (shiftsAllOut ? Long.SIZE - 1 : y);
            default -> holds(order < 0, order == 0, order > 0, (double) x, (double) y) ? 1 : 0;
        };
    }

    private boolean holds(boolean less, boolean equal, boolean greater, double x, double y) {
        return switch (this) {
            case LESS -> less;
            case LESS_EQUAL -> less || equal;
            case GREATER -> greater;
            case GREATER_EQUAL -> greater || equal;
            case EQUAL -> equal;
            case NOT_EQUAL -> !equal;
            case ISNAN -> Double.isNaN(x);
            case LOGICAL_NOT -> x == 0;
            case LOGICAL_AND -> x != 0 && y != 0;
            case LOGICAL_OR -> x != 0 || y != 0;
            case LOGICAL_XOR -> (x != 0) != (y != 0);
            default -> throw new IllegalArgumentException(this + " does not take such operands");
        };
    }
}
