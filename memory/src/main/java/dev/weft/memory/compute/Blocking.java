package dev.weft.memory.compute;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.compute.Tiling.Tile;
import dev.weft.memory.element.Format;
import dev.weft.memory.engine.BoundedCache;
import dev.weft.memory.engine.Engine;
import dev.weft.memory.engine.Knob;
import dev.weft.memory.indexed.Operands;
import dev.weft.views.index.IndexMap;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * The plan of a reduction. The target is cut into <em>tiles</em>, and the elements behind a tile into <em>blocks</em>.
 * A block is folded either <em>along</em> rows that each give one result, or <em>across</em> rows that each add to all.
 *
 * <p>The cuts fix the order of the additions, so they depend on the types and the layouts alone, and on no knob.
 */
final class Blocking {
    /** The partial results of a tile, which should stay in the first-level cache. */
    static final int TILE_BYTES = 16 << 10;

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

    /** Short rows that follow each other in memory are taken several at a time, as one row of up to this length. */
    static final int BUNDLE_BYTES = 2048;

    /** All that a plan depends on. */
    private record Job(
            Operator operator,
            AxisSet reduced,
            IndexMap source,
            IndexMap target,
            Format from,
            DType to,
            Class<?> memory,
            Engine engine) {}

    private static final BoundedCache<Job, Blocking> KNOWN = new BoundedCache<>(128);

    private final Arrangement arrangement;
    /** The number of the source's axes that are the target's too. They come first. */
    private final int kept;

    private final long[] extents;
    private final long[] paces;
    /** Of a partial result, in bytes. */
    private final int width;

    private final int bundle;
    private final boolean along;
    private final boolean staged;
    private final Tiling tiling;
    private final Fold.Key key;
    private final boolean eager;

    private Blocking(Operator operator, Tensor given, AxisSet reduced, Tensor target, Engine engine) {
        this.arrangement = Arrangement.of(given, reduced, target);
        Tensor source = given.view(arrangement.source());
        this.kept = arrangement.kept();
        this.extents = source.shape().toArray();
        this.paces = Axes.paces(source);
        DType input = operator.inputOf(source.dtype());
        DType partial = operator.partialOf(source.dtype(), target.dtype());
        this.width = partial.byteSize();
        boolean longReduced = isLongRow(extents.length - 1, SHORTEST_ALONG_BYTES);
        this.bundle = rowsToBundle();
        boolean longKept = bundle > 1 || isLongRow(kept - 1, SHORTEST_ACROSS_BYTES);
        this.along = longReduced || (!longKept && isBetterAlong());
        boolean inRows = (longReduced || longKept)
                && !hasSmallBlocksInRows()
                && Operands.map(source).strides() != null
                && source.dtype() == input;
        this.staged = !inRows || Format.of(source).swapped() || !takesVectors(source.segment(), input);
        boolean onHeap = !staged && !source.segment().isNative();
        this.key = new Fold.Key(operator, input, partial, onHeap, engine.bits(Knob.RUN_BITS), 0);
        this.tiling = new Tiling(extents, sizes(along, inRows));
        this.eager = engine.isEagerFor(Operands.byteSize(source));
    }

    /** Remembers the plans for plain strides alone, since other maps may hold large tables. */
    static Blocking find(Operator operator, Tensor source, AxisSet reduced, Tensor target, Engine engine) {
        IndexMap from = Operands.map(source);
        IndexMap to = Operands.map(target);
        if (from.strides() == null || to.strides() == null) {
            return new Blocking(operator, source, reduced, target, engine);
        }
        Job job = new Job(
                operator,
                reduced,
                from,
                to,
                Format.of(source),
                target.dtype(),
                source.segment().getClass(),
                engine);
        Blocking known = KNOWN.get(job);
        return known != null ? known : KNOWN.keep(job, new Blocking(operator, source, reduced, target, engine));
    }

    /** The rows in a bundle: a power of two that leaves a whole group of them, or 1 if they would still be short. */
    private int rowsToBundle() {
        long row = extents[kept - 1];
        if (paces[kept - 1] != 1 || paces[extents.length - 1] != row || row > BUNDLE_BYTES) {
            return 1;
        }
        long rows =
                Long.highestOneBit(Math.min(BUNDLE_BYTES / (row * width), extents[extents.length - 1] / Fold.GROUP));
        return rows * row * width < 2 * SHORTEST_ACROSS_BYTES ? 1 : (int) rows;
    }

    /** A block in rows spans one reduced axis. Where others follow, as in all of a narrow crop, staging takes them too. */
    private boolean hasSmallBlocksInRows() {
        int last = extents.length - 1;
        return last > kept && Axes.size(extents, 0, kept) * extents[last] < SMALLEST_BLOCK_BYTES / width;
    }

    private boolean isLongRow(int axis, int byteSize) {
        return paces[axis] == 1 && extents[axis] >= byteSize / width;
    }

    /** Whether a block that follows the source's memory has long rows of reduced elements, and is not better turned. */
    private boolean isBetterAlong() {
        long[] sizes = sizes(true, false);
        boolean reducedIsInner = Axes.slowestFirst(paces)[paces.length - 1] >= kept;
        return Axes.size(sizes, kept, sizes.length) * width >= SHORTEST_ALONG_BYTES
                && (reducedIsInner || Axes.size(sizes, 0, kept) * width < 4 * SHORTEST_ACROSS_BYTES);
    }

    /** Vectors are boxed on an array of any type but their own. */
    private static boolean takesVectors(MemorySegment segment, DType input) {
        return segment.isNative() || segment.getClass() == Fold.array(input, 0).getClass();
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
        int[] order = Axes.slowestFirst(paces);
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
        return tiling.count(0, kept);
    }

    /** The number of blocks behind each tile. */
    long blocks() {
        return tiling.count(kept, extents.length);
    }

    Tile block(long tile, long block) {
        return tiling.tile(tile * blocks() + block);
    }

    Arrangement arrangement() {
        return arrangement;
    }

    int kept() {
        return kept;
    }

    /** How many rows that follow each other in memory are folded across as one. */
    int bundle() {
        return bundle;
    }

    boolean isAlong() {
        return along;
    }

    boolean isStaged() {
        return staged;
    }

    Fold.Key key() {
        return key;
    }

    /** Whether to start on vector loops that are not compiled yet. */
    boolean isEager() {
        return eager;
    }
}
