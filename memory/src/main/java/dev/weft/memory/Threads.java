package dev.weft.memory;

import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;

/**
 * The threads that an operation may use. The caller always works too, and the rest join in only where that pays.
 *
 * <p>Results have the same bits for any number of threads. When a call returns or throws, no other thread is still
 * writing. A busy executor delays nothing: the caller does the work that no one else takes. Memory from a confined arena
 * is only ever touched by the calling thread.
 */
public final class Threads {
    private static final Threads ONE = new Threads(Runnable::run, 1);

    private final Executor executor;
    private final int count;

    private Threads(Executor executor, int count) {
        if (count < 1) {
            throw new IllegalArgumentException("the number of threads must be at least 1, not " + count);
        }
        this.executor = Objects.requireNonNull(executor);
        this.count = count;
    }

    /** Returns the calling thread alone. */
    public static Threads one() {
        return ONE;
    }

    /** Returns at most {@code count} threads: the caller, and the rest from the common fork-join pool. */
    public static Threads upTo(int count) {
        return new Threads(ForkJoinPool.commonPool(), count);
    }

    /** Returns at most {@code count} threads: the caller, and the rest from an executor. */
    public static Threads upTo(int count, Executor executor) {
        return new Threads(executor, count);
    }

    /** Returns the most threads that work at once, the caller included. */
    public int count() {
        return count;
    }

    /** Returns where the threads other than the caller come from. */
    public Executor executor() {
        return executor;
    }

    @Override
    public String toString() {
        return count == 1 ? "1 thread" : "up to " + count + " threads";
    }
}
