package dev.weft.memory.kernel.stubs;

import dev.weft.memory.DType;
import dev.weft.memory.kernel.copy.Grid;
import dev.weft.memory.kernel.copy.Kernel;
import dev.weft.memory.kernel.copy.ShuffleRecipe;
import dev.weft.memory.kernel.fold.Fold;
import dev.weft.memory.kernel.fold.Search;
import dev.weft.memory.kernel.formula.Routine;
import dev.weft.memory.kernel.formula.RoutineKernel;
import dev.weft.memory.kernel.formula.Sweep;
import dev.weft.memory.kernel.index.Action;
import dev.weft.memory.kernel.index.Packer;
import dev.weft.memory.kernel.index.RowKernel;
import dev.weft.memory.kernel.index.Scan;
import dev.weft.memory.kernel.resize.NeighbourWeigher;
import dev.weft.memory.kernel.resize.PixelWeigher;
import dev.weft.memory.kernel.resize.Weigher;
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
    /** A gather's kernel, and from how many loads it puts each vector together. */
    record Gatherer(Kernel kernel, int loads) {}

    /** Why nothing here but {@link #allocate} may be called, or null if all is well. */
    @Nullable
    String obstacle();

    /** The widest instructions that it offers. */
    Simd simd();

    /** The same stubs, as a CPU with no more than AVX2 has them. */
    Stubs narrow();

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
    Gatherer gatherer(GatherBlock block, List<Stepping> loops);

    /** The kernel for a cast, in native byte order, that needs instructions which the Vector API lacks. */
    @Nullable
    Kernel caster(DType from, DType to, Grid grid);

    /** Whether the system lets it write machine code, which a {@link #computer} needs. */
    boolean compiles();

    /** The kernel for a routine, which with {@code streams} may write its last port past the caches. */
    RoutineKernel computer(Routine routine, Sweep sweep, boolean streams);

    /** The loops of a sum, a minimum or a maximum. They take a source in any memory but a file. */
    Fold.Scalar folder(Fold.Key key);

    /** The same for a search. */
    Search searcher(Search.Key key);

    /** The kernel that weighs rows of uint8 or float32 into float32, if they are no shorter than the shortest. */
    Weigher weigher(DType input);

    PixelWeigher pixelWeigher();

    NeighbourWeigher neighbourWeigher();

    /** The passes over indices of 4 or 8 bytes, or over a mask, whose width is 1. */
    Scan scanner(int width);

    /** The kernel that selects elements of this width by a mask. */
    @Nullable
    Packer packer(int width);

    /**
     * The kernel that reads indices of 4 or 8 bytes, and prefetches their rows.
     *
     * @param lanes what is added, in native byte order
     * @param streams whether to write past the caches
     */
    @Nullable
    RowKernel indexer(Action action, DType lanes, int rowBytes, int indexWidth, boolean streams);
}
