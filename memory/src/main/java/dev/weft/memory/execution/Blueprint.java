package dev.weft.memory.execution;

import java.lang.foreign.Arena;

/** The key of a vector kernel, which can build it and rehearse it. Equal blueprints share one kernel. */
public interface Blueprint<K> {
    /** Calls of a kernel on memory of their own. */
    interface Rehearsal {
        /**
         * Runs the kernel, and returns about how many machine instructions that takes once it is compiled. The JIT leaves
         * out the branches that it has not seen, so a full play takes each one that real work will.
         *
         * @param brief whether to do as little as possible, since the interpreter only counts calls
         */
        int play(boolean brief);
    }

    K build();

    /** Memory that is not an array comes from the arena, which outlives the rehearsal. */
    Rehearsal rehearse(K kernel, Arena arena);
}
