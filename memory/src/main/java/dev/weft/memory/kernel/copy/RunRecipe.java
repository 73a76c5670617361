package dev.weft.memory.kernel.copy;

import dev.weft.memory.kernel.vector.Program;
import dev.weft.memory.kernel.vector.Species;
import dev.weft.memory.kernel.vector.Species.Lane;

/** Copies runs of middling length, {@code vectors} vectors a step. A run is a row, with a column for each byte. */
public record RunRecipe(int bits, int vectors) implements Recipe {
    @Override
    public int columns() {
        return vectors * bits / Byte.SIZE;
    }

    @Override
    public void write(Program step) {
        Species species = Species.of(Lane.BYTE, bits);
        for (int offset = 0; offset < columns(); offset += species.byteSize()) {
            step.store(step.load(species, 0, offset), 0, offset);
        }
    }

    @Override
    public String toString() {
        return "vector copy of runs, " + bits + " bits";
    }
}
