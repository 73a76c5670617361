package dev.weft.memory.plan.formula;

import dev.weft.memory.kernel.copy.Sides;
import dev.weft.memory.kernel.formula.JavaRoutine;
import dev.weft.memory.kernel.formula.RoutineKernel;
import dev.weft.memory.kernel.stubs.Stubs;
import dev.weft.memory.kernel.stubs.StubsLoader;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.plan.TileCopy;
import dev.weft.memory.plan.formula.TileLayout.Computing;
import dev.weft.memory.plan.formula.TileLayout.Copying;
import dev.weft.views.index.Loop;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the kernels for the steps of one formula's tiles.
 *
 * @param footprint the bytes that the whole job reads and writes
 * @param stubs null if its routines run in Java
 */
record Kernels(FormulaKey key, long footprint, @Nullable Stubs stubs) {
    static Kernels of(FormulaKey key) {
        long footprint = key.footprint();
        Stubs stubs = StubsLoader.forComputing(key.settings(), footprint);
        return new Kernels(key, footprint, stubs != null && stubs.compiles() ? stubs : null);
    }

    /** The fewest bytes that an element may have where a routine reads or writes a row of them. */
    int narrowestPort(boolean wide) {
        return stubs == null ? JavaRoutine.narrowestPort(wide, key.settings()) : wide ? Integer.BYTES : 1;
    }

    /** Whether a routine can gather, and widens a float16 in one instruction. */
    boolean isNative() {
        return stubs != null;
    }

    Place placeOf(Region region, int operand) {
        return Place.of(region, operand, key.operands().get(operand), stubs != null && operand < region.operands() - 1);
    }

    Action actionOf(TileLayout.Step step) {
        return step instanceof SpanCopy copy
                ? copy
                : step instanceof Computing computing ? compute(computing) : copy((Copying) step);
    }

    private Action compute(Computing step) {
        // Arithmetic hides some of the misses that a copy waits for, so ordinary stores stay ahead a little longer.
        boolean streams = step.places().getLast().operand() != Place.SCRATCH
                && !key.inPlace()
                && footprint >= key.settings().bytes(Knob.STREAM_KIB) * 9 / 8;
        RoutineKernel kernel = stubs != null
                ? stubs.computer(step.routine(), step.sweep(), streams)
                : new JavaRoutine(step.routine(), step.sweep(), key.settings());
        return new Action.Compute(kernel, step.sweep(), step.places(), step.axes());
    }

    private Action copy(Copying step) {
        Place from = step.from();
        Place to = step.to();
        List<Loop> loops = new ArrayList<>();
        for (int axis = 0; axis < step.extents().length; axis++) {
            loops.add(Loop.of(step.extents()[axis], from.strides()[axis], to.strides()[axis]));
        }
        Sides sides = new Sides(from.kind(), to.kind(), from.inEntries(), to.inEntries());
        boolean intoScratch = to.operand() == Place.SCRATCH;
        return new Action.Stage(
                new TileCopy(loops, from.format(), to.format(), sides, intoScratch, footprint, key.settings()),
                from,
                to);
    }
}
