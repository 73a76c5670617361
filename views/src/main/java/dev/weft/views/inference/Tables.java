package dev.weft.views.inference;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns constraints into costs by candidate. Like buffers under like rules share the work, however many they are. */
final class Tables {
    /** Making a layout takes about as long as keeping so many costs, and as much memory. */
    private static final int CELLS_PER_LAYOUT = 32;

    private final Budget budget;
    private final Map<Variable.Domain, List<BufferLayout>> candidates = new HashMap<>();
    private final Map<Source, Values> values = new HashMap<>();
    /** Spares hashing a long list of candidates or operations on each use. */
    private final Map<Expression, Values> byExpression = new HashMap<>();

    private final Map<Use, Table> pairs = new HashMap<>();
    private final Map<Use, long[]> singles = new HashMap<>();

    private record Source(Variable.Domain domain, List<Derivation> operations) {}

    private record Use(Rule rule, Values first, Values last) {}

    /** An expression's value for each candidate of its root. There is one object for each {@link Source}. */
    private static final class Values {
        final @Nullable BufferLayout[] layouts;

        Values(Expression expression, List<BufferLayout> candidates) {
            layouts = new BufferLayout[candidates.size()];
            for (int k = 0; k < layouts.length; k++) {
                layouts[k] = Derived.valueOf(expression, candidates.get(k));
            }
        }
    }

    Tables(Budget budget) {
        this.budget = budget;
    }

    Budget budget() {
        return budget;
    }

    /** Those of the expression's root. A constant is its own only candidate. */
    List<BufferLayout> candidates(Expression expression) {
        return candidates.computeIfAbsent(domain(expression), domain -> {
            List<BufferLayout> listed = domain.candidates();
            budget.keep((long) CELLS_PER_LAYOUT * listed.size());
            return listed;
        });
    }

    /** For a constraint between two roots, with a row for each candidate of the first. */
    Table pairs(Constraint constraint) {
        return pairs.computeIfAbsent(
                use(constraint),
                use -> new Table(
                        use.first.layouts.length,
                        use.last.layouts.length,
                        (row, column) -> cost(use, row, column),
                        budget));
    }

    /** For a constraint whose operands have the same root. */
    long[] singles(Constraint constraint) {
        return singles.computeIfAbsent(use(constraint), use -> {
            long[] costs = new long[use.first.layouts.length];
            budget.keep(costs.length);
            for (int k = 0; k < costs.length; k++) {
                costs[k] = cost(use, k, k);
            }
            return costs;
        });
    }

    /** Whether a constraint holds when the roots of its operands take these candidates. */
    boolean holds(Constraint constraint, int first, int last) {
        return cost(use(constraint), first, last) < Costs.NEVER;
    }

    private static long cost(Use use, int row, int column) {
        BufferLayout first = use.first.layouts[row];
        BufferLayout last = use.last.layouts[column];
        return first == null || last == null ? Costs.NEVER : use.rule.cost(first, last);
    }

    private Use use(Constraint constraint) {
        return new Use(constraint.rule(), values(constraint.first()), values(constraint.last()));
    }

    private Values values(Expression expression) {
        return byExpression.computeIfAbsent(expression, this::sharedValues);
    }

    private Values sharedValues(Expression expression) {
        return values.computeIfAbsent(new Source(domain(expression), Derived.operationsOf(expression)), source -> {
            List<BufferLayout> listed = candidates(expression);
            budget.keep((long) CELLS_PER_LAYOUT * listed.size() * source.operations.size());
            return new Values(expression, listed);
        });
    }

    private static Variable.Domain domain(Expression expression) {
        Expression root = Derived.rootOf(expression);
        return root instanceof Variable variable
                ? variable.domain()
                : new Variable.Domain(root.shape(), List.of((BufferLayout) root));
    }
}
