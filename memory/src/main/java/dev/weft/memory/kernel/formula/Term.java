package dev.weft.memory.kernel.formula;

import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.INT32;
import static dev.weft.memory.DType.INT64;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;

/** The result of an instruction, with methods that append further ones. A Java number takes the type of its lanes. */
record Term(Instructions list, int index) {
    DType lanes() {
        return list.get(index).lanes();
    }

    boolean isFloat() {
        return Conversions.isFloat(lanes());
    }

    /** The bits in a lane. */
    int size() {
        return Byte.SIZE * lanes().byteSize();
    }

    Term constant(Number value) {
        long bits = isFloat() ? Conversions.bitsOf(value.doubleValue(), lanes()) : value.longValue();
        return list.add(Primitive.CONSTANT, lanes(), size() == Integer.SIZE ? (int) bits : bits);
    }

    Term apply(Primitive primitive) {
        return apply(primitive, lanes());
    }

    Term apply(Primitive primitive, DType result) {
        return list.add(new Instruction(primitive, result, index, 0, 0, 0));
    }

    Term apply(Primitive primitive, Term other) {
        return list.add(
                new Instruction(primitive, primitive.compares() ? integers() : lanes(), index, other.index, 0, 0));
    }

    Term apply(Primitive primitive, Number other) {
        return apply(primitive, constant(other));
    }

    /** The table starts at the number with this index. */
    Term lookup(int table) {
        return list.add(new Instruction(Primitive.LOOKUP, FLOAT32, index, 0, 0, table));
    }

    void storeTo(int port) {
        list.add(new Instruction(Primitive.STORE, lanes(), index, 0, 0, port));
    }

    Term plus(Term other) {
        return apply(Primitive.ADD, other);
    }

    Term plus(Number other) {
        return plus(constant(other));
    }

    Term minus(Term other) {
        return apply(Primitive.SUBTRACT, other);
    }

    Term minus(Number other) {
        return minus(constant(other));
    }

    Term times(Term other) {
        return apply(Primitive.MULTIPLY, other);
    }

    Term times(Number other) {
        return times(constant(other));
    }

    Term and(Term other) {
        return apply(Primitive.AND, other);
    }

    Term and(long other) {
        return and(constant(other));
    }

    Term or(Term other) {
        return apply(Primitive.OR, other);
    }

    Term or(long other) {
        return or(constant(other));
    }

    Term xor(long other) {
        return apply(Primitive.XOR, other);
    }

    Term shiftLeft(int count) {
        return apply(Primitive.SHIFT_LEFT, count);
    }

    Term shiftRight(int count) {
        return apply(Primitive.SHIFT_RIGHT, count);
    }

    Term shiftRightSigned(int count) {
        return apply(Primitive.SHIFT_RIGHT_SIGNED, count);
    }

    Term isBelow(Number bound) {
        return apply(Primitive.LESS, bound);
    }

    Term isAbove(Number bound) {
        return constant(bound).apply(Primitive.LESS, this);
    }

    /** Of a truth value. */
    Term select(Term chosen, Term otherwise) {
        Instruction own = list.get(index);
        // A truth value that was only narrowed is still there at its old width.
        boolean wasWide = own.primitive() == Primitive.CONVERT
                && list.get(own.first()).primitive().compares();
        Term mask = (wasWide ? new Term(list, own.first()) : this).to(chosen.integers());
        return list.add(new Instruction(
                        Primitive.SELECT, mask.lanes(), mask.index, chosen.bits().index, otherwise.bits().index, 0))
                .as(chosen.lanes());
    }

    /** Java's cast. */
    Term to(DType type) {
        return type == lanes() ? this : apply(Primitive.CONVERT, type);
    }

    /** The same bits as another type of this width. */
    Term as(DType type) {
        Instruction own = list.get(index);
        if (type == lanes()) {
            return this;
        }
        if (own.isFixed()) {
            return list.add(own.primitive(), type, own.detail());
        }
        return own.primitive() == Primitive.REINTERPRET
                ? new Term(list, own.first())
                : apply(Primitive.REINTERPRET, type);
    }

    Term bits() {
        return as(integers());
    }

    /** The float that has these bits. */
    Term asFloat() {
        return as(size() == Integer.SIZE ? FLOAT32 : FLOAT64);
    }

    /** Of a float. */
    Term magnitude() {
        return bits().and(~signBit()).asFloat();
    }

    long signBit() {
        return -1L << (size() - 1);
    }

    private DType integers() {
        return size() == Integer.SIZE ? INT32 : INT64;
    }
}
