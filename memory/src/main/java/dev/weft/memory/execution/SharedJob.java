package dev.weft.memory.execution;

import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The numbered parts of one job, which go to the caller and to whichever helpers turn up in time. */
final class SharedJob {
    /** A part is over sooner than a parked thread wakes. */
    private static final long SPIN_NANOS = 200_000;

    private final Thread caller = Thread.currentThread();
    private final int parts;
    private final IntConsumer task;
    private final AtomicInteger claimed = new AtomicInteger();
    private final AtomicInteger finished = new AtomicInteger();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    SharedJob(int parts, IntConsumer task) {
        this.parts = parts;
        this.task = task;
    }

    void run(Executor executor, int helpers) {
        AtomicReference<@Nullable SharedJob> offer = new AtomicReference<>(this);
        try {
            Helper.send(executor, helpers, offer);
        } catch (RejectedExecutionException _) {
            // The caller takes that share.
        } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
        }
        work();
        // A helper that is still queued must not keep the operands alive.
        offer.set(null);
        await();
        switch (failure.get()) {
            case null -> {}
            case RuntimeException e -> throw e;
            case Error e -> throw e;
            case Throwable e -> throw new IllegalStateException(e);
        }
    }

    void work() {
        for (int part; (part = claimed.getAndIncrement()) < parts; ) {
            try {
                if (failure.get() == null) {
                    task.accept(part);
                    PageFaults.report();
                }
            } catch (Throwable e) {
                failure.compareAndSet(null, e);
            }
            if (finished.incrementAndGet() == parts && !isCaller()) {
                LockSupport.unpark(caller);
            }
        }
    }

    boolean isCaller() {
        return Thread.currentThread().equals(caller);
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
