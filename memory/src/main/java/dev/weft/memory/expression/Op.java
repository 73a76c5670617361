package dev.weft.memory.expression;

import java.util.Locale;

/** What a node computes. Apart from a lookup and the condition of a {@link #WHERE}, its arguments share one type. */
public enum Op {
    LEAF(0),
    NUMBER(0),
    /** Sixteen float32 values, which lie in pairs in eight numbers that follow each other. */
    TABLE(0),
    CAST(1),
    REINTERPRET(1),
    NEGATIVE(1),
    ABS(1),
    SQRT(1),
    EXP(1),
    LOG(1),
    TANH(1),
    RINT(1),
    FLOOR(1),
    CEIL(1),
    NOT(1),
    ADD(2),
    SUBTRACT(2),
    MULTIPLY(2),
    DIVIDE(2),
    MINIMUM(2),
    MAXIMUM(2),
    AND(2),
    OR(2),
    XOR(2),
    LEFT_SHIFT(2),
    RIGHT_SHIFT(2),
    /** A right shift that brings in zeros, by a count that is known to be below the width. */
    SHIFT_DOWN(2),
    /** The entry of a {@link #TABLE} that the low four bits of an int32 name. */
    LOOKUP(2),
    LESS(2),
    LESS_EQUAL(2),
    EQUAL(2),
    NOT_EQUAL(2),
    WHERE(3);

    private final int arity;

    Op(int arity) {
        this.arity = arity;
    }

    /** How many earlier nodes it takes. */
    public int arity() {
        return arity;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
