package dev.weft.memory.operation.reduce;

import dev.weft.memory.DType;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.fold.Fold;
import dev.weft.memory.kernel.fold.Folds;
import dev.weft.memory.kernel.fold.Operator;
import dev.weft.memory.kernel.fold.Search;
import dev.weft.memory.kernel.stubs.Stubs;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.BoundedCache;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.TileMover;
import dev.weft.memory.plan.formula.FormulaKey;
import dev.weft.memory.tile.AxisOrder;
import dev.weft.memory.tile.Extents;
import dev.weft.memory.tile.Tile;
import dev.weft.memory.tile.Tiles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The plan of a reduction. The target is cut into <em>tiles</em>, and the elements behind a tile into <em>blocks</em>.
 * A block is folded either <em>along</em> rows that each give one result, or <em>across</em> rows that each add to all.
 *
 * <p>The cuts fix the order of the additions, so they depend on the types and the layouts alone, and on no knob.
 */
final class ReductionPlan {
    /** The partial results of a tile, which should stay in the first-level cache. */
    static final int TILE_BYTES = Search.POSITIONS;

    /** The most that a block holds, at the width of the partial results. It then fits the buffer for staging. */
    static final int BLOCK_BYTES = 128 << 10;

    /** The same for a block that is folded where it lies, and so needs no buffer. */
    private static final int LARGE_BLOCK_BYTES = 1 << 20;

    /** Planning a smaller block costs more than copying it. */
    private static final int SMALLEST_BLOCK_BYTES = 8 << 10;

    /** The rows of a block that is folded across: a group of groups. */
    private static final int MOST_ROWS = Fold.GROUP * Fold.GROUP;

    /** Rows that are shorter than these two are turned the other way as they are staged. */
    private static final int SHORTEST_ALONG_BYTES = 128;

    private static final int SHORTEST_ACROSS_BYTES = 64;

    /** Kept rows of this length are folded across, unless the reduced axis runs fastest in memory. */
    private static final int LONG_ACROSS_BYTES = 256;

    /** A shorter bundle does not repay folding its rows together at the end. */
    private static final int SHORTEST_BUNDLE_BYTES = 128;

    /** Short rows that follow each other in memory are taken several at a time, as one row of up to this length. */
    static final int BUNDLE_BYTES = 2048;

    private static final int MOST_REMEMBERED_NODES = 256;

    /** By all that a plan depends on. */
    private static final BoundedCache<List<Object>, ReductionPlan> KNOWN = new BoundedCache<>(128);

    private final Arrangement arrangement;
    /** The number of the source's axes that are the target's too. They come first. */
    private final int kept;

    private final long[] extents;
    private final long[] strides;
    /** Of a partial result, in bytes. */
    private final int width;

    private final int bundle;
    private final boolean along;
    private final boolean staged;
    private final Tiles tiles;
    private final Fold.Key key;
    private final boolean eager;

    /** Null if the loops run in Java. */
    private final @Nullable Stubs stubs;

    private final Folds folds;
    private final Folds partialFolds;
    private final Settings settings;

    /** Null if the source is folded where it lies. */
    private final @Nullable TileMover loader;

    private final TileMover storer;

    /** Unless the source is staged, how far its first position lies from its base, and how it steps, in bytes. */
    private final long origin;

    private final long[] byteStrides;

