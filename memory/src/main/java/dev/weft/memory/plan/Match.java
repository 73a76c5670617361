package dev.weft.memory.plan;

import dev.weft.memory.kernel.copy.Grid;
import dev.weft.memory.kernel.copy.Recipe;
import dev.weft.views.index.Loop;
import java.util.List;

/** A vector kernel that suits a move: its grid, the bytes to the grid's first cell, and the loops left around it. */
record Match(Recipe recipe, List<Loop> outer, Grid grid, long skipFrom, long skipTo) {
    /** With the innermost of the other loops as the rows, if it is even. */
    static Match along(Recipe recipe, List<Loop> others, Loop columns, long sourceLine, long targetLine) {
        boolean hasRows = !others.isEmpty() && others.getLast().isEven();
        Grid grid = new Grid(hasRows ? others.getLast() : Loop.ONCE, columns, sourceLine, targetLine);
        return new Match(recipe, hasRows ? others.subList(0, others.size() - 1) : others, grid, 0, 0);
    }
}
