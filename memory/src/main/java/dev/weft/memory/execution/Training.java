package dev.weft.memory.execution;

import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** One kernel's time on the {@link WarmUp}'s thread, from its building until it is quick or is given up. */
final class Training implements AutoCloseable {
    /** For each machine instruction: between the time of compiled code and that of boxed vectors. */
    private static final long QUICK_NANOS = 3;

    /** Several kernels take turns of this length. */
    private static final long TURN_NANOS = 2_000_000;

    /** A kernel that is slow after this many turns will probably stay so. Turns are counted, since a core may be busy. */
    private static final int MOST_TURNS = 1500;

    private final Specialisation<?> kernel;
    private Blueprint.@Nullable Rehearsal rehearsal;
    private int rounds;
    private int turns;
    private boolean quick;

    Training(Specialisation<?> kernel) {
        this.kernel = kernel;
    }

    /** Whether all that is left is to wait for the compiler. It drops a method that is not called meanwhile. */
    boolean isWaiting() {
        return rehearsal != null && rounds >= rehearsal.busyRounds();
    }

    /** Plays for a while, and returns whether more turns should follow. */
    boolean takeTurn() {
        if (rehearsal == null) {
            // With confined memory, C2 may assume that all has an owner, and drop the kernel when other memory comes.
            rehearsal = kernel.rehearse(Arena.ofAuto());
        }
        long first = System.nanoTime();
        long end;
        do {
            if (rehearsal.prepare(rounds++)) {
                long start = System.nanoTime();
                int instructions = rehearsal.play(false);
                quick = System.nanoTime() - start < QUICK_NANOS * instructions;
            }
            end = System.nanoTime();
        } while (!quick && end - first < (isWaiting() ? TURN_NANOS / 8 : TURN_NANOS));
        return !quick && ++turns < MOST_TURNS;
    }

    @Override
    public void close() {
        kernel.finish(quick);
    }
}
