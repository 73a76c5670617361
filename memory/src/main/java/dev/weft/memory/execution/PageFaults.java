package dev.weft.memory.execution;

/**
 * A page of a mapped file is gone once another program truncates the file, or the disk fails. The JVM dies of that in C
 * or in a vector access. In {@code MemorySegment.copy} and in a scalar access it goes on, and throws an {@link
 * InternalError} a little later. So only those two may touch a mapped file, and scalar loads go through {@link Bits}.
 */
public final class PageFaults {
    private PageFaults() {}

    /** Throws now if this thread has met such a fault. The JVM does so on the way back from any native method. */
    public static void report() {
        boolean _ = Thread.holdsLock(PageFaults.class);
    }
}
