package dev.weft.memory.engine;

import dev.weft.memory.kernel.Grid;
import dev.weft.memory.kernel.Kernel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The service through which the optional native module plugs in. A method returns null where it has nothing to offer.
 * A native kernel on an array holds off safepoints, so give it a tile at a time, and never a mapped file as well.
 */
public interface Stubs {
    /** Why nothing else here may be called, or null if all is well. */
    @Nullable
    String obstacle();

    /** Zeroed memory on huge pages that lives as long as the arena. */
    @Nullable
    MemorySegment allocate(Arena arena, long byteSize);

    /**
     * The kernel for a grid of elements whose columns are adjacent in the source, and whose rows in the target.
     *
     * @param cached whether the source is likely to be in a cache
     */
    @Nullable
    Kernel transposer(int width, Grid grid, boolean cached);

    /** The kernel that copies cells of so many bytes past the caches, on grids with even loops. */
    @Nullable
    Kernel streamer(long cellBytes);
}
