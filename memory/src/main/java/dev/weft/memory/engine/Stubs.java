package dev.weft.memory.engine;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The service through which the optional native module plugs in. */
public interface Stubs {
    /** Why nothing else here may be called, or null if all is well. */
    @Nullable
    String obstacle();

    /** Zeroed memory on huge pages that lives as long as the arena, or null if there is none to be had. */
    @Nullable
    MemorySegment allocate(Arena arena, long byteSize);
}
