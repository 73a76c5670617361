package dev.weft.memory.plan.formula;

import dev.weft.memory.DType;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.expression.Node;
import dev.weft.memory.expression.Op;
import java.util.ArrayList;
import java.util.List;

/** Reduces a formula to what one region needs. A fill becomes a number, and a pad's choice is made once. */
final class Pruning {
    private final FormulaKey key;

    /** The bits of the fills of all regions so far. */
    private final List<Long> numbers = new ArrayList<>();

    private final int firstFill;

    Pruning(FormulaKey key, int ownNumbers) {
        this.key = key;
        this.firstFill = ownNumbers;
    }

    /** The numbers that follow the formula's own. */
    long[] fills() {
        long[] fills = new long[numbers.size()];
        for (int k = 0; k < fills.length; k++) {
            fills[k] = numbers.get(k);
        }
        return fills;
    }

    /** The last node is a cast to the target's type, even where that changes nothing. */
    List<Node> nodesIn(Region region) {
        List<Node> all = new ArrayList<>();
        int[] standIns = new int[key.nodes().size()];
        for (Node node : key.nodes()) {
            Node condition = key.nodes().get(node.op() == Op.WHERE ? node.first() : 0);
            standIns[all.size()] = all.size();
            if (node.op() == Op.WHERE && isTrue(condition)) {
                Number fill = region.fill(condition.first());
                standIns[all.size()] = standIns[fill == null || fill.longValue() != 0 ? node.second() : node.third()];
            }
            all.add(node.renumbered(standIns));
        }
        all.add(Node.of(Op.CAST, key.operands().getLast().format().dtype(), standIns[standIns.length - 1]));
        return needed(all, region);
    }

    private boolean isTrue(Node node) {
        return node.op() == Op.LEAF && key.operands().get(node.first()).isTrue();
    }

    private List<Node> needed(List<Node> all, Region region) {
        boolean[] needed = new boolean[all.size()];
        needed[needed.length - 1] = true;
        for (int k = needed.length - 1; k >= 0; k--) {
            for (int position = 0; needed[k] && position < all.get(k).op().arity(); position++) {
                needed[all.get(k).argument(position)] = true;
            }
        }
        List<Node> kept = new ArrayList<>();
        int[] moved = new int[needed.length];
        for (int k = 0; k < needed.length; k++) {
            Node node = all.get(k);
            moved[k] = kept.size();
            if (needed[k]) {
                Number fill = node.op() == Op.LEAF ? region.fill(node.first()) : null;
                kept.add(fill == null ? node.renumbered(moved) : number(fill, node.dtype()));
            }
        }
        return kept;
    }

    private Node number(Number fill, DType dtype) {
        long bits = Expression.bitsOf(fill, dtype);
        if (!numbers.contains(bits)) {
            numbers.add(bits);
        }
        return Node.of(Op.NUMBER, dtype, firstFill + numbers.indexOf(bits));
    }
}
