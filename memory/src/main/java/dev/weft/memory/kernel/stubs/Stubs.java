package dev.weft.memory.kernel.stubs;

import dev.weft.memory.DType;
import dev.weft.memory.kernel.copy.Grid;
import dev.weft.memory.kernel.copy.Kernel;
import dev.weft.memory.kernel.copy.ShuffleRecipe;
import dev.weft.memory.kernel.index.Action;
import dev.weft.memory.kernel.index.RowKernel;
import dev.weft.views.index.Loop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The service through which the optional native module plugs in. A method returns null where it has nothing to offer.
 * A kernel serves only the grid that it was made for, whose loops are even.
 *
 * <p>A native kernel on an array holds off safepoints, so give it a tile at a time. Never give it a mapped file.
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

    /** The kernel that copies cells of so many bytes and, with {@code streams}, writes them past the caches. */
    @Nullable
    Kernel copier(long cellBytes, Grid grid, boolean streams);

    /** The kernel for a shuffle of 128-bit vectors, which it does two at a time. */
    @Nullable
    Kernel shuffler(ShuffleRecipe recipe, Grid grid, boolean streams);

    /** The kernel that moves cells of up to 16 bytes one by one, in some even loops. It takes no grid. */
    Kernel cellMover(int cellBytes, List<Loop> loops);

    /** One of the kernels that take a grid, inside some even loops. It then takes none. */
    Kernel repeated(Kernel kernel, List<Loop> loops);

    /** The kernel that moves a block at each step of some loops, if it can make the block's cast. It takes no grid. */
    @Nullable
    Kernel gatherer(GatherBlock block, List<Stepping> loops);

    /** The kernel for a cast, in native byte order, that needs instructions which the Vector API lacks. */
    @Nullable
    Kernel caster(DType from, DType to, Grid grid);

    /** Where the first of these indices is that lies outside an axis of this extent, or their count if none does. */
    int firstOutside(MemorySegment indices, int indexWidth, long extent);

    /**
     * The kernel that reads indices of 4 or 8 bytes, and prefetches their rows.
     *
     * @param lanes what is added, in native byte order
     * @param streams whether to write past the caches
     */
    @Nullable
    RowKernel indexer(Action action, DType lanes, int rowBytes, int indexWidth, boolean streams);
}
