package dev.weft.memory.plan.formula;

import dev.weft.memory.execution.Specialisation;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.machine.Caches;
import dev.weft.memory.plan.Outline;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Copies all the bytes that a tile of some mapped leaves spans into scratch memory, gaps included. Leaves that interleave, as
 * the fields of quantised blocks do, share one copy. That is far quicker than gathering each from the file.
 */
final class SpanCopy implements Action, TileLayout.Step {
    /** It marks the leaves that are done in one long. */
    static final int MOST_LEAVES = Long.SIZE;

    /** Beyond this, the gaps would cost more than the elements do. */
    private static final int BYTES_FOR_A_POSITION = 2;

    private final List<Place> leaves;

    /** For each leaf, its span as seen from the first element of its tile. */
    private final long[] starts;

    private final long[] ends;
    private final long roomOffset;

    SpanCopy(List<Place> leaves, long[] sizes, long roomOffset) {
        this.leaves = leaves;
        this.starts = new long[leaves.size()];
        this.ends = new long[leaves.size()];
        this.roomOffset = roomOffset;
        for (int k = 0; k < starts.length; k++) {
            for (int axis = 0; axis < sizes.length; axis++) {
                starts[k] += (sizes[axis] - 1) * Math.min(leaves.get(k).strides()[axis], 0);
            }
            ends[k] = starts[k] + spanOf(leaves.get(k), sizes);
        }
    }

    static boolean suits(Place leaf, long[] sizes, long positions) {
        return SegmentKinds.isMapped(leaf.kind()) && spanOf(leaf, sizes) <= BYTES_FOR_A_POSITION * positions;
    }

    private static long spanOf(Place leaf, long[] sizes) {
        long span = leaf.format().width();
        for (int axis = 0; axis < sizes.length; axis++) {
            span += (sizes[axis] - 1) * Math.abs(leaf.strides()[axis]);
        }
        return span;
    }

    /** The room that it takes if no leaves interleave. */
    long roomBytes() {
        long bytes = 0;
        for (int k = 0; k < starts.length; k++) {
            bytes += inLines(ends[k] - starts[k]);
        }
        return bytes;
    }

    private static long inLines(long bytes) {
        return Math.ceilDiv(bytes, Caches.CACHE_LINE) * Caches.CACHE_LINE;
    }

    @Override
    public long axes() {
        long axes = 0;
        for (int k = 0; k < starts.length; k++) {
            axes |= leaves.get(k).axes();
        }
        return axes;
    }

    @Override
    @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"})
    public void run(Walk walk) {
        long free = roomOffset;
        for (long left = -1L >>> -starts.length; left != 0; ) {
            int first = Long.numberOfTrailingZeros(left);
            MemorySegment file = walk.memoryOf(leaves.get(first));
            long start = walk.offsetOf(leaves.get(first)) + starts[first];
            long end = start;
            long joined = 0;
            for (int k = first; k < starts.length; k++) {
                long at = walk.offsetOf(leaves.get(k));
                boolean touches = at + starts[k] <= end && at + ends[k] >= start;
                if ((left >>> k & 1) != 0 && touches && walk.memoryOf(leaves.get(k)) == file) {
                    start = Math.min(start, at + starts[k]);
                    end = Math.max(end, at + ends[k]);
                    joined |= 1L << k;
                }
            }
            MemorySegment.copy(file, start, walk.frame().room, free, end - start);
            for (long rest = joined; rest != 0; rest &= rest - 1) {
                walk.copied(leaves.get(Long.numberOfTrailingZeros(rest)), free - start);
            }
            free += inLines(end - start);
            left &= ~joined;
        }
    }

    @Override
    public void addKernels(List<Specialisation<?>> kernels) {}

    @Override
    public void explain(Outline out) {
        out.add("copy the bytes that "
                + (starts.length == 1 ? "a mapped operand spans" : starts.length + " mapped operands span"));
    }
}
