package dev.weft.memory.engine;

import dev.weft.memory.Threads;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Shares the numbered parts of one job between the caller and whichever other threads turn up in time. */
public final class Workers {
    /** Never started: it only stands for a thread that owns no arena. */
    private static final Thread STRANGER =
            Thread.ofPlatform().inheritInheritableThreadLocals(false).unstarted(() -> {});

    /** A part is over sooner than a parked thread wakes. */
    private static final long SPIN_NANOS = 200_000;

    private final Thread caller = Thread.currentThread();
    private final int parts;
    private final IntConsumer task;
    private final AtomicInteger claimed = new AtomicInteger();
    private final AtomicInteger finished = new AtomicInteger();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    private Workers(int parts, IntConsumer task) {
        this.parts = parts;
        this.task = task;
    }

    /** Whether only one thread may touch the segment. */
    public static boolean isConfined(MemorySegment segment) {
        return !segment.isAccessibleBy(STRANGER);
    }

    /**
     * Runs each part once, on at most {@code count} of the threads. After a failure the parts not yet begun are skipped,
     * and it is thrown once those under way have ended. An interrupt is kept for the caller, and cuts nothing short.
     */
    public static void run(Threads threads, int count, int parts, IntConsumer task) {
        Workers job = new Workers(parts, task);
        try {
            for (int helper = 1; helper < Math.min(count, parts); helper++) {
                threads.executor().execute(job::work);
            }
        } catch (RejectedExecutionException _) {
            // The caller takes that share.
        } catch (RuntimeException | Error e) {
            job.failure.compareAndSet(null, e);
        }
        job.work();
        job.await();
        switch (job.failure.get()) {
            case null -> {}
            case RuntimeException e -> throw e;
            case Error e -> throw e;
            case Throwable e -> throw new IllegalStateException(e);
        }
    }

    private void work() {
        for (int part; (part = claimed.getAndIncrement()) < parts; ) {
            try {
                if (failure.get() == null) {
                    task.accept(part);
                }
            } catch (Throwable e) {
                failure.compareAndSet(null, e);
            }
            if (finished.incrementAndGet() == parts && !Thread.currentThread().equals(caller)) {
                LockSupport.unpark(caller);
            }
        }
    }

    private void await() {
        boolean interrupted = false;
        for (long start = System.nanoTime(); finished.get() < parts; ) {
            if (System.nanoTime() - start < SPIN_NANOS) {
                Thread.onSpinWait();
            } else {
                LockSupport.park(this);
                interrupted |= Thread.interrupted();
            }
        }
        if (interrupted) {
            caller.interrupt();
        }
    }
}
