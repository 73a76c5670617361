package dev.weft.memory.execution;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What an executor is given: an offer to help with a job, which is withdrawn once no part of it is left. */
final class Helper implements Runnable {
    /** An executor that has not started so many is busy, and its queue must not grow with every call. */
    static final int MOST_QUEUED = 1024;

    /** Longer than the caller's own share of a last part, and the making of its next view. */
    private static final long LINGER_NANOS = 100_000;

    /** The helpers that each executor has yet to start. They are held weakly, since an executor may discard them. */
    private static final Map<Executor, Set<Helper>> QUEUED = Collections.synchronizedMap(new WeakHashMap<>());

    private final Set<Helper> queued;
    private final AtomicReference<@Nullable SharedJob> offer;

    private Helper(Set<Helper> queued, AtomicReference<@Nullable SharedJob> offer) {
        this.queued = queued;
        this.offer = offer;
    }

    static void send(Executor executor, int count, AtomicReference<@Nullable SharedJob> offer) {
        Set<Helper> queued = QUEUED.computeIfAbsent(
                executor, _ -> Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>())));
        for (int sent = 0; sent < count && queued.size() < MOST_QUEUED; sent++) {
            Helper helper = new Helper(queued, offer);
            queued.add(helper);
            try {
                executor.execute(helper);
            } catch (RejectedExecutionException e) {
                queued.remove(helper);
                throw e;
            }
        }
    }

    @Override
    public void run() {
        queued.remove(this);
        SharedJob job = offer.get();
        if (job != null) {
            job.work();
        }
        if (job != null && !job.isCaller() && Thread.currentThread() instanceof ForkJoinWorkerThread worker) {
            linger(worker.getPool());
        }
    }

    /**
     * A pool's thread sleeps as soon as it finds no task. Waking it takes as long as a short copy does, and Linux tends to
     * wake it on the caller's core, where the two then take turns. So it stays awake for a moment, until any task comes.
     */
    private static void linger(ForkJoinPool pool) {
        for (long start = System.nanoTime();
                System.nanoTime() - start < LINGER_NANOS && !pool.hasQueuedSubmissions(); ) {
            Thread.onSpinWait();
        }
    }
}
