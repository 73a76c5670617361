package dev.weft.views.inference;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One call of {@link ConstraintSystem#solve}: it propagates, then searches, and explains a failure. */
final class Solver {
    private final long steps;
    private final Budget budget;
    private final Tables tables;

    private Solver(long steps) {
        this.steps = steps;
        this.budget = new Budget(steps);
        this.tables = new Tables(budget);
    }

    static Outcome solve(List<Constraint> constraints, long steps) {
        requireCountable(constraints);
        return new Solver(steps).solve(constraints);
    }

    /** A total that reached {@link Costs#NEVER} would pass for a conflict. */
    private static void requireCountable(List<Constraint> constraints) {
        long most = 0;
        for (Constraint constraint : constraints) {
            if (constraint.rule() instanceof Rule.Relayout(int elementBytes)) {
                most = Costs.add(most, 2 * constraint.first().shape().size() * elementBytes);
            }
            if (most == Costs.NEVER) {
                throw new IllegalArgumentException(
                        "solve: with " + constraint + ", the bytes of all relayouts are past the limit of 2^62");
            }
        }
    }

    private Outcome solve(List<Constraint> constraints) {
        try {
            Network network = new Network(constraints, tables);
            if (!network.isContradictory()) {
                CostGraph graph = new CostGraph(network.nodes().values(), budget);
                long bytes = Search.cheapest(graph, budget);
                if (bytes < Costs.NEVER) {
                    return new Outcomes.Solution(choices(network, graph), bytes);
                }
            }
        } catch (Budget.Spent _) {
            return new Outcomes.BudgetSpent(steps, List.of());
        }
        return explain(new Conflict(constraints, tables));
    }

    private Outcome explain(Conflict conflict) {
        try {
            conflict.minimise();
            return new Outcomes.NoSolution(conflict.members());
        } catch (Budget.Spent _) {
            return new Outcomes.BudgetSpent(steps, conflict.members());
        }
    }

    private static Map<Variable, BufferLayout> choices(Network network, CostGraph graph) {
        Map<Variable, BufferLayout> choices = new LinkedHashMap<>();
        network.nodes().forEach((root, node) -> {
            if (root instanceof Variable variable) {
                choices.put(variable, node.candidates.get(graph.vertices().get(node.number).choice));
            }
        });
        return choices;
    }
}
