package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.execution.Workers;
import java.lang.foreign.Arena;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class ThreadsTest {
    private final AtomicInteger started = new AtomicInteger();
    private final Executor counting = task -> {
        started.incrementAndGet();
        Thread.ofPlatform().start(task);
    };

    @Test
    void splitsOnlyWhereItPaysAndMay() {
        try (Arena shared = Arena.ofShared();
                Arena confined = Arena.ofConfined()) {
            Threads threads = Threads.upTo(3, counting);
            assertTrue(transpose(shared, 20, threads).contains("it is small"));
            assertTrue(transpose(confined, 600, threads).contains("an arena is confined"));
            assertEquals(0, started.get());
            assertTrue(transpose(shared, 600, threads).contains("on 3 threads"));
            assertEquals(2, started.get());
        }
    }

    @Test
    void callerDoesTheWorkOfAnExecutorThatIsBusyOrShutDown() {
        try (Arena arena = Arena.ofShared()) {
            assertTrue(transpose(arena, 600, Threads.upTo(2, _ -> {})).contains("on 2 threads"));
            assertTrue(transpose(arena, 600, Threads.upTo(2, _ -> {
                        throw new RejectedExecutionException();
                    }))
                    .contains("on 2 threads"));
        }
    }

    @Test
    void failureAndInterruptWaitForTheWorkUnderWay() {
        Thread caller = Thread.currentThread();
        CountDownLatch helping = new CountDownLatch(1);
        AtomicInteger finished = new AtomicInteger();
        assertThrows(
                ArithmeticException.class,
                () -> Workers.all(Threads.upTo(2, counting)).run(100, _ -> {
                    if (Thread.currentThread().equals(caller)) {
                        while (helping.getCount() > 0) {
                            Thread.onSpinWait();
                        }
                        caller.interrupt();
                        throw new ArithmeticException();
                    }
                    helping.countDown();
                    LockSupport.parkNanos(100_000_000);
                    finished.incrementAndGet();
                }));
        assertTrue(Thread.interrupted());
        assertEquals(1, finished.get());
    }

    @Test
    void aBusyExecutorHoldsNoOperandsAndFewHelpers() {
        List<Runnable> queue = new ArrayList<>();
        Threads threads = Threads.upTo(2, queue::add);
        WeakReference<float[]> operand = copiedArray(threads);
        assertEquals(1, queue.size());
        for (int attempt = 0; attempt < 10 && !operand.refersTo(null); attempt++) {
            System.gc();
        }
        assertTrue(operand.refersTo(null));

        for (int call = 0; call < 5000; call++) {
            Workers.all(threads).run(2, _ -> {});
        }
        int queued = queue.size();
        assertTrue(queued <= 1024, queued + " helpers");
        queue.forEach(Runnable::run);
        Workers.all(threads).run(2, _ -> {});
        assertEquals(queued + 1, queue.size());
    }

    private static WeakReference<float[]> copiedArray(Threads threads) {
        float[] array = new float[1 << 18];
        Tensor.wrap(array).flip(0).copyTo(Tensor.wrap(new float[array.length]), threads);
        return new WeakReference<>(array);
    }

    @Test
    void refusesFewerThanOne() {
        assertThrows(IllegalArgumentException.class, () -> Threads.upTo(0));
    }

    private static String transpose(Arena arena, long side, Threads threads) {
        Samples samples = new Samples(side, arena);
        return PlainCopy.check(
                samples.dense(DType.FLOAT64, side, side).transpose(),
                samples.dense(DType.FLOAT64, side, side),
                threads);
    }
}
