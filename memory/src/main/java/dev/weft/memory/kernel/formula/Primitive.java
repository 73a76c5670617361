package dev.weft.memory.kernel.formula;

/**
 * What every back end can do to lanes of int32, int64, float32 and float64. Narrower types travel in int32. A truth value
 * is an integer with all its bits set, or none.
 */
public enum Primitive {
    /** Reads a port, and extends a narrow integer. */
    LOAD(0, 3),
    /** One of the numbers that the routine is given. */
    NUMBER(0, 0),
    CONSTANT(0, 0),
    /** Writes the low bytes of each lane to a port. */
    STORE(1, 3),
    /** Java's cast. */
    CONVERT(1, 2),
    /** The same bits, in the other type of their width. */
    REINTERPRET(1, 0),
    SQRT(1, 4),
    RINT(1, 9),
    FLOOR(1, 12),
    CEIL(1, 12),
    FROM_FLOAT16(1, 16),
    TO_FLOAT16(1, 20),
    TO_BFLOAT16(1, 9),
    /** By the low four bits of an int32, an entry of the table that starts at one of the numbers. */
    LOOKUP(1, 8),
    ADD(2, 1),
    SUBTRACT(2, 1),
    MULTIPLY(2, 1),
    DIVIDE(2, 4),
    /** As {@code Math.min}. */
    MINIMUM(2, 1),
    MAXIMUM(2, 1),
    /** The first float, unless the second is less. That is one instruction of x86, where a minimum takes several. */
    AT_MOST(2, 3),
    AT_LEAST(2, 3),
    AND(2, 1),
    OR(2, 1),
    XOR(2, 1),
    /** The count is unsigned, and one of the width or more shifts every bit out. */
    SHIFT_LEFT(2, 2),
    SHIFT_RIGHT(2, 2),
    SHIFT_RIGHT_SIGNED(2, 2),
    /** As {@link #SHIFT_RIGHT}, where the count is known to be below the width. */
    SHIFT_DOWN(2, 1),
    LESS(2, 2),
    LESS_EQUAL(2, 2),
    EQUAL(2, 2),
    NOT_EQUAL(2, 2),
    /** By a truth value, one of two integers. */
    SELECT(3, 1);

    private final int arity;
    private final int cost;

    Primitive(int arity, int cost) {
        this.arity = arity;
        this.cost = cost;
    }

    /** How many earlier instructions it takes. */
    public int arity() {
        return arity;
    }

    /** About how many calls of the Vector API it takes, or how many cheap ones it is worth. */
    int cost() {
        return cost;
    }

    boolean compares() {
        return this == LESS || this == LESS_EQUAL || this == EQUAL || this == NOT_EQUAL;
    }

    boolean shifts() {
        return this == SHIFT_LEFT || this == SHIFT_RIGHT || this == SHIFT_RIGHT_SIGNED;
    }
}
