package dev.weft.stubs.internal;

import java.lang.ref.WeakReference;

/**
 * Counts the bytes that imports hold in automatic arenas. The collector sees only their few small objects, and would
 * never run for their sake. So this asks for a collection as they grow, as the JDK does for direct buffers.
 */
final class AutomaticImports {
    /** Less than this is not worth a collection. */
    private static final long LEAST_GROWTH = 64 << 20;

    /** A producer keeps objects of its own for even the smallest tensor. */
    private static final long LEAST_BYTES = 4096;

    private static long held;
    /** The least that was held since the last collection, which is about what was then in use. */
    private static long inUse;

    private AutomaticImports() {}

    /**
     * Makes room for an import, and returns the bytes to {@link #release} with it.
     *
     * @throws IllegalStateException if the JVM ignores the request, and imports hold more than its heap may
     */
    static long reserve(long byteSize) {
        Runtime runtime = Runtime.getRuntime();
        // A collection takes time in proportion to the heap in use, so the imports may grow by as much.
        if (hasGrownBy(Math.max(LEAST_GROWTH, runtime.totalMemory() - runtime.freeMemory()))) {
            WeakReference<Object> garbage = new WeakReference<>(new Object());
            System.gc();
            settle(garbage.refersTo(null), runtime.maxMemory());
        }
        long bytes = Math.max(byteSize, LEAST_BYTES);
        add(bytes);
        return bytes;
    }

    static void release(long bytes) {
        add(-bytes);
    }

    private static synchronized boolean hasGrownBy(long bytes) {
        return held - inUse >= Math.max(bytes, inUse);
    }

    /** The deleters run later, on another thread. Waiting for them could deadlock, as one may need Python's lock. */
    private static synchronized void settle(boolean collected, long limit) {
        if (collected) {
            inUse = held;
        } else if (held > limit) {
            throw new IllegalStateException("import by DLPack: imports in automatic arenas hold " + held
                    + " bytes, and the JVM ignores System.gc(), which would free the unused ones;"
                    + " import into an arena that you close");
        }
    }

    private static synchronized void add(long bytes) {
        held += bytes;
        inUse = Math.min(inUse, held);
    }
}