    private ReductionPlan(Operator operator, Expression given, AxisSet reduced, Operand target, Settings settings) {
        this.arrangement = Arrangement.of(given, reduced, operator.searches(), target);
        this.stubs = StubsLoader.forComputing(settings, given.byteSize());
        Operand source = given.view(arrangement.source()).leader();
        this.kept = arrangement.kept();
        this.extents = source.shape().toArray();
        this.strides = AxisOrder.strides(source.map());
        DType input = operator.inputOf(given.dtype());
        DType partial = operator.partialOf(given.dtype(), target.dtype());
        this.width = partial.byteSize();
        boolean longReduced = isLongRow(extents.length - 1, SHORTEST_ALONG_BYTES);
        this.bundle = operator.searches() ? 1 : rowsToBundle();
        boolean longKept = bundle > 1 || isLongRow(kept - 1, SHORTEST_ACROSS_BYTES);
        this.along = longReduced || (!longKept && isBetterAlong());
        boolean inRows = (longReduced || longKept)
                && given.stored() != null
                && !hasSmallBlocksInRows()
                && source.map().strides() != null
                && !source.isPacked()
                && source.dtype() == input;
        this.staged = !inRows
                || source.format().swapped()
                || source.isMapped()
                || (stubs == null && !takesVectors(source, input));
        boolean onHeap = !staged && !source.segment().isNative();
        this.key = new Fold.Key(operator, input, partial, onHeap, settings.bits(Knob.RUN_BITS), 0);
        this.tiles = new Tiles(extents, sizes(along, inRows));
        this.eager = settings.isEager();
        this.folds = foldsOf(key);
        this.partialFolds = foldsOf(key.ofPartials());
        this.settings = settings;
        this.loader = staged
                ? new TileMover(given, arrangement.source().permute(stagedOrder()), Format.nativeOrder(input), settings)
                : null;
        this.storer = storerFor(target);
        this.origin = staged ? 0 : source.origin() - given.leader().base();
        this.byteStrides = staged ? new long[0] : source.byteStrides();
    }

    /** Stores results in any target of the planned shape. Those of a search are positions, as wide as its elements. */
    TileMover storerFor(Operand target) {
        DType result = !key.operator().searches() ? key.partial() : width == Long.BYTES ? DType.INT64 : DType.INT32;
        return new TileMover(Expression.of(target), arrangement.target(), Format.nativeOrder(result), settings);
    }

    private Folds foldsOf(Fold.Key kind) {
        if (stubs == null || kind.operator().searches()) {
            return Folds.of(kind);
        }
        List<Fold.Scalar> loops = new ArrayList<>();
        for (int rows = 0; rows <= Fold.GROUP; rows++) {
            loops.add(stubs.folder(kind.with(0, rows)));
        }
        return Folds.of(kind, loops);
    }

    /** Remembers the plans for strides and short formulas alone, since others may hold much memory. */
    static ReductionPlan find(
            Operator operator, Expression source, AxisSet reduced, Operand target, Settings settings) {
        boolean light =
                target.hasStrides() && !source.resizes() && source.nodes().size() <= MOST_REMEMBERED_NODES;
        for (int k = 0; k < source.leaves().size(); k++) {
            light &= source.leaves().get(k).map().isStrided();
        }
        if (!light) {
            return new ReductionPlan(operator, source, reduced, target, settings);
        }
        List<Object> key = List.of(operator, reduced.bits(), source.shape(), FormulaKey.of(source, target, settings));
        ReductionPlan known = KNOWN.get(key);
        return known != null ? known : KNOWN.keep(key, new ReductionPlan(operator, source, reduced, target, settings));
    }

    /** The rows in a bundle: a power of two that leaves a whole group of them, or 1 if they would still be short. */
    private int rowsToBundle() {
        long row = extents[kept - 1];
        if (strides[kept - 1] != 1 || strides[extents.length - 1] != row || row > BUNDLE_BYTES) {
            return 1;
        }
        long rows =
                Long.highestOneBit(Math.min(BUNDLE_BYTES / (row * width), extents[extents.length - 1] / Fold.GROUP));
        return rows * row * width < SHORTEST_BUNDLE_BYTES ? 1 : (int) rows;
    }

    /** A block in rows spans one reduced axis. Where others follow, as in all of a narrow crop, staging takes them too. */
    private boolean hasSmallBlocksInRows() {
        int last = extents.length - 1;
        return last > kept && Extents.size(extents, 0, kept) * extents[last] < SMALLEST_BLOCK_BYTES / width;
    }

    private boolean isLongRow(int axis, int byteSize) {
        return strides[axis] == 1 && extents[axis] >= byteSize / width;
    }

