package dev.weft.memory.kernel.copy;

import dev.weft.views.index.Loop;
import org.jspecify.annotations.Nullable;

/**
 * The bytes from one column to the next, as constants of a kernel. With them the JIT takes the bounds checks, which are
 * half of a step's instructions, out of the loop. That costs some set-up for each row, so only long rows get them.
 */
record ConstantSteps(long source, long target) {
    static final int FEWEST_STEPS = 16;

    /** Wider strides come from the extents of a tensor, and would make a kernel for each. */
    private static final int LONGEST = 64;

    /** For a kernel that takes so many columns a step, or null. */
    static @Nullable ConstantSteps of(Loop columns, int columnsPerStep) {
        ConstantSteps steps =
                new ConstantSteps(columns.source().step(), columns.target().step());
        boolean pays = columns.isEven() && columns.extent() >= (long) FEWEST_STEPS * columnsPerStep;
        return pays && Math.abs(steps.source) <= LONGEST && Math.abs(steps.target) <= LONGEST ? steps : null;
    }
}
