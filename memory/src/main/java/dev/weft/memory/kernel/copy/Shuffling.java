package dev.weft.memory.kernel.copy;

import dev.weft.memory.kernel.vector.Call.Value;
import dev.weft.memory.kernel.vector.Program;

/** A recipe that only moves lanes, and can hand its vectors to a cast in place of storing them. */
public sealed interface Shuffling extends Recipe permits ShuffleRecipe, BlockRecipe {
    /** Takes each vector of a step, with its target line and its offset there. */
    interface Sink {
        void accept(Value vector, int line, long offset);
    }

    int bits();

    void write(Program step, Sink sink);

    @Override
    default void write(Program step) {
        write(step, step::store);
    }
}
