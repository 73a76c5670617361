package dev.weft.stubs.internal;

import static dev.weft.memory.machine.Caches.CACHE_LINE;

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
import dev.weft.memory.kernel.stubs.GatherBlock;
import dev.weft.memory.kernel.stubs.Simd;
import dev.weft.memory.kernel.stubs.Stepping;
import dev.weft.memory.kernel.stubs.Stubs;
import dev.weft.views.index.Loop;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The provider of the service: huge pages, and the C library's kernels where they suit. */
public final class NativeStubs implements Stubs {
    private static final int CAST_LANES = 16;

    /** The integers that the library casts floats to. */
    private static final Set<DType> SHORT_INTEGERS = Set.of(DType.INT16, DType.INT8, DType.UINT8);

    private static final int SHORTEST_RUN = 16;

    private @Nullable Library library;
    private @Nullable String obstacle;
    private Simd simd = Simd.AVX2;

    public NativeStubs() {
        obstacle = Platform.obstacle();
        try {
            if (obstacle == null) {
                library = Library.load();
                simd = library.widest();
            }
        } catch (IOException e) {
            obstacle = e.getMessage();
        }
    }

    private NativeStubs(@Nullable Library library) {
        this.library = library;
    }

    @Override
    public Simd simd() {
        return simd;
    }

    @Override
    public Stubs narrow() {
        return new NativeStubs(library);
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
        String form = Transposers.form(width, grid, cached);
        if (form == null) {
            return null;
        }
        Function function =
                function("weft_transpose_" + form, Transposers.suitsWideBlocks(width, grid) ? simd : Simd.AVX2);
        return GridKernel.ofCells("native transpose of " + width + "-byte elements, " + form, function, grid, width);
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
    public @Nullable Gatherer gatherer(GatherBlock block, List<Stepping> loops) {
        LaneCast cast = LaneCast.of(block.from(), block.to());
        if (cast == null) {
            return null;
        }
        String name = block.from().equals(block.to())
                ? "native gather of " + block.from().width() + "-byte elements"
                : "native gather with a cast of " + block.from() + " to " + block.to();
        return new GatherTable(block, cast, simd)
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
        Function function = function("weft_" + from + "_to_" + to);
        return GridKernel.ofCells(
                "native cast of " + from + " to " + to, function, grid, from.byteSize(), to.byteSize());
    }

    @Override
    public boolean compiles() {
        return CodePages.ALLOWED;
    }

    @Override
    public RoutineKernel computer(Routine routine, Sweep sweep, boolean streams) {
        return new NativeRoutine(function("weft_sweep").address(), simd, routine, sweep, streams);
    }

    @Override
    public Fold.Scalar folder(Fold.Key key) {
        return new NativeFold(function("weft_fold").address(), key);
    }

    @Override
    public Search searcher(Search.Key key) {
        return new NativeSearch(function("weft_search").address(), key);
    }

    @Override
    public Weigher weigher(DType input) {
        return new NativeWeigher(function("weft_weigh").address(), input.byteSize());
    }

    @Override
    public PixelWeigher pixelWeigher() {
        return new NativePixelWeigher(function("weft_weigh_pixels", Simd.AVX2).address());
    }

    @Override
    public NeighbourWeigher neighbourWeigher() {
        return new NativeNeighbourWeigher(
                function("weft_weigh_neighbours", Simd.AVX2).address());
    }

    @Override
    public Scan scanner(int width) {
        return new NativeScan(
                function("weft_first_outside").address(),
                function("weft_count_set").address(),
                width);
    }

    @Override
    public @Nullable Packer packer(int width) {
        return width > Long.BYTES
                ? null
                : new NativePacker(function("weft_pack").address(), width);
    }

    @Override
    public @Nullable RowKernel indexer(Action action, DType lanes, int rowBytes, int indexWidth, boolean streams) {
        if (rowBytes > IndexKernel.MOST_BYTES
                || (action == Action.ADD && lanes != DType.FLOAT32 && lanes != DType.FLOAT64)) {
            return null;
        }
        boolean streamed = streams && (rowBytes >= 4 * CACHE_LINE || (rowBytes == 4 && action == Action.TAKE));
        boolean longs = indexWidth == Long.BYTES;
        // The names are constants, since joining them would be a tenth of a small call.
        String name = switch (action) {
            case TAKE ->
                streamed
                        ? (longs ? "weft_streamed_take_8" : "weft_streamed_take_4")
                        : (longs ? "weft_take_8" : "weft_take_4");
            case PUT ->
                streamed
                        ? (longs ? "weft_streamed_put_8" : "weft_streamed_put_4")
                        : (longs ? "weft_put_8" : "weft_put_4");
            case ADD ->
                lanes == DType.FLOAT32
                        ? (longs ? "weft_add_float32_8" : "weft_add_float32_4")
                        : (longs ? "weft_add_float64_8" : "weft_add_float64_4");
        };
        return new IndexKernel(function(name, Simd.AVX2).address(), action != Action.TAKE, rowBytes, indexWidth);
    }

    private Function function(String name) {
        return function(name, simd);
    }

    private Function function(String name, Simd widest) {
        return Objects.requireNonNull(library).function(name, widest);
    }
}
