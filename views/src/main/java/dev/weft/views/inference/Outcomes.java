package dev.weft.views.inference;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What stands behind each {@link Outcome}. The records are not exported, so that they can gain components. */
final class Outcomes {
    private Outcomes() {}

    record Solution(Map<Variable, BufferLayout> layouts, long bytesMoved) implements Outcome.Solved {
        Solution {
            layouts = Collections.unmodifiableMap(new LinkedHashMap<>(layouts));
        }

        @Override
        public BufferLayout get(Expression expression) {
            Expression start = Derived.rootOf(expression);
            BufferLayout root = start instanceof BufferLayout constant ? constant : layouts.get(start);
            if (root == null) {
                throw Variable.absent("get " + expression, start, layouts.keySet());
            }
            BufferLayout value = Derived.valueOf(expression, root);
            if (value == null) {
                throw new IllegalArgumentException(
                        "get " + expression + ": the new axes cut the strides of " + root + " unevenly");
            }
            return value;
        }

        @Override
        public String toString() {
            return "solved, with " + bytesMoved + " bytes moved"
                    + lines(layouts.entrySet().stream()
                            .map(entry -> entry.getKey() + " = " + entry.getValue())
                            .toList());
        }
    }

    record NoSolution(List<Constraint> conflict) implements Outcome.Unsatisfiable {
        NoSolution {
            conflict = List.copyOf(conflict);
        }

        @Override
        public String toString() {
            return "unsatisfiable: no choice among the variables' candidates meets all of" + lines(conflict);
        }
    }

    record BudgetSpent(long budget, List<Constraint> conflict) implements Outcome.OutOfBudget {
        BudgetSpent {
            conflict = List.copyOf(conflict);
        }

        @Override
        public String toString() {
            return "out of budget after " + budget + " steps"
                    + (conflict.isEmpty()
                            ? "; there may be a solution"
                            : ", with a conflict that may not be minimal" + lines(conflict));
        }
    }

    private static String lines(List<?> items) {
        return items.stream().map(item -> "\n  " + item).collect(Collectors.joining());
    }
}
