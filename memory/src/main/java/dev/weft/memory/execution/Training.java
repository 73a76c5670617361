package dev.weft.memory.execution;

import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** One kernel's time on the {@link WarmUp}'s thread, from its building until it is quick or is given up. */
final class Training implements AutoCloseable {
    /** The interpreter hands a method to the first compiler after 200 calls. */
    private static final int BRIEF_PLAYS = 300;

    /** With so many, the optimising compiler has been asked, and more would only take its CPU away. */
    private static final int BUSY_PLAYS = 2000;

    /** For each machine instruction: between the time of compiled code and that of boxed vectors. */
    private static final long QUICK_NANOS = 3;

    /** Several kernels take turns of this length. */
    private static final long TURN_NANOS = 2_000_000;

    /** A kernel that is slow after this many turns will probably stay so. Turns are counted, since a core may be busy. */
    private static final int MOST_TURNS = 4000;

    private final Specialisation<?> kernel;
    private final Arena arena = Arena.ofConfined();
    private Blueprint.@Nullable Rehearsal rehearsal;
    private int plays;
    private int turns;
    private boolean quick;

    Training(Specialisation<?> kernel) {
        this.kernel = kernel;
    }

    /** Whether all that is left is to wait for the compiler. It drops a method that is not called meanwhile. */
    boolean isWaiting() {
        return plays >= BUSY_PLAYS;
    }

    /** Plays for a while, and returns whether more turns should follow. */
    boolean takeTurn() {
        if (rehearsal == null) {
            rehearsal = kernel.rehearse(arena);
        }
        long first = System.nanoTime();
        long end = first;
        do {
            boolean brief = plays++ < BRIEF_PLAYS;
            long start = end;
            int instructions = rehearsal.play(brief);
            end = System.nanoTime();
            quick = !brief && end - start < QUICK_NANOS * instructions;
        } while (!quick && end - first < (isWaiting() ? TURN_NANOS / 8 : TURN_NANOS));
        return !quick && ++turns < MOST_TURNS;
    }

    @Override
    public void close() {
        arena.close();
        kernel.finish(quick);
    }
}
