package dev.weft.memory.execution;

import java.lang.foreign.Arena;

/** The key of a vector kernel, which can build it and rehearse it. Equal blueprints share one kernel. */
public interface Blueprint<K> {
    /** Calls of a kernel on memory of their own, in rounds that are counted from 0. */
    interface Rehearsal {
        /** The interpreter hands a method to the first compiler after 200 calls. */
        int BRIEF_ROUNDS = 300;

        /**
         * Runs the kernel, and returns about how many machine instructions that takes once it is compiled. The JIT leaves
         * out the branches that it has not seen, so a full play takes each one that real work will.
         *
         * @param brief whether to do as little as possible, since the interpreter only counts calls
         */
        int play(boolean brief);

        /** Brings the kernel nearer to the JIT as cheaply as it can, and returns whether a full play should follow. */
        default boolean prepare(int round) {
            if (round < BRIEF_ROUNDS) {
                play(true);
            }
            return round >= BRIEF_ROUNDS;
        }

        /** After so many, the optimising compiler has been asked, and more would only take its CPU away. */
        default int busyRounds() {
            return 2000;
        }
    }

    K build();

    /** Memory that is not an array comes from the arena, which outlives the rehearsal. */
    Rehearsal rehearse(K kernel, Arena arena);
}
