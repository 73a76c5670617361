package dev.weft.memory.checkpoint;

import dev.weft.views.Shape;
import dev.weft.views.Slice;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A range on each axis of a shard. It is never empty. */
final class Region {
    private final long[] start;
    private final long[] end;

    private Region(long[] start, long[] end) {
        this.start = start;
        this.end = end;
    }

    static Region of(long[] origin, Shape shape) {
        long[] end = new long[origin.length];
        Arrays.setAll(end, axis -> origin[axis] + shape.extent(axis));
        return new Region(origin, end);
    }

    static Region all(Shape shape) {
        return of(new long[shape.rank()], shape);
    }

    /** Whether regions that all differ form a grid which covers a shape exactly once. */
    static boolean tile(Collection<Region> regions, Shape shape) {
        long cells = 1;
        for (int axis = 0; axis < shape.rank(); axis++) {
            Map<Long, Long> ends = new TreeMap<>();
            for (Region region : regions) {
                Long other = ends.put(region.start[axis], region.end[axis]);
                if (other != null && other != region.end[axis]) {
                    return false;
                }
            }
            long covered = 0;
            for (Map.Entry<Long, Long> range : ends.entrySet()) {
                covered = range.getKey() == covered ? range.getValue() : -1;
            }
            if (covered != shape.extent(axis)) {
                return false;
            }
            cells *= ends.size();
        }
        return cells == regions.size();
    }

    Shape shape() {
        return Shape.of(IntStream.range(0, start.length).mapToLong(this::extent).toArray());
    }

    long extent(int axis) {
        return end[axis] - start[axis];
    }

    /** The first axis with more than one index, or the rank if there is none. */
    int outerAxis() {
        int axis = 0;
        while (axis < start.length && extent(axis) == 1) {
            axis++;
        }
        return axis;
    }

    /** So many indices of an axis from an offset on, or as many as are left. */
    Region cut(int axis, long offset, long count) {
        Region part = new Region(start.clone(), end.clone());
        part.start[axis] += offset;
        part.end[axis] = Math.min(end[axis], part.start[axis] + count);
        return part;
    }

    boolean overlaps(Region other) {
        for (int axis = 0; axis < start.length; axis++) {
            if (other.end[axis] <= start[axis] || end[axis] <= other.start[axis]) {
                return false;
            }
        }
        return true;
    }

    /** What this region shares with one that it overlaps. */
    Region intersect(Region other) {
        Region shared = new Region(new long[start.length], new long[start.length]);
        Arrays.setAll(shared.start, axis -> Math.max(start[axis], other.start[axis]));
        Arrays.setAll(shared.end, axis -> Math.min(end[axis], other.end[axis]));
        return shared;
    }

    /** Where this region lands when one that holds it moves to another place. */
    Region moved(Region from, Region to) {
        long[] origin = new long[start.length];
        Arrays.setAll(origin, axis -> start[axis] - from.start[axis] + to.start[axis]);
        return of(origin, shape());
    }

    Slice[] slices() {
        Slice[] slices = new Slice[start.length];
        Arrays.setAll(slices, axis -> Slice.range(start[axis], end[axis]));
        return slices;
    }

    /** The row-major index of the first element in a shard of this shape. */
    long firstIn(Shape shard) {
        long index = 0;
        for (int axis = 0; axis < start.length; axis++) {
            index = index * shard.extent(axis) + start[axis];
        }
        return index;
    }

    /** The number of a shard's elements from the first of this region to its last. */
    long spanIn(Shape shard) {
        long distance = 0;
        for (int axis = 0; axis < start.length; axis++) {
            distance = distance * shard.extent(axis) + extent(axis) - 1;
        }
        return distance + 1;
    }

    boolean isRunIn(Shape shard) {
        return spanIn(shard) == shape().size();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Region that && Arrays.equals(start, that.start) && Arrays.equals(end, that.end);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(start) + Arrays.hashCode(end);
    }
}
