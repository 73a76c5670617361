package dev.weft.memory.kernel;

import dev.weft.memory.kernel.Species.Lane;

/**
 * Copies {@code vectors} adjacent vectors a step. A long run is a row of the grid, with a column for each byte. A short
 * run is one cell, whose last vector lies on line 1: its place is an argument, so runs of like length share a kernel.
 */
public record RunRecipe(int bits, int vectors, boolean isShort) implements Recipe {
    @Override
    public int columns() {
        return isShort ? 1 : vectors * bits / Byte.SIZE;
    }

    @Override
    public void write(Program step) {
        Species species = Species.of(Lane.BYTE, bits);
        for (int k = 0; k < vectors; k++) {
            int line = isShort && k == vectors - 1 ? 1 : 0;
            long offset = line == 1 ? 0 : (long) k * species.byteSize();
            step.store(step.load(species, line, offset), line, offset);
        }
    }

    @Override
    public String toString() {
        return (isShort ? "vector copy of short runs, " + vectors + " x " : "vector copy of runs, ") + bits + " bits";
    }
}
