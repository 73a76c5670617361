package dev.weft.memory.kernel.copy;

import dev.weft.memory.element.Format;
import dev.weft.memory.kernel.Templates;
import dev.weft.views.index.Loop;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * A kernel that moves one cell at a time, and so takes any grid: short, strided or listed. One that was made for given
 * {@code columns} takes only their steps.
 */
public interface ScalarKernel extends Kernel {
    /** A longer cell is more than two moves, and goes to the JVM's own copy. */
    int LONGEST_CELL = 16;

    /** Moves {@code count} cells, in order. */
    void line(
            MemorySegment source,
            long from,
            long sourceStep,
            MemorySegment target,
            long to,
            long targetStep,
            int count);

    /** The kernel that copies cells of so many bytes. */
    static ScalarKernel moving(long cellBytes, Sides sides, @Nullable Loop columns) {
        return cellBytes > LONGEST_CELL ? new BulkKernel(cellBytes) : of((int) cellBytes, null, null, sides, columns);
    }

    /** The kernel that converts elements of real types. */
    static ScalarKernel casting(Format from, Format to, Sides sides, @Nullable Loop columns) {
        return of(from.width(), from, to, sides, columns);
    }

    private static ScalarKernel of(
            int cellBytes, @Nullable Format from, @Nullable Format to, Sides sides, @Nullable Loop columns) {
        ConstantSteps steps = columns == null ? null : ConstantSteps.of(columns, ScalarTemplate.UNROLLED_CELLS);
        ScalarTemplate.Key key = new ScalarTemplate.Key(cellBytes, from, to, sides, steps);
        return Templates.instance(MethodHandles.lookup(), ScalarKernel.class, ScalarTemplate.class, key);
    }
}
