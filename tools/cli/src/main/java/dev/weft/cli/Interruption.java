package dev.weft.cli;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Turns Ctrl-C and SIGTERM into an interrupt of the running command, and lets that clean up before the JVM ends. */
final class Interruption implements AutoCloseable {
    /** A command may be stuck, as on a full pipe. Docker sends SIGKILL after ten seconds. */
    private static final long MOST_SECONDS = 8;

    private final Thread command = Thread.currentThread();
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean signalled;

    /** Has a signal interrupt the thread that made this, until it closes this. */
    void install() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::interruptAndWait, "weft-signal"));
    }

    boolean hasHappened() {
        return signalled;
    }

    private void interruptAndWait() {
        if (ended.getCount() == 0) {
            return;
        }
        signalled = true;
        command.interrupt();
        try {
            // Whether it ended or not, the JVM goes on to delete the temporary files.
            boolean _ = ended.await(MOST_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        ended.countDown();
    }
}
