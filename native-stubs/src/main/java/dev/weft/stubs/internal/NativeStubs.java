package dev.weft.stubs.internal;

import dev.weft.memory.engine.Stubs;
import dev.weft.memory.kernel.Grid;
import dev.weft.memory.kernel.Kernel;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The provider of the service: huge pages, and the C library's kernels where they suit. */
public final class NativeStubs implements Stubs {
    private static final int CACHE_LINE = 64;
    /** Rows at multiples of this share so few sets of a first-level cache that a strip of them does not fit. */
    private static final int ALIASING_BYTES = 4096;

    private @Nullable SymbolLookup library;
    private @Nullable String obstacle = Platform.obstacle();

    public NativeStubs() {
        try {
            library = obstacle == null ? Library.load() : null;
        } catch (IOException e) {
            obstacle = e.getMessage();
        }
    }

    @Override
    public @Nullable String obstacle() {
        return obstacle;
    }

    @Override
    public @Nullable MemorySegment allocate(Arena arena, long byteSize) {
        return Pages.allocate(arena, byteSize, CACHE_LINE);
    }

    @Override
    public @Nullable Kernel transposer(int width, Grid grid, boolean cached) {
        if (!holdsABlock(grid, width)) {
            return null;
        }
        long stripRows = 32 / width;
        boolean aliased = stripRows * Long.lowestOneBit(grid.rows().source().step() | ALIASING_BYTES) >= 4 * ALIASING_BYTES;
        String reading = System.getProperty("rd", cached ? "cached" : aliased ? "buffered" : "prefetched");
        return new GridKernel(function("weft_transpose_" + reading), width, any -> holdsABlock(any, width), "native transpose of " + width + "-byte elements, " + reading + ", AVX2");
    }

    private static boolean holdsABlock(Grid grid, int width) {
        return grid.rows().target().step() == width
                && grid.columns().source().step() == width
                && grid.rows().extent() * width >= 32
                && grid.columns().extent() * width >= 16;
    }

    @Override
    public @Nullable Kernel streamer(long cellBytes) {
        return cellBytes < CACHE_LINE ? null : new GridKernel(function("weft_stream"), cellBytes, _ -> true, "native streaming copy of " + cellBytes + "-byte runs, AVX2");
    }

    private MemorySegment function(String name) {
        return Objects.requireNonNull(library).findOrThrow(name);
    }
}
