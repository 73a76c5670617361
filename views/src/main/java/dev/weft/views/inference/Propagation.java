package dev.weft.views.inference;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What follows from a system with no search. A candidate is left only if it has, in every constraint, a partner that is
 * left too. No solution is lost, and if the constraints form no cycle, each candidate that is left is part of one.
 *
 * <p>A propagation is immutable, and equals only itself.
 */
public final class Propagation {
    private final Map<Variable, List<BufferLayout>> candidates = new LinkedHashMap<>();
    private final List<Constraint> constraints;
    private final boolean contradictory;

    Propagation(Network network) {
        contradictory = network.isContradictory();
        constraints = network.constraints();
        network.nodes().forEach((root, node) -> {
            if (root instanceof Variable variable) {
                candidates.put(
                        variable,
                        contradictory
                                ? List.of()
                                : node.left.stream()
                                        .mapToObj(node.candidates::get)
                                        .toList());
            }
        });
    }

    /** Returns whether the system is already proved unsatisfiable. No variable has a candidate left then. */
    public boolean isContradictory() {
        return contradictory;
    }

    /**
     * Returns the candidates that a variable has left, in their order.
     *
     * @throws IllegalArgumentException if the variable is not in the system
     */
    public List<BufferLayout> candidates(Variable variable) {
        List<BufferLayout> left = candidates.get(variable);
        if (left == null) {
            throw Variable.absent("candidates of " + variable, variable, candidates.keySet());
        }
        return left;
    }

    /** Returns the variables that have more than one candidate left. */
    public List<Variable> unknowns() {
        return candidates.keySet().stream().filter(this::isUnknown).toList();
    }

    /**
     * Returns the constraints that name one of the {@link #unknowns}. The {@code divides} constraints on expressions
     * that are stated to be equal have become one, with the greatest common divisors of their extents.
     */
    public List<Constraint> constraints() {
        return constraints.stream()
                .filter(constraint -> constraint.variables().anyMatch(this::isUnknown))
                .toList();
    }

    private boolean isUnknown(Variable variable) {
        return candidates(variable).size() > 1;
    }

    /** Returns a line for each variable, with its layout or the number of candidates left. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(contradictory ? "contradictory" : "propagated");
        candidates.forEach((variable, left) -> text.append("\n  ")
                .append(variable)
                .append(left.size() == 1 ? " = " + left.getFirst() : " has " + left.size() + " candidates"));
        return text.toString();
    }
}
