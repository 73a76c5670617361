package dev.weft.memory.expression;

import dev.weft.memory.DType;
import dev.weft.memory.execution.Broadcasting;
import dev.weft.memory.execution.Operand;
import dev.weft.views.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Joins the lists of some expressions under a new node. What they have in common is listed once. */
final class Merger {
    private final List<Node> nodes;
    private final List<Operand> leaves;
    private long[] numbers;

    private Merger(Expression start) {
        this.nodes = new ArrayList<>(start.nodes());
        this.leaves = new ArrayList<>(start.leaves());
        this.numbers = start.numbers();
    }

    /** The operation on arguments whose types suit it. They are broadcast against each other. */
    static Expression apply(Op op, DType dtype, Expression... arguments) {
        Shape shape = arguments[0].shape();
        int longest = 0;
        for (int k = 1; k < arguments.length; k++) {
            shape = Broadcasting.of(shape, arguments[k].shape());
            longest = arguments[k].nodes().size() > arguments[longest].nodes().size() ? k : longest;
        }
        // With the longest first, few values wait to be used, whichever way a long sum was written.
        Merger merger = new Merger(arguments[longest].spreadTo(shape));
        int[] roots = new int[3];
        roots[longest] = merger.nodes.size() - 1;
        for (int k = 0; k < arguments.length; k++) {
            roots[k] = k == longest ? roots[k] : merger.add(arguments[k].spreadTo(shape));
        }
        merger.nodes.add(new Node(op, dtype, roots[0], roots[1], roots[2]));
        return new Expression(shape, merger.nodes, merger.leaves, merger.numbers, null);
    }

    /** Returns the index of the expression's result. */
    private int add(Expression other) {
        int[] moved = new int[other.nodes().size()];
        for (int k = 0; k < moved.length; k++) {
            Node node = other.nodes().get(k);
            if (node.op() == Op.LEAF) {
                node = Node.of(Op.LEAF, node.dtype(), indexOf(other.leaves().get(node.first())));
            } else if (node.op().arity() == 0) {
                int count = node.op() == Op.TABLE ? Codes.TABLE_NUMBERS : 1;
                node = Node.of(node.op(), node.dtype(), indexOf(other.numbers(), node.first(), count));
            }
            moved[k] = indexOf(node.renumbered(moved), k);
        }
        return moved[moved.length - 1];
    }

    /** A part that both lists start with has the same index in each. */
    private int indexOf(Node node, int guess) {
        int index = guess < nodes.size() && nodes.get(guess).equals(node) ? guess : nodes.lastIndexOf(node);
        if (index < 0) {
            nodes.add(node);
        }
        return index < 0 ? nodes.size() - 1 : index;
    }

    private int indexOf(Operand leaf) {
        for (int k = 0; k < leaves.size(); k++) {
            if (leaves.get(k).isSameAs(leaf)) {
                return k;
            }
        }
        leaves.add(leaf);
        return leaves.size() - 1;
    }

    /** Of some numbers that must follow each other. */
    private int indexOf(long[] others, int first, int count) {
        for (int k = 0; k + count <= numbers.length; k++) {
            if (numbers[k] == others[first] && Arrays.equals(numbers, k, k + count, others, first, first + count)) {
                return k;
            }
        }
        numbers = Arrays.copyOf(numbers, numbers.length + count);
        System.arraycopy(others, first, numbers, numbers.length - count, count);
        return numbers.length - count;
    }
}
