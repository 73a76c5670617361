package dev.weft.memory.kernel.copy;

import dev.weft.memory.kernel.vector.Memory;
import dev.weft.memory.kernel.vector.Program;
import java.util.List;

/**
 * The key of a vector kernel, which holds what changes its code and can write one step of it. A step moves a block of
 * cells. The last step along a loop slides back over cells already moved, so edges need neither masks nor scalar code,
 * and a grid must hold at least one step.
 */
public sealed interface Recipe
        permits FusedRecipe, RunRecipe, ShortRunRecipe, FillRecipe, Shuffling, TransposeRecipe, CastRecipe {
    /** The rows of the grid that one step covers. */
    default int rows() {
        return 1;
    }

    /** The columns of the grid that one step covers. */
    int columns();

    /** Whether the grid's columns may be a table. A step then covers one. */
    default boolean listsColumns() {
        return false;
    }

    void write(Program step);

    default Program program(Sides sides) {
        Program step = new Program(List.of(
                new Memory(sides.source(), sides.readsEntries()), new Memory(sides.target(), sides.writesEntries())));
        write(step);
        return step;
    }
}
