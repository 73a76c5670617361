package dev.weft.memory.plan.formula;

import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Overlap;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.expression.Node;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.plan.Planner;
import dev.weft.views.index.IndexMap;
import dev.weft.views.index.Strided;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the plan of a formula depends on. Its numbers are left out.
 *
 * @param operands the leaves, and then the target
 * @param inPlace whether a leaf is exactly the target
 */
public record FormulaKey(List<Node> nodes, List<Access> operands, boolean inPlace, Settings settings) {
    public static FormulaKey of(Expression source, Operand target, Settings settings) {
        List<Access> operands = new ArrayList<>(source.leaves().size() + 1);
        for (int k = 0; k < source.leaves().size(); k++) {
            operands.add(Access.of(source.leaves().get(k)));
        }
        operands.add(Access.of(target));
        return new FormulaKey(source.nodes(), operands, isInPlace(source, target), settings);
    }

    private static boolean isInPlace(Expression source, Operand target) {
        for (int k = 0; k < source.leaves().size(); k++) {
            if (Overlap.isExact(source.leaves().get(k), target)) {
                return true;
            }
        }
        return false;
    }

    /** The same test as {@code equals}, with no allocation. */
    @SuppressWarnings("ReferenceEquality")
    boolean matches(Expression source, Operand target) {
        boolean same =
                nodes.size() == source.nodes().size() && operands.getLast().matches(target);
        for (int k = 0; same && nodes != source.nodes() && k < nodes.size(); k++) {
            same = nodes.get(k).equals(source.nodes().get(k));
        }
        for (int k = 0; same && k < source.leaves().size(); k++) {
            same = operands.get(k).matches(source.leaves().get(k));
        }
        return same && inPlace == isInPlace(source, target);
    }

    /** Whether it holds so little memory that it may be remembered. */
    boolean isLight() {
        for (int k = 0; k < operands.size(); k++) {
            if (!Planner.isLight(operands.get(k).map())) {
                return false;
            }
        }
        return true;
    }

    /** About the bytes that are read and written. A leaf that repeats counts once. */
    long footprint() {
        double bytes = 0;
        for (Access operand : operands) {
            bytes += Math.min(
                    (double) operand.map().span() * operand.unit(),
                    2.0 * distinctOf(operand.map()) * operand.format().width());
        }
        return (long) bytes;
    }

    private static long distinctOf(IndexMap map) {
        long count = map.shape().size();
        if (!map.stages().isEmpty() && map.stages().getFirst() instanceof Strided strided) {
            for (int digit = 0; digit < strided.digits(); digit++) {
                count /= strided.stride(digit) == 0 ? strided.extent(digit) : 1;
            }
        }
        return count;
    }

    // Written out, since a record's own take a fresh JVM milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FormulaKey key
                && inPlace == key.inPlace
                && settings.equals(key.settings)
                && nodes.equals(key.nodes)
                && operands.equals(key.operands);
    }

    @Override
    public int hashCode() {
        return 31 * (31 * nodes.size() + nodes.getLast().hashCode()) + operands.hashCode();
    }
}