    /** Whether a block that follows the source's memory has long rows of reduced elements, and is not better turned. */
    private boolean isBetterAlong() {
        long[] sizes = sizes(true, false);
        boolean reducedIsInner = AxisOrder.slowestFirst(strides)[strides.length - 1] >= kept;
        return Extents.size(sizes, kept, sizes.length) * width >= SHORTEST_ALONG_BYTES
                && (reducedIsInner || Extents.size(sizes, 0, kept) * width < LONG_ACROSS_BYTES);
    }

    /** Vectors are boxed on an array of any type but their own. */
    private static boolean takesVectors(Operand source, DType input) {
        Class<?> kind = source.segment().getClass();
        return kind == SegmentKinds.NATIVE
                || kind == SegmentKinds.array(input, 0).getClass();
    }

    /**
     * Grows a block along the source's memory.
     *
     * @param inRows whether the layout and the type would let the rows be folded where they lie. A block then spans only
     *     the last reduced axis. If sums round, it spans as much of that when it is staged, so that no bit changes.
     */
    private long[] sizes(boolean alongRows, boolean inRows) {
        long[] sizes = new long[extents.length];
        Arrays.fill(sizes, 1);
        long room = (inRows && !staged ? LARGE_BLOCK_BYTES : BLOCK_BYTES) / width;
        long keptRoom = TILE_BYTES / width;
        long longestRow = inRows && !key.rounds() ? room : BLOCK_BYTES / width;
        long reducedRoom = alongRows ? longestRow : (long) MOST_ROWS * bundle;
        if (inRows) {
            int last = extents.length - 1;
            sizes[last] = Math.min(extents[last], reducedRoom);
            room /= sizes[last];
        }
        int[] order = AxisOrder.slowestFirst(strides);
        for (int k = order.length - 1; k >= 0; k--) {
            int axis = order[k];
            if (axis < kept) {
                sizes[axis] = Math.min(extents[axis], Math.min(room, keptRoom));
                keptRoom /= sizes[axis];
                room /= sizes[axis];
            } else if (!inRows) {
                sizes[axis] = Math.min(extents[axis], Math.min(room, reducedRoom));
                reducedRoom /= sizes[axis];
                room /= sizes[axis];
            }
        }
        return sizes;
    }

    long tiles() {
        return tiles.count(0, kept);
    }

    /** The number of blocks behind each tile. */
    long blocks() {
        return tiles.count(kept, extents.length);
    }

    Tile block(long tile, long block) {
        return tiles.get(tile * blocks() + block);
    }

    @Nullable
    TileMover loader() {
        return loader;
    }

    /** For the planned target. */
    TileMover storer() {
        return storer;
    }

    long origin() {
        return origin;
    }

    long[] byteStrides() {
        return byteStrides;
    }

    int kept() {
        return kept;
    }

    /** How many rows that follow each other in memory are folded across as one. */
    int bundle() {
        return bundle;
    }

    /** In a buffer the reduced axes come last, or first, or before the one kept axis whose rows are bundled. */
    int stagedOuterAxes() {
        return along ? kept : bundle > 1 ? kept - 1 : 0;
    }

    /** The axes in the order of a buffer. */
    int[] stagedOrder() {
        int[] order = new int[extents.length];
        int outer = stagedOuterAxes();
        for (int k = 0; k < order.length; k++) {
            int reduced = order.length - kept;
            order[k] = k < outer ? k : k < outer + reduced ? k - outer + kept : k - reduced;
        }
        return order;
    }

    boolean isAlong() {
        return along;
    }

    Fold.Key key() {
        return key;
    }

    /** The loops for the source's elements. */
    Folds folds() {
        return folds;
    }

    Folds partialFolds() {
        return partialFolds;
    }

    /** The best loop of a search that is ready for so many rows of this length. */
    Search search(int rows, int count) {
        Search.Key kind =
                new Search.Key(key.operator() == Operator.ARGMIN, key.input(), key.onHeap(), key.vectorBits(), along);
        return stubs != null ? stubs.searcher(kind) : kind.choose(rows, count, eager);
    }

    /** Whether to start on vector loops that are not compiled yet. */
    boolean isEager() {
        return eager;
    }
}
