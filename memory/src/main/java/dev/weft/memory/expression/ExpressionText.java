package dev.weft.memory.expression;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.execution.Operand;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** An expression as lines of text. A leaf has a line of its own, and so has a part that is shared or long. */
final class ExpressionText {
    private static final int LONGEST_PART = 80;

    private static final Map<Op, String> SIGNS = Map.ofEntries(
            Map.entry(Op.ADD, "+"),
            Map.entry(Op.SUBTRACT, "-"),
            Map.entry(Op.MULTIPLY, "*"),
            Map.entry(Op.DIVIDE, "/"),
            Map.entry(Op.AND, "&"),
            Map.entry(Op.OR, "|"),
            Map.entry(Op.XOR, "^"),
            Map.entry(Op.LEFT_SHIFT, "<<"),
            Map.entry(Op.RIGHT_SHIFT, ">>"),
            Map.entry(Op.SHIFT_DOWN, ">>>"),
            Map.entry(Op.LESS, "<"),
            Map.entry(Op.LESS_EQUAL, "<="),
            Map.entry(Op.EQUAL, "=="),
            Map.entry(Op.NOT_EQUAL, "!="));

    private final Expression expression;
    private final StringJoiner lines = new StringJoiner("\n");
    private final String[] texts;

    /** Whether a text needs parentheses beside a sign. */
    private final boolean[] loose;

    private ExpressionText(Expression expression) {
        this.expression = expression;
        this.texts = new String[expression.nodes().size()];
        this.loose = new boolean[texts.length];
    }

    static String of(Expression expression) {
        return new ExpressionText(expression).write(expression.nodes());
    }

    private String write(List<Node> nodes) {
        int[] uses = new int[nodes.size()];
        for (Node node : nodes) {
            for (int k = 0; k < node.op().arity(); k++) {
                uses[node.argument(k)]++;
            }
        }
        for (int k = 0, named = 0; k < texts.length; k++) {
            Node node = nodes.get(k);
            texts[k] = text(node);
            loose[k] = SIGNS.containsKey(node.op());
            if (node.op().arity() > 0 && uses[k] > 0 && (uses[k] > 1 || texts[k].length() > LONGEST_PART)) {
                lines.add("t" + named + " = " + texts[k]);
                texts[k] = "t" + named++;
                loose[k] = false;
            }
        }
        return lines.add(expression.dtype().toString() + expression.shape() + " = " + texts[texts.length - 1])
                .toString();
    }

    private String text(Node node) {
        if (node.op() == Op.LEAF) {
            Operand leaf = expression.leaves().get(node.first());
            lines.add("x" + node.first() + " = " + (leaf.computed() != null ? leaf.computed() + " as " : leaf.format())
                    + leaf.layout());
            return "x" + node.first();
        }
        if (node.op() == Op.NUMBER) {
            return number(expression.numbers()[node.first()], node.dtype());
        }
        if (node.op() == Op.TABLE) {
            StringJoiner entries = new StringJoiner(", ", "[", "]");
            for (int k = 0; k < Codes.TABLE_ENTRIES; k++) {
                entries.add(Float.toString(Codes.entry(expression.numbers(), node.first(), k)));
            }
            return entries.toString();
        }
        if (SIGNS.containsKey(node.op())) {
            return operand(node.first()) + " " + SIGNS.get(node.op()) + " " + operand(node.second());
        }
        String name =
                node.op() == Op.REINTERPRET ? "as_" + node.dtype() : node.op().toString();
        StringJoiner call = new StringJoiner(", ", (node.op() == Op.CAST ? node.dtype() : name) + "(", ")");
        for (int k = 0; k < node.op().arity(); k++) {
            call.add(texts[node.argument(k)]);
        }
        return call.toString();
    }

    private String operand(int node) {
        return loose[node] ? "(" + texts[node] + ")" : texts[node];
    }

    private static String number(long bits, DType dtype) {
        if (dtype == DType.FLOAT32) {
            return Float.toString(Float.intBitsToFloat((int) bits));
        }
        if (Conversions.isFloat(dtype)) {
            return Double.toString(Double.longBitsToDouble(Conversions.convert(bits, dtype, DType.FLOAT64)));
        }
        long value = Conversions.convert(bits, dtype, DType.INT64);
        return dtype == DType.UINT64 ? Long.toUnsignedString(value) : Long.toString(value);
    }
}
