package dev.weft.stubs.internal;

import static dev.weft.memory.machine.Caches.CACHE_LINE;

import dev.weft.memory.DType;
import dev.weft.memory.kernel.copy.Grid;
import dev.weft.memory.kernel.copy.Kernel;
import dev.weft.memory.kernel.copy.ShuffleRecipe;
import dev.weft.memory.kernel.index.Action;
import dev.weft.memory.kernel.index.RowKernel;
import dev.weft.memory.kernel.stubs.GatherBlock;
import dev.weft.memory.kernel.stubs.Stepping;
import dev.weft.memory.kernel.stubs.Stubs;
import dev.weft.views.index.Loop;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The provider of the service: huge pages, and the C library's kernels where they suit. */
public final class NativeStubs implements Stubs {
    /** Addresses this far apart fall into one set of a first-level cache. */
    private static final int CACHE_WAY = 4096;
    /** The bytes that a block of a transpose writes to each target line. */
    private static final int BLOCK_HEIGHT = 32;

    private static final int CAST_LANES = 16;

    /** The integers that the library casts floats to. */
    private static final Set<DType> SHORT_INTEGERS = Set.of(DType.INT16, DType.INT8, DType.UINT8);

    private static final int SHORTEST_RUN = 16;

    /** Indexed operations ask for theirs in each call, and the system's look-up takes longer than a small job. */
    private final Map<String, MemorySegment> functions = new ConcurrentHashMap<>();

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
        boolean holdsABlock =
                grid.rows().extent() * width >= BLOCK_HEIGHT && grid.columns().extent() * width >= BLOCK_HEIGHT / 2;
        if (!holdsABlock
                || grid.rows().target().step() != width
                || grid.columns().source().step() != width) {
            return null;
        }
        long setStride = Long.lowestOneBit(grid.rows().source().step() | CACHE_WAY);
        boolean crowded = BLOCK_HEIGHT / width * setStride >= 4 * CACHE_WAY;
        String reading = cached ? "cached" : crowded ? "buffered" : "prefetched";
        String name = "native transpose of " + width + "-byte elements, " + reading;
        return GridKernel.ofCells(name, function("weft_transpose_" + reading), grid, width);
    }

    @Override
    public @Nullable Kernel copier(long cellBytes, Grid grid, boolean streams) {
        String name = (streams ? "native streaming copy of " : "native copy of ") + cellBytes + "-byte runs";
        String kernel = cellBytes < CACHE_LINE ? "weft_copy_short" : streams ? "weft_stream" : "weft_copy";
        return cellBytes < SHORTEST_RUN ? null : GridKernel.ofCells(name, function(kernel), grid, cellBytes);
    }

    @Override
    public @Nullable Kernel shuffler(ShuffleRecipe recipe, Grid grid, boolean streams) {
        Loop columns = grid.columns();
        int width = recipe.width();
        if (streams
                && width >= Integer.BYTES
                && columns.target().step() == width
                && columns.source().step() == 2L * width) {
            return GridKernel.ofCells(
                    "native streaming " + recipe.pattern(), function("weft_stream_alternate"), grid, width);
        }
        return Shuffler.of(function("weft_shuffle"), recipe, grid, streams);
    }

    @Override
    public Kernel cellMover(int cellBytes, List<Loop> loops) {
        ByteRange cell = new ByteRange(0, cellBytes);
        String name = "native copy of " + cellBytes + "-byte cells";
        return Nest.of(loops).kernel(name, function("weft_cells"), new long[0], cellBytes, cell, cell);
    }

    @Override
    public Kernel repeated(Kernel kernel, List<Loop> loops) {
        return ((GridKernel) kernel).inside(Nest.of(loops), function("weft_repeat"));
    }

    @Override
    public @Nullable Kernel gatherer(GatherBlock block, List<Stepping> loops) {
        LaneCast cast = LaneCast.of(block.from(), block.to());
        if (cast == null) {
            return null;
        }
        String name = block.from().equals(block.to())
                ? "native gather of " + block.from().width() + "-byte elements"
                : "native gather with a cast of " + block.from() + " to " + block.to();
        return new GatherTable(block, cast)
                .kernel(name, function("weft_gather" + cast.finish()), new Nest(loops), Byte.SIZE * cast.raised());
    }

    @Override
    public @Nullable Kernel caster(DType from, DType to, Grid grid) {
        boolean exists = from == DType.FLOAT32
                ? SHORT_INTEGERS.contains(to) || to == DType.FLOAT16 || to == DType.BFLOAT16
                : from == DType.FLOAT16 && (SHORT_INTEGERS.contains(to) || to == DType.FLOAT32);
        Loop columns = grid.columns();
        boolean adjacent =
                columns.source().step() == from.byteSize() && columns.target().step() == to.byteSize();
        if (!exists || !adjacent || columns.extent() < CAST_LANES) {
            return null;
        }
        MemorySegment function = function("weft_" + from + "_to_" + to);
        return GridKernel.ofCells(
                "native cast of " + from + " to " + to, function, grid, from.byteSize(), to.byteSize());
    }

    @Override
    public int firstOutside(MemorySegment indices, int indexWidth, long extent) {
        long count = indices.byteSize() / indexWidth;
        MemorySegment none = MemorySegment.NULL;
        return (int) Downcalls.call(
                function("weft_first_outside"), indices, indexWidth, none, count, none, extent, 0, 0, 0, 0, 0, 0);
    }

    @Override
    public @Nullable RowKernel indexer(Action action, DType lanes, int rowBytes, int indexWidth, boolean streams) {
        if (rowBytes > IndexKernel.MOST_BYTES
                || (action == Action.ADD && lanes != DType.FLOAT32 && lanes != DType.FLOAT64)) {
            return null;
        }
        String prefix = streams && (rowBytes >= 4 * CACHE_LINE || (rowBytes == 4 && action == Action.TAKE))
                ? "weft_streamed_"
                : "weft_";
        String name = switch (action) {
            case TAKE -> prefix + "take";
            case PUT -> prefix + "put";
            case ADD -> "weft_add_" + lanes;
        };
        return new IndexKernel(function(name + "_" + indexWidth), action != Action.TAKE, rowBytes, indexWidth);
    }

    private MemorySegment function(String name) {
        MemorySegment known = functions.get(name);
        if (known == null) {
            known = Objects.requireNonNull(library).findOrThrow(name);
            functions.put(name, known);
        }
        return known;
    }
}
