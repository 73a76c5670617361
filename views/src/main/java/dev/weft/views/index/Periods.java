package dev.weft.views.index;

import dev.weft.views.Shape;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a map of nested strides repeats itself. A move by an axis's period changes the element by that axis's step, wherever it
 * starts. So a tile that starts on whole periods is the tile at the origin with another base.
 */
public final class Periods {
    private final long[] periods;
    private final long[] steps;

    private Periods(int rank) {
        this.periods = new long[rank];
        this.steps = new long[rank];
        Arrays.fill(periods, 1);
    }

    /** Null if a stage is not strided, or a digit of the outermost lies across two axes. */
    public static @Nullable Periods of(IndexMap map) {
        Shape shape = map.shape();
        Periods found = new Periods(shape.rank());
        if (shape.size() == 0) {
            return found;
        }
        List<Stage> stages = map.stages().isEmpty()
                ? List.of(Strided.of(0, new long[] {shape.size()}, new long[] {1}))
                : map.stages();
        for (int k = 0; k < stages.size(); k++) {
            if (!(stages.get(k) instanceof Strided stage)) {
                return null;
            }
            if (k > 0) {
                found.follow(stage, shape);
            } else if (!found.split(stage, shape)) {
                return null;
            }
        }
        return found;
    }

    /** Gives each axis its digits. The first of them makes its step, and the others its period. */
    private boolean split(Strided nested, Shape shape) {
        int digit = nested.digits() - 1;
        long used = 1;
        for (int axis = shape.rank() - 1; axis >= 0; axis--) {
            for (long rest = shape.extent(axis); rest > 1; ) {
                long left = nested.extent(digit) / used;
                long taken = Math.min(left, rest);
                if (left % taken != 0 || rest % taken != 0) {
                    return false;
                }
                periods[axis] = shape.extent(axis) / rest;
                steps[axis] = nested.stride(digit) * used;
                rest /= taken;
                used = taken == left ? 1 : used * taken;
                digit -= taken == left ? 1 : 0;
            }
        }
        return true;
    }

    /** Only a move of the first digit passes through a further stage alike from every place. */
    private void follow(Strided stage, Shape shape) {
        for (int axis = 0; axis < steps.length; axis++) {
            long common = Arithmetic.gcd(Math.abs(steps[axis]), stage.period());
            long turns = stage.period() / common;
            boolean fits = stage.digits() > 0 && turns <= (shape.extent(axis) - 1) / periods[axis];
            steps[axis] = fits ? steps[axis] / common * stage.stride(0) : 0;
            periods[axis] = fits ? periods[axis] * turns : shape.extent(axis);
        }
    }

    /** The positions after which an axis repeats. With plain strides, that is 1. */
    public long period(int axis) {
        return periods[axis];
    }

    /** The elements from one period of an axis to the next. */
    public long step(int axis) {
        return steps[axis];
    }
}
