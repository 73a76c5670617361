package dev.weft.memory.execution;

import dev.weft.memory.machine.Vectors;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The one thread that builds and rehearses vector kernels. It is a daemon, starts on demand, and ends when idle. */
public final class WarmUp {
    /** Further kernels are turned away, and ask again when they have done as much work again. */
    private static final int MOST_WAITING = 64;

    /** While the compiler works on one kernel, the next ones can be rehearsed. */
    private static final int MOST_AT_ONCE = 3;

    /** The pause between turns while the compiler works. */
    private static final long PAUSE_NANOS = 8_000_000;

    private static final Object LOCK = new Object();

    // Guarded by the lock.
    private static final Deque<Specialisation<?>> WAITING = new ArrayDeque<>();
    private static boolean running;

    private WarmUp() {}

    static void request(Specialisation<?> kernel) {
        synchronized (LOCK) {
            if (kernel.isProved() || WAITING.size() >= MOST_WAITING || (!running && !start())) {
                return;
            }
            if (kernel.markRequested()) {
                WAITING.add(kernel);
            }
        }
    }

    private static boolean start() {
        // It inherits nothing, so that it keeps no class loader of its first caller alive.
        Thread thread = new Thread(null, WarmUp::train, "weft-warm-up", 0, false);
        thread.setContextClassLoader(null);
        thread.setDaemon(true);
        try {
            thread.start();
            running = true;
        } catch (OutOfMemoryError _) {
            // The system has no thread to spare, and scalar kernels are right too.
        }
        return running;
    }

    /**
     * Warms some kernels up now, however little they have been used, and waits until each has taken over or been given up.
     *
     * @return whether all have taken over
     */
    public static boolean await(List<Specialisation<?>> kernels, Duration limit) throws InterruptedException {
        long start = System.nanoTime();
        long nanos = TimeUnit.NANOSECONDS.convert(limit);
        Deque<Specialisation<?>> unasked = new ArrayDeque<>(kernels);
        synchronized (LOCK) {
            while (!Vectors.isBroken()) {
                while (!unasked.isEmpty() && WAITING.size() < MOST_WAITING) {
                    request(unasked.remove());
                }
                long left = nanos - (System.nanoTime() - start);
                if (left <= 0
                        || (unasked.isEmpty()
                                && kernels.stream().allMatch(kernel -> kernel.isProved() || !kernel.isRequested()))) {
                    break;
                }
                TimeUnit.NANOSECONDS.timedWait(LOCK, left);
            }
        }
        return kernels.stream().allMatch(Specialisation::isProved);
    }

    /** Whether no kernel is being built or rehearsed, or waits for that. */
    public static boolean isIdle() {
        synchronized (LOCK) {
            return !running;
        }
    }

    private static void train() {
        List<Training> active = new ArrayList<>();
        while (refill(active)) {
            long start = System.nanoTime();
            boolean waiting = true;
            for (Iterator<Training> each = active.iterator(); each.hasNext(); ) {
                Training training = each.next();
                if (!takeTurn(training)) {
                    training.close();
                    each.remove();
                }
                waiting &= training.isWaiting();
            }
            // A process with one CPU keeps at least half of it.
            long share = Runtime.getRuntime().availableProcessors() == 1 ? System.nanoTime() - start : 0;
            LockSupport.parkNanos(waiting ? Math.max(share, PAUSE_NANOS) : share);
            // Nobody else owns this thread, and an interrupt would end every pause at once.
            boolean _ = Thread.interrupted();
        }
    }

    /** Returns false, and lets the next request start a new thread, if there is nothing to do. */
    private static boolean refill(List<Training> active) {
        synchronized (LOCK) {
            while (active.size() < MOST_AT_ONCE && !WAITING.isEmpty()) {
                active.add(new Training(WAITING.remove()));
            }
            running = !active.isEmpty();
            LOCK.notifyAll();
            return running;
        }
    }

    private static boolean takeTurn(Training training) {
        try {
            return training.takeTurn();
        } catch (LinkageError e) {
            Vectors.reportBroken(e);
        } catch (RuntimeException | VirtualMachineError e) {
            System.getLogger("dev.weft").log(Level.WARNING, "Weft could not warm up a vector kernel", e);
        }
        return false;
    }
}
