package dev.weft.memory.kernel.vector;

import dev.weft.memory.execution.Blueprint;

/**
 * Gets C2 to compile a generated kernel while running as little of its vector code as possible. The JIT counts calls, and one
 * with no rows returns at once. Real steps would make the hundreds of methods behind the Vector API hot as well, and the
 * kernel would wait for each of them to be compiled.
 */
public abstract class GeneratedRehearsal implements Blueprint.Rehearsal {
    /** The instructions of a kernel's loops, for each step. */
    protected static final int LOOP_COST = 4;

    /** For each few real steps. With more, C2 would take their calls for rare ones, and not inline them. */
    private static final int EMPTY_CALLS = 500;

    /** C2 takes a method after 5,000 calls. */
    private static final int ROUNDS = 5500 / EMPTY_CALLS;

    /** An empty call is slower than this until it is compiled. */
    private static final int EMPTY_NANOS = 100;

    /** Runs about ten steps, in rows that take every branch of the loops. */
    protected abstract void runFewSteps();

    protected abstract void runNoRows();

    @Override
    public final int busyRounds() {
        return ROUNDS;
    }

    @Override
    public final boolean prepare(int round) {
        runFewSteps();
        long start = System.nanoTime();
        for (int k = 0; k < EMPTY_CALLS; k++) {
            runNoRows();
        }
        return System.nanoTime() - start < EMPTY_NANOS * EMPTY_CALLS;
    }
}
