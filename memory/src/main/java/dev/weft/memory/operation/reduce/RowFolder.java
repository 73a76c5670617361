package dev.weft.memory.operation.reduce;

import static dev.weft.memory.kernel.fold.Fold.GROUP;
import static dev.weft.memory.kernel.fold.Fold.STEP_BYTES;
import static dev.weft.memory.kernel.fold.Fold.STREAMS;
import static dev.weft.memory.operation.reduce.ReductionPlan.BUNDLE_BYTES;
import static dev.weft.memory.operation.reduce.ReductionPlan.TILE_BYTES;

import dev.weft.memory.kernel.fold.Fold;
import dev.weft.memory.kernel.fold.Folds;
import java.lang.foreign.MemorySegment;

/**
 * Folds rows of adjacent elements into partial results in native memory, by way of one thread's scratch. Offsets and
 * strides count bytes.
 */
final class RowFolder implements RowLoops {
    /** The lanes that wait to be folded further, which should stay in the first-level cache. */
    private static final int LANES_BYTES = 16 << 10;

    // The start of the scratch memory holds either the results of groups and of a bundle, or lanes.
    private static final long LANES_AT = 0;
    private static final long GROUPS_AT = 0;
    private static final long BUNDLE_AT = GROUPS_AT + (long) GROUP * TILE_BYTES;
    static final long RESERVED_BYTES = BUNDLE_AT + 2L * BUNDLE_BYTES;

    private final MemorySegment room;
    private final Side source;
    private final Side partials;
    private final int lanes;
    private final int leaf;
    private final int bundle;
    private final boolean eager;

    /** Memory to fold, the width of its elements, and the loops for them. */
    private record Side(MemorySegment memory, int width, Folds folds) {}

    RowFolder(ReductionPlan plan, MemorySegment input, MemorySegment room) {
        this.room = room;
        this.source = new Side(input, plan.key().input().byteSize(), plan.folds());
        this.partials = new Side(room, plan.key().partial().byteSize(), plan.partialFolds());
        this.lanes = plan.key().lanes();
        this.leaf = plan.key().leaf();
        this.bundle = plan.bundle();
        this.eager = plan.isEager();
    }

    @Override
    public void across(long from, long stride, int rows, int count, MemorySegment out, long to) {
        if (bundle == 1) {
            byGroups(from, stride, rows, count, out, to);
        } else {
            byBundles(from, stride, rows, count, out, to);
        }
    }

    /** Folds the whole bundles into one, puts the spare rows behind it, and then folds all those rows. */
    private void byBundles(long from, long stride, int rows, int count, MemorySegment out, long to) {
        long rowBytes = (long) count * partials.width();
        int bundles = rows / bundle;
        int spare = rows % bundle;
        int folded = bundles > 0 ? bundle : 0;
        if (bundles > 0) {
            byGroups(from, bundle * stride, bundles, bundle * count, room, BUNDLE_AT);
        }
        if (spare > 0) {
            group(source, from + (rows - spare) * stride, 0, 1, spare * count, room, BUNDLE_AT + folded * rowBytes);
        }
        byHalves(BUNDLE_AT, folded + spare, count);
        MemorySegment.copy(room, BUNDLE_AT, out, to, rowBytes);
    }

    /** A group takes rows that lie apart, so that the next one reads on where it ends and prefetching is not broken. */
    private void byGroups(long from, long stride, int rows, int count, MemorySegment out, long to) {
        int groups = Math.ceilDiv(rows, GROUP);
        if (groups == 1) {
            group(source, from, stride, rows, count, out, to);
            return;
        }
        long rowBytes = (long) count * partials.width();
        for (int k = 0; k < groups; k++) {
            int size = Math.ceilDiv(rows - k, groups);
            group(source, from + k * stride, groups * stride, size, count, room, GROUPS_AT + k * rowBytes);
        }
        group(partials, GROUPS_AT, rowBytes, groups, count, out, to);
    }

    /** Folds rows of partial results that lie end to end into the first. */
    private void byHalves(long at, int rows, int count) {
        for (int left = rows; left > 1; left -= left / 2) {
            addPartials(at + (long) (left - left / 2) * count * partials.width(), at, left / 2 * count);
        }
    }

    /** Adds some partial results to others. */
    void addPartials(long from, long to, int count) {
        group(partials, to, from - to, 2, count, room, to);
    }

    private void group(Side side, long from, long stride, int rows, int count, MemorySegment out, long to) {
        Folds.Twins loop = side.folds().across(rows);
        int done = loop.choose((long) rows * count * side.width(), eager)
                .across(side.memory(), from, stride, out, to, count);
        if (done < count) {
            long rest = from + (long) done * side.width();
            loop.scalar().across(side.memory(), rest, stride, out, to + (long) done * partials.width(), count - done);
        }
    }

    /** Folds leaf by leaf, and then the leaves pairwise. */
    @Override
    public void along(long from, long stride, int rows, int length, MemorySegment out, long to) {
        int steps = length / lanes;
        int leaves = Math.max(Math.ceilDiv(steps, leaf), 1);
        int batch = LANES_BYTES / STEP_BYTES / leaves;
        // Too few rows to fill the streams go one at a time, if their leaves can.
        if (Math.min(rows, batch) < STREAMS && leaves > STREAMS) {
            batch = 1;
        }
        Folds.Twins loop = source.folds().along();
        long width = partials.width();
        for (int first = 0; first < rows; first += batch) {
            int count = Math.min(batch, rows - first);
            long at = from + first * stride;
            toLanes(loop.choose((long) count * length * source.width(), eager), at, stride, count, steps);
            byHalves(LANES_AT, leaves, count * lanes);
            long restAt = at + (long) steps * lanes * source.width();
            loop.scalar().finish(source.memory(), restAt, stride, count, length % lanes, room, LANES_AT);
            MemorySegment.copy(room, LANES_AT, out, to + first * width, count * width);
        }
    }

    private void toLanes(Fold fold, long from, long stride, int rows, int steps) {
        if (rows > 1) {
            fold.along(source.memory(), from, stride, rows, steps, room, LANES_AT);
            return;
        }
        // One row would be one stream, so its leaves stand in for rows.
        int whole = steps / leaf;
        long leafBytes = (long) leaf * lanes * source.width();
        fold.along(source.memory(), from, leafBytes, whole, leaf, room, LANES_AT);
        long lastLanes = LANES_AT + (long) whole * STEP_BYTES;
        fold.along(source.memory(), from + whole * leafBytes, 0, 1, steps % leaf, room, lastLanes);
    }
}
