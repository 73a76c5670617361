package dev.weft.views.inference;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Constraints that must all hold. A system is an immutable value, and any thread may solve it. A constraint that is
 * stated twice counts once.
 *
 * {@snippet :
 * Shape shape = Shape.of(32, 60, 80);
 * Variable features = Variable.of("features", shape);
 * Layout chosen = ConstraintSystem.of(
 *                 Constraint.transferable(features, 0, 8),
 *                 Constraint.relayout(features, BufferLayout.rowMajor(shape), Float.BYTES))
 *         .solve()
 *         .orElseThrow()
 *         .get(features)
 *         .asLayout();
 * }
 */
public final class ConstraintSystem {
    /** These steps take a second or two. */
    private static final long DEFAULT_BUDGET = 2_000_000_000;

    private final List<Constraint> constraints;

    private ConstraintSystem(Stream<Constraint> constraints) {
        this.constraints = List.copyOf(constraints.distinct().toList());
    }

    /** Returns the system of these constraints. */
    public static ConstraintSystem of(Constraint... constraints) {
        return new ConstraintSystem(Stream.of(constraints));
    }

    /** Returns the system of these constraints. */
    public static ConstraintSystem of(List<Constraint> constraints) {
        return new ConstraintSystem(constraints.stream());
    }

    /** Returns the system of this one's constraints, and then the other's. */
    public ConstraintSystem and(ConstraintSystem other) {
        return new ConstraintSystem(Stream.concat(constraints.stream(), other.constraints.stream()));
    }

    /** Returns the constraints in the order in which they were stated. */
    public List<Constraint> constraints() {
        return constraints;
    }

    /** Returns the variables in the order in which the constraints first name them. */
    public List<Variable> unknowns() {
        return constraints.stream().flatMap(Constraint::variables).distinct().toList();
    }

    /** Reduces the candidates to a fixed point, with no search. That takes polynomial time, and has no budget. */
    public Propagation propagate() {
        return new Propagation(new Network(constraints, new Tables(new Budget(Long.MAX_VALUE))));
    }

    /**
     * {@linkplain #solve(long) Solves} with a budget of two billion steps, which take a second or two.
     *
     * @throws IllegalArgumentException if the relayouts together could move 2^62 bytes
     */
    public Outcome solve() {
        return solve(DEFAULT_BUDGET);
    }

    /**
     * Chooses a candidate for each unknown, so that every constraint holds and the relayouts move the fewest bytes. Ties
     * lean to earlier candidates. The same system and budget always give the same outcome.
     *
     * @param budget the most steps for propagating, searching and minimising a conflict together. A step compares two
     *     costs. To keep a cost takes 32, so the tables take at most a byte for each four steps.
     * @throws IllegalArgumentException if the budget is negative, or the relayouts together could move 2^62 bytes
     */
    public Outcome solve(long budget) {
        if (budget < 0) {
            throw new IllegalArgumentException("solve: the budget " + budget + " is negative");
        }
        return Solver.solve(constraints, budget);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ConstraintSystem that && constraints.equals(that.constraints);
    }

    @Override
    public int hashCode() {
        return constraints.hashCode();
    }

    @Override
    public String toString() {
        return constraints.toString();
    }
}
