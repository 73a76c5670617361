package dev.weft.memory.plan.formula;

import dev.weft.memory.element.Format;
import dev.weft.memory.element.Numbers;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.formula.Routine;
import dev.weft.memory.tile.AxisOrder;
import dev.weft.memory.tile.Extents;
import dev.weft.views.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A box of positions in which each operand has plain strides, or reads as one fill. Its arrays never change. */
public final class Region {
    private final long[] extents;

    /** For each operand, the bytes from its base to its first element. */
    private final long[] offsets;

    /** For each operand, the bytes of a step along each axis. Those of a fill are 0. */
    private final long[][] strides;

    private final @Nullable Number[] fills;

    private final long fewestColumns;

    Region(long[] extents, long[] offsets, long[][] strides, @Nullable Number[] fills) {
        this(extents, offsets, strides, fills, Routine.SHORTEST_ROW);
    }

    private Region(long[] extents, long[] offsets, long[][] strides, @Nullable Number[] fills, long fewestColumns) {
        this.fewestColumns = fewestColumns;
        this.extents = extents;
        this.offsets = offsets;
        this.strides = strides;
        this.fills = fills;
    }

    /** The rank is at least 1 once it has been {@linkplain #inOrderOf ordered}. */
    public long[] extents() {
        return extents;
    }

    long size() {
        return Extents.size(extents, 0, extents.length);
    }

    /** So many positions make a row, even if an operand has to be staged for that. */
    long fewestColumns() {
        return fewestColumns;
    }

    int operands() {
        return offsets.length;
    }

    long offset(int operand) {
        return offsets[operand];
    }

    long[] strides(int operand) {
        return strides[operand];
    }

    @Nullable
    Number fill(int operand) {
        return fills[operand];
    }

    /** The operand with this index, as a view with the region's shape. */
    public Operand view(int index, Operand operand) {
        Shape shape = Shape.of(extents);
        Number fill = fills[index];
        if (fill != null) {
            Operand element = Operand.dense(
                    SegmentKinds.array(operand.dtype(), 1), Format.nativeOrder(operand.dtype()), Shape.of());
            Numbers.store(fill, element.format(), element.segment(), 0);
            return element.broadcast(shape);
        }
        return operand.withByteStrides(shape, strides[index], operand.base() + offsets[index]);
    }

    /** One bit for each axis along which an operand moves. */
    long axesOf(int operand) {
        long axes = 0;
        for (int axis = 0; axis < extents.length; axis++) {
            axes |= strides[operand][axis] != 0 && extents[axis] > 1 ? 1L << axis : 0;
        }
        return axes;
    }

    /** The positions along some of the axes. */
    long size(long axes) {
        long size = 1;
        for (int axis = 0; axis < extents.length; axis++) {
            size *= (axes >>> axis & 1) == 0 ? 1 : extents[axis];
        }
        return size;
    }

    /** The positions from {@code start} on, in steps that each may go along several axes. */
    Region part(long[] start, long[] counts, List<long[]> steps) {
        long[] moved = new long[offsets.length];
        long[][] stepped = new long[offsets.length][counts.length];
        for (int operand = 0; operand < moved.length; operand++) {
            moved[operand] = offsets[operand] + distance(operand, start);
            for (int axis = 0; axis < counts.length; axis++) {
                stepped[operand][axis] = distance(operand, steps.get(axis));
            }
        }
        return new Region(counts, moved, stepped, fills);
    }

    long distance(int operand, long[] position) {
        long distance = 0;
        for (int axis = 0; axis < extents.length; axis++) {
            distance += position[axis] * strides[operand][axis];
        }
        return distance;
    }

    /** So many positions of one axis. */
    Region narrow(int axis, long start, long count) {
        long[] moved = offsets.clone();
        for (int operand = 0; operand < moved.length; operand++) {
            moved[operand] += start * strides[operand][axis];
        }
        long[] fewer = extents.clone();
        fewer[axis] = count;
        return new Region(fewer, moved, strides, fills, fewestColumns);
    }

    /** Splits an axis into whole bundles of so many positions. A bundle and the axes after it then make one row. */
    Region bundled(int axis, long bundle) {
        long[] split = inserted(extents, axis, extents[axis] / bundle);
        split[axis + 1] = bundle;
        long[][] steps = new long[strides.length][];
        for (int operand = 0; operand < steps.length; operand++) {
            steps[operand] = inserted(strides[operand], axis, strides[operand][axis] * bundle);
        }
        return new Region(split, offsets, steps, fills, Extents.size(split, axis + 1, split.length));
    }

    private static long[] inserted(long[] values, int index, long value) {
        long[] longer = Arrays.copyOf(values, values.length + 1);
        System.arraycopy(values, index, longer, index + 1, values.length - index);
        longer[index] = value;
        return longer;
    }

    /** With one operand placed anew. */
    Region with(int operand, long offset, long[] steps, @Nullable Number fill) {
        Region changed = new Region(extents, offsets.clone(), strides.clone(), fills.clone());
        changed.offsets[operand] = offset;
        changed.strides[operand] = steps;
        changed.fills[operand] = fill;
        return changed;
    }

    /** The same positions, walked forward through one operand, and with neighbouring axes as one where all allow it. */
    public Region inOrderOf(int leader) {
        long[] start = new long[extents.length];
        long[] counts = new long[extents.length + 1];
        List<long[]> steps = new ArrayList<>();
        for (int axis : AxisOrder.slowestFirst(strides[leader])) {
            long[] step = new long[extents.length];
            step[axis] = strides[leader][axis] < 0 ? -1 : 1;
            start[axis] = step[axis] < 0 ? extents[axis] - 1 : 0;
            if (extents[axis] > 1 && !steps.isEmpty() && continues(steps.getLast(), step, extents[axis])) {
                counts[steps.size() - 1] *= extents[axis];
                steps.set(steps.size() - 1, step);
            } else if (extents[axis] > 1) {
                counts[steps.size()] = extents[axis];
                steps.add(step);
            }
        }
        if (steps.isEmpty()) {
            counts[0] = 1;
            steps.add(new long[extents.length]);
        }
        return part(start, Arrays.copyOf(counts, steps.size()), steps);
    }

    private boolean continues(long[] outer, long[] inner, long turns) {
        for (int operand = 0; operand < offsets.length; operand++) {
            if (distance(operand, outer) != turns * distance(operand, inner)) {
                return false;
            }
        }
        return true;
    }
}
