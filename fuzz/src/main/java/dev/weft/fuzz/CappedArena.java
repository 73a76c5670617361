package dev.weft.fuzz;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Caps native memory, which no flag of the JVM does. It is confined, since closing a shared arena stops all threads. */
final class CappedArena implements Arena {
    /** Twice what the longest input could inflate to. */
    private static final long MOST_BYTES = 8 << 20;

    private final Arena arena = Arena.ofConfined();
    private long left = MOST_BYTES;

    @Override
    public MemorySegment allocate(long byteSize, long byteAlignment) {
        left -= byteSize;
        Checks.require(left >= 0, "an input takes at most 8 MiB of native memory");
        return arena.allocate(byteSize, byteAlignment);
    }

    @Override
    public MemorySegment.Scope scope() {
        return arena.scope();
    }

    @Override
    public void close() {
        arena.close();
    }
}
