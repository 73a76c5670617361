package dev.weft.memory.kernel.copy;

import dev.weft.memory.kernel.vector.Program;
import java.util.List;

/**
 * A few whole vectors of the target, wherever they lie, each picked out of the source. One such block is a step, and
 * the grid's columns may be a table. It serves layouts without a long loop: swizzles, Morton order, tiny tiles.
 *
 * @param shuffle makes the vectors, as if they were adjacent
 * @param targets the offset of each in the target, as it would be without a cast
 */
public record BlockRecipe(ShuffleRecipe shuffle, List<Integer> targets) implements Shuffling {
    @Override
    public int bits() {
        return shuffle.bits();
    }

    @Override
    public int columns() {
        return 1;
    }

    @Override
    public boolean listsColumns() {
        return true;
    }

    @Override
    public void write(Program step, Sink sink) {
        shuffle.write(
                step,
                (vector, line, offset) -> sink.accept(vector, line, targets.get((int) offset * Byte.SIZE / bits())));
    }

    @Override
    public String toString() {
        return "vector permutation of " + shuffle.width() + "-byte elements in blocks of " + targets.size()
                + " vectors, " + bits() + " bits";
    }
}
