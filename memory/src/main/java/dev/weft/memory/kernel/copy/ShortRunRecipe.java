package dev.weft.memory.kernel.copy;

import dev.weft.memory.kernel.vector.Program;
import dev.weft.memory.kernel.vector.Species;
import dev.weft.memory.kernel.vector.Species.Lane;

/**
 * Copies a cell of {@code vectors} vectors a step. The last vector lies on line 1, whose place is an argument, so that
 * runs of like length share a kernel.
 */
public record ShortRunRecipe(int bits, int vectors) implements Recipe {
    @Override
    public int columns() {
        return 1;
    }

    @Override
    public void write(Program step) {
        Species species = Species.of(Lane.BYTE, bits);
        for (long k = 0; k < vectors - 1; k++) {
            step.store(step.load(species, 0, k * species.byteSize()), 0, k * species.byteSize());
        }
        step.store(step.load(species, 1, 0), 1, 0);
    }

    @Override
    public String toString() {
        return "vector copy of short runs, " + vectors + " x " + bits + " bits";
    }
}
