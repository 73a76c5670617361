package dev.weft.memory.expression;

import dev.weft.memory.DType;
import org.jspecify.annotations.Nullable;

/**
 * One value of an expression. Its arguments are the indices of earlier nodes, and 0 beyond its arity. Of a leaf, a
 * number or a table, {@code first} is the index among the leaves or the numbers.
 */
public record Node(Op op, DType dtype, int first, int second, int third) {
    public static Node of(Op op, DType dtype, int first) {
        return new Node(op, dtype, first, 0, 0);
    }

    public int argument(int position) {
        return position == 0 ? first : position == 1 ? second : third;
    }

    /** This node in another list, in which node {@code k} has the index {@code moved[k]}. */
    public Node renumbered(int[] moved) {
        int arity = op.arity();
        return arity == 0
                ? this
                : new Node(op, dtype, moved[first], arity > 1 ? moved[second] : 0, arity > 2 ? moved[third] : 0);
    }

    // Written out, since a record's own take a fresh JVM milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Node node
                && op == node.op
                && first == node.first
                && second == node.second
                && third == node.third
                && dtype == node.dtype;
    }

    @Override
    @SuppressWarnings("EnumOrdinal")
    public int hashCode() {
        return 31 * (31 * (31 * (31 * op.ordinal() + dtype.ordinal()) + first) + second) + third;
    }
}
