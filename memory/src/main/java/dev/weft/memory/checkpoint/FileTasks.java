package dev.weft.memory.checkpoint;

import dev.weft.memory.Threads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes a job's files on the caller's thread and on helpers. A file takes minutes, so a failure of one, or an
 * interrupt of the caller, stops the others at their next band.
 */
final class FileTasks {
    @FunctionalInterface
    interface ByteCounter {
        /** Throws if the job has stopped. */
        void add(long written) throws IOException;
    }

    @FunctionalInterface
    interface RankWriter {
        void write(int rank, ByteCounter counter) throws IOException;
    }

    private final Queue<Integer> waiting;
    private final CountDownLatch unfinished;
    private final RankWriter writer;
    private final long total;
    private final DoubleConsumer onProgress;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private long written;

    /** The progress stays below 1, which is kept for the end of the commit. */
    FileTasks(List<Integer> ranks, RankWriter writer, long totalBytes, DoubleConsumer onProgress) {
        this.waiting = new ConcurrentLinkedQueue<>(ranks);
        this.unfinished = new CountDownLatch(ranks.size());
        this.writer = writer;
        this.total = totalBytes;
        this.onProgress = onProgress;
    }

    /** Returns, or throws the first failure, once no thread writes any more. */
    void run(Threads threads) throws IOException {
        try {
            for (int helpers = Math.min(threads.count(), waiting.size()) - 1; helpers > 0; helpers--) {
                threads.executor().execute(this::work);
            }
        } catch (RejectedExecutionException _) {
            // The caller takes that share.
        } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
        }
        work();
        await();
        switch (failure.get()) {
            case null -> {}
            case IOException e -> throw e;
            case RuntimeException e -> throw e;
            case Error e -> throw e;
            case Throwable e -> throw new IllegalStateException(e);
        }
    }

    private void work() {
        for (Integer rank; (rank = waiting.poll()) != null; unfinished.countDown()) {
            try {
                if (failure.get() == null) {
                    writer.write(rank, this::add);
                }
            } catch (Throwable e) {
                failure.compareAndSet(null, e);
            }
        }
    }

    private synchronized void add(long bytes) throws IOException {
        if (failure.get() != null) {
            throw new IOException("the job has stopped");
        }
        written += bytes;
        onProgress.accept(written / (total + 1.0));
    }

    private void await() {
        boolean interrupted = false;
        while (unfinished.getCount() > 0) {
            try {
                unfinished.await();
            } catch (InterruptedException _) {
                interrupted = true;
                failure.compareAndSet(null, new InterruptedIOException("the thread was interrupted"));
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
