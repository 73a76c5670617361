package dev.weft.memory.operation;

import dev.weft.memory.DType;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Caches;
import dev.weft.memory.machine.Settings;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** New memory for tensors and temporaries. */
public final class Allocation {
    /** Two huge pages. Below it, rounding up would waste too much. */
    private static final long HUGE_BYTES = 4 << 20;

    private Allocation() {}

    /** The bytes of a dense tensor. If a long cannot say them, the refusal names the operation. */
    public static long byteSize(String operation, DType dtype, Shape shape) {
        long bytes = shape.size() * dtype.byteSize();
        if (bytes < 0 || Math.multiplyHigh(shape.size(), dtype.byteSize()) != 0) {
            throw new IllegalArgumentException(
                    operation + " " + dtype + shape + ": the size is past the limit of 2^63 - 1 bytes");
        }
        return bytes;
    }

    /** Zeros that start on a cache line, and lie on huge pages if they are many and the stubs can get them. */
    public static MemorySegment zeros(Arena arena, DType dtype, Shape shape) {
        long byteSize = byteSize("allocate", dtype, shape);
        MemorySegment huge = byteSize < HUGE_BYTES ? null : StubsLoader.hugePages(Settings.current(), arena, byteSize);
        if (huge != null) {
            return huge;
        }
        MemorySegment segment = arena.allocate(byteSize, Caches.CACHE_LINE);
        // Only the JDK's own arenas promise zeros. A user's may hand out memory that it has used before.
        return arena.getClass().getModule() == Arena.class.getModule() ? segment : segment.fill((byte) 0);
    }
}
