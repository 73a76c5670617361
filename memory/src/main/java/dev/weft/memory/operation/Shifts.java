package dev.weft.memory.operation;

import dev.weft.memory.execution.Operand;
import dev.weft.memory.tile.Tile;
import dev.weft.views.index.Periods;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How far the tiles of some operands lie from each other, so that equal tiles can share a plan and take no view step. */
public final class Shifts {
    /** The period of an axis on which the operands' periods do not divide each other. Only 0 is a multiple of it. */
    private static final long NEVER = Long.MAX_VALUE;

    /** For each axis, the positions after which every operand repeats. */
    private final long[] periods;

    /** For each operand, the bytes of that move along each axis. */
    private final long[][] steps;

    private Shifts(long[] periods, long[][] steps) {
        this.periods = periods;
        this.steps = steps;
    }

    /** Null unless all have memory, and strides that may be nested. They have this rank, and share their extents. */
    public static @Nullable Shifts of(List<Operand> operands, int rank) {
        Periods[] each = new Periods[operands.size()];
        long[] periods = new long[rank];
        for (int k = 0; k < each.length; k++) {
            Periods own = Periods.of(operands.get(k).map());
            if (own == null) {
                return null;
            }
            each[k] = own;
            for (int axis = 0; axis < rank; axis++) {
                periods[axis] = Math.max(periods[axis], own.period(axis));
            }
        }
        long[][] steps = new long[each.length][rank];
        for (int axis = 0; axis < rank; axis++) {
            periods[axis] = Math.max(periods[axis], 1);
            for (int k = 0; k < each.length; k++) {
                long own = each[k].period(axis);
                periods[axis] = periods[axis] % own == 0 ? periods[axis] : NEVER;
                steps[k][axis] = periods[axis]
                        / own
                        * each[k].step(axis)
                        * operands.get(k).unit();
            }
        }
        return new Shifts(periods, steps);
    }

    /** Whether what starts at this position of an axis is laid out as what starts at 0. */
    public boolean repeatsAt(int axis, long start) {
        return periods[axis] == 1 || start % periods[axis] == 0;
    }

    public boolean repeatsAt(Tile tile) {
        for (int axis = 0; axis < periods.length; axis++) {
            if (!repeatsAt(axis, tile.start(axis))) {
                return false;
            }
        }
        return true;
    }

    /** Adds each operand's bytes from 0 to such a position. */
    public void add(int axis, long start, long[] shifts) {
        long turns = periods[axis] == 1 ? start : start / periods[axis];
        for (int k = 0; k < steps.length; k++) {
            shifts[k] += turns * steps[k][axis];
        }
    }

    public void add(Tile tile, long[] shifts) {
        for (int axis = 0; axis < periods.length; axis++) {
            add(axis, tile.start(axis), shifts);
        }
    }
}
