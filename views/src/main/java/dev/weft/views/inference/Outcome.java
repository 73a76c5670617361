package dev.weft.views.inference;

import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;

/**
 * What came of {@linkplain ConstraintSystem#solve() solving} a system. Outcomes are immutable values. There will only
 * ever be these three kinds, so a {@code switch} over them needs no default.
 */
public sealed interface Outcome {
    /**
     * Returns this outcome if it is a solution.
     *
     * @throws NoSuchElementException otherwise, with a message that names the conflict or the budget
     */
    default Solved orElseThrow() {
        if (this instanceof Solved solved) {
            return solved;
        }
        throw new NoSuchElementException(toString());
    }

    /** Every constraint holds, and no other choice of candidates moves fewer bytes. */
    sealed interface Solved extends Outcome permits Outcomes.Solution {
        /** Returns the layout of each unknown, in the order of {@link ConstraintSystem#unknowns}. It cannot be changed. */
        Map<Variable, BufferLayout> layouts();

        /** Returns how many bytes the relayouts read and write together. */
        long bytesMoved();

        /**
         * Returns the layout that an expression has in this solution.
         *
         * @throws IllegalArgumentException if its variable is not in the system, or it is a {@linkplain
         *     Expression#reshape(long...) reshape} with no value. Neither happens to an expression of the system.
         */
        BufferLayout get(Expression expression);
    }

    /** No choice among the variables' candidates satisfies the system. */
    sealed interface Unsatisfiable extends Outcome permits Outcomes.NoSolution {
        /** Returns constraints of the system, in its order, that cannot all hold, but can with any one left out. */
        List<Constraint> conflict();
    }

    /** The budget ran out first. */
    sealed interface OutOfBudget extends Outcome permits Outcomes.BudgetSpent {
        /** Returns the steps that were allowed. */
        long budget();

        /**
         * Returns no constraints if nothing was proved. Otherwise these cannot all hold, but the budget ran out before
         * each was proved to be needed.
         */
        List<Constraint> conflict();
    }
}
