package dev.weft.views.inference;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

/** Holds the solver to a trial of every assignment. */
class BruteForceTest {
    @Property(seed = "2", tries = 150)
    void agreesOnMixedSystems(@ForAll long seed) {
        check(RandomSystem.mixed(new Random(seed)));
    }

    /** Elimination cannot finish these, so the search must branch. */
    @Property(seed = "3", tries = 60)
    void agreesOnDenseSystems(@ForAll long seed) {
        check(RandomSystem.dense(new Random(seed)));
    }

    @Property(seed = "5", tries = 50)
    void agreesOnConflictsThatOnlyASearchFinds(@ForAll long seed) {
        RandomSystem made = RandomSystem.twisted(new Random(seed));
        check(made);
        assertFalse(ConstraintSystem.of(made.constraints()).propagate().isContradictory());
    }

    @Property(seed = "4", tries = 40)
    void claimsOnlyWhatItProvedOnAnyBudget(@ForAll long seed) {
        Random random = new Random(seed);
        RandomSystem made = random.nextBoolean() ? RandomSystem.mixed(random) : RandomSystem.twisted(random);
        ConstraintSystem system = ConstraintSystem.of(made.constraints());
        long budget = 0;
        while (system.solve(budget) instanceof Outcomes.BudgetSpent(long spent, List<Constraint> conflict)) {
            assertEquals(budget, spent);
            assertTrue(conflict.isEmpty() || made.solutions(conflict).isEmpty());
            Statistics.collect(conflict.isEmpty());
            budget += 500 + budget / 8;
        }
        assertEquals(system.solve(), system.solve(budget));
        Statistics.coverage(seen -> seen.check(false).count(count -> count > 20));
    }

    private static void check(RandomSystem made) {
        ConstraintSystem system = ConstraintSystem.of(made.constraints());
        Map<Map<Variable, BufferLayout>, Long> solutions = made.solutions(system.constraints());
        Propagation propagation = system.propagate();
        if (solutions.isEmpty()) {
            List<Constraint> conflict = assertInstanceOf(Outcome.Unsatisfiable.class, system.solve())
                    .conflict();
            assertEquals(
                    system.constraints().stream().filter(conflict::contains).toList(), conflict);
            assertEquals(Map.of(), made.solutions(conflict));
            for (Constraint needed : conflict) {
                List<Constraint> rest = new ArrayList<>(conflict);
                rest.remove(needed);
                assertFalse(made.solutions(rest).isEmpty(), needed::toString);
            }
        } else {
            Outcome.Solved solved = system.solve().orElseThrow();
            assertEquals(solutions.values().stream().min(Long::compare).orElseThrow(), solved.bytesMoved());
            assertEquals(solved.bytesMoved(), solutions.get(solved.layouts()));
            assertEquals(system.unknowns(), List.copyOf(solved.layouts().keySet()));
            for (Map<Variable, BufferLayout> solution : solutions.keySet()) {
                solution.forEach((variable, layout) ->
                        assertTrue(propagation.candidates(variable).contains(layout)));
            }
        }
        Statistics.collect(solutions.isEmpty() ? "conflict" : solutions.containsValue(0L) ? "free" : "costly");
        Statistics.coverage(seen -> {
            seen.check("conflict").percentage(share -> share > 5);
            seen.check("costly").percentage(share -> share > 10);
        });
    }
}
