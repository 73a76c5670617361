package dev.weft.bench.timing;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.List;

/** The yardstick: the C library's memcpy on one thread. Unlike {@code MemorySegment.copy}, it streams large blocks. */
public final class Memcpy {
    private static final MethodHandle MEMCPY = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().findOrThrow("memcpy"),
                    FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG));

    private Memcpy() {}

    public static Turns.Rival rival(Arena arena, long bytes) {
        MemorySegment source = touched(arena, bytes);
        MemorySegment target = touched(arena, bytes);
        return Turns.of(() -> {
            try {
                MEMCPY.invokeExact(target, source, bytes);
            } catch (Throwable e) {
                throw new IllegalStateException("memcpy failed", e);
            }
        });
    }

    public static double seconds(long bytes) {
        try (Arena arena = Arena.ofConfined()) {
            return Turns.race(List.of(rival(arena, bytes)))[0];
        }
    }

    /** Pages that were never written all map to one page of zeros, which would read from the cache. */
    private static MemorySegment touched(Arena arena, long bytes) {
        return Tensor.allocate(arena, DType.UINT8, bytes).segment().fill((byte) 1);
    }
}
