package dev.weft.memory.kernel;

import dev.weft.memory.element.Format;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** A kernel that moves one cell at a time, and so takes any grid: short, strided or listed. */
public interface ScalarKernel extends Kernel {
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
    static ScalarKernel moving(long cellBytes, Sides sides) {
        if (cellBytes > ScalarTemplate.LONGEST_CELL) {
            return new BulkKernel(cellBytes);
        }
        return of(new ScalarTemplate.Key((int) cellBytes, null, null, sides));
    }

    /** The kernel that converts elements of real types. */
    static ScalarKernel casting(Format from, Format to, Sides sides) {
        return of(new ScalarTemplate.Key(from.width(), from, to, sides));
    }

    private static ScalarKernel of(ScalarTemplate.Key key) {
        return Templates.instance(MethodHandles.lookup(), ScalarKernel.class, ScalarTemplate.class, key);
    }
}
