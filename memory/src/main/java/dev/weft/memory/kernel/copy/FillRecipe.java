package dev.weft.memory.kernel.copy;

import dev.weft.memory.kernel.vector.Call.Value;
import dev.weft.memory.kernel.vector.Program;
import dev.weft.memory.kernel.vector.Species;
import dev.weft.memory.kernel.vector.Species.Lane;

/** Repeats one source element along each row, {@code vectors} vectors a step. */
public record FillRecipe(int bits, int width, int vectors) implements Recipe {
    @Override
    public int columns() {
        return vectors * bits / Byte.SIZE / width;
    }

    @Override
    public void write(Program step) {
        Species species = Species.of(Lane.integer(width), bits);
        Value repeated = step.loadEverywhere(0, species, 0);
        for (int k = 0; k < vectors; k++) {
            step.store(repeated, 0, (long) k * species.byteSize());
        }
    }

    @Override
    public String toString() {
        return "vector fill of " + width + "-byte elements, " + bits + " bits";
    }
}
