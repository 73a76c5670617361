package dev.weft.memory.plan;

import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.PageFaults;
import dev.weft.memory.kernel.copy.ScalarKernel;
import dev.weft.memory.kernel.copy.Sides;
import dev.weft.memory.machine.Settings;
import dev.weft.views.index.Loop;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A copy with no plan: the loops that one would write by hand, for a strided box and a margin of one fill around it. It
 * takes nanoseconds to set up where a plan takes microseconds, and has no tiles, threads or native kernels.
 *
 * <p>It serves one thread. The two sides must not overlap, the target must be one-to-one, and the size must fit an
 * int. The caller reports {@link PageFaults}.
 */
public final class DirectCopy {
    // What a plan may save, in nanoseconds for a call and for a line, and in elements for each nanosecond.
    private static final int SET_UP_NANOS = 32;
    private static final int LINE_NANOS = 6;
    private static final int ADJACENT_CASTS = 8;
    private static final int SPREAD_ELEMENTS = 2;

    /** One loop, or several merged. Of its turns, {@code count} from {@code before} on are copied, and the rest filled. */
    public static final class Axis {
        private final @Nullable Axis inner;
        private final long sourceStep;
        private final long targetStep;

        /** The turns for each index of the outermost of the merged loops. */
        private long unit = 1;

        private long extent;
        private long before;
        private long count;

        /** Whether all turns together write one run. */
        private final boolean writesRun;

        private Axis(@Nullable Axis inner, long sourceStep, long targetStep, int width) {
            this.inner = inner;
            this.sourceStep = sourceStep;
            this.targetStep = targetStep;
            this.writesRun = inner == null
                    ? targetStep == width
                    : inner.writesRun && targetStep == inner.extent * inner.targetStep;
        }

        /** Changes how many indices are copied. */
        public void setLength(long length) {
            count = length * unit;
        }
    }

    private final Operand source;
    private final Operand target;
    private final Settings settings;
    private final int sourceWidth;
    private final int targetWidth;
    private final boolean converts;
    private final RunMover runs;
    private final @Nullable FillPattern fill;

    /** A single element, until loops are put {@link #around} it. */
    private Axis outermost;

    private @Nullable LineKernels kernels;
    private @Nullable LineKernels fillKernels;

    /**
     * Takes the memory and the formats of two operands that it {@link #suits}, and not their layouts.
     *
     * @param fill null to leave the margin as it is
     */
    public DirectCopy(Operand source, Operand target, @Nullable FillPattern fill, Settings settings) {
        this.source = source;
        this.target = target;
        this.settings = settings;
        this.sourceWidth = source.width();
        this.targetWidth = target.width();
        this.converts = !source.format().equals(target.format());
        this.fill = fill;
        this.runs = new RunMover(source.segment(), target.segment(), targetWidth);
        this.outermost = new Axis(null, sourceWidth, targetWidth, targetWidth);
        outermost.extent = 1;
        outermost.count = 1;
    }

    /** Complex elements that change are left to plans, which take them apart, and so are packed fields. */
    public static boolean suits(Operand source, Operand target) {
        boolean whole = source.format().equals(target.format())
                || !(source.dtype().isComplex() || target.dtype().isComplex());
        return whole && !source.isPacked() && !target.isPacked();
    }

    /**
     * Puts a loop around those that there are, with strides that count elements. A loop whose length will {@linkplain
     * Axis#setLength change} must start with a count of 0.
     */
    public Axis around(long extent, long before, long count, long sourceStride, long targetStride) {
        Axis axis = outermost;
        if (extent == 1 && count == 1) {
            return axis;
        }
        long sourceStep = sourceStride * sourceWidth;
        long targetStep = targetStride * targetWidth;
        boolean whole = axis.count == axis.extent;
        if (whole
                && (count == 1 || sourceStep == axis.extent * axis.sourceStep)
                && targetStep == axis.extent * axis.targetStep) {
            axis.unit = axis.extent;
        } else {
            axis = new Axis(whole && axis.extent == 1 ? null : axis, sourceStep, targetStep, targetWidth);
            outermost = axis;
        }
        axis.extent = extent * axis.unit;
        axis.before = before * axis.unit;
        axis.setLength(count);
        return axis;
    }

    /** Whether its lines are adjacent elements on both sides, and long enough for a call each. */
    public boolean hasRuns() {
        Axis line = outermost;
        while (line.inner != null) {
            line = line.inner;
        }
        return isRun(line) && line.extent * line.targetStep > ScalarKernel.LONGEST_CELL;
    }

    private boolean isRun(Axis line) {
        return line.writesRun && line.sourceStep == sourceWidth;
    }

    /** About how many nanoseconds longer it takes than the best plan might. */
    public long loss() {
        long lines = 1;
        Axis line = outermost;
        for (; line.inner != null; line = line.inner) {
            lines *= fill == null || line.writesRun ? line.count : line.extent;
        }
        long each = !isRun(line) ? line.extent / SPREAD_ELEMENTS : converts ? line.count / ADJACENT_CASTS : 0;
        return SET_UP_NANOS + lines * (LINE_NANOS + each);
    }

    /** Runs from the first element of the source's box, and the first of the target with its margin. */
    public void run(long first, long firstWritten) {
        Axis axis = outermost;
        long from = first * sourceWidth;
        long to = firstWritten * targetWidth;
        if (axis.inner != null || converts || !isRun(axis) || axis.before > 0) {
            copy(axis, from, to);
            return;
        }
        // A sequence and its padding are so little work that the calls of the general case would show.
        long bytes = axis.count * targetWidth;
        if (bytes > 0) {
            runs.copy(from, to, bytes);
        }
        if (fill != null) {
            runs.fill(fill, to + bytes, axis.extent * targetWidth - bytes);
        }
    }

    /** The box goes before its margin, so a source that cannot be read leaves the target as it was. */
    private void copy(Axis axis, long from, long to) {
        Axis inner = axis.inner;
        long start = to + axis.before * axis.targetStep;
        if (inner == null) {
            copyRows(1, 0, 0, axis, from, start);
        } else if (inner.inner == null && (fill == null || inner.count == inner.extent)) {
            copyRows(
                    axis.count, axis.sourceStep, axis.targetStep, inner, from, start + inner.before * inner.targetStep);
        } else {
            for (long turn = 0; turn < axis.count; turn++) {
                copy(inner, from + turn * axis.sourceStep, start + turn * axis.targetStep);
            }
        }
        if (fill != null) {
            fill(fill, axis, to, axis.before);
            fill(fill, axis, start + axis.count * axis.targetStep, axis.extent - axis.before - axis.count);
        }
    }

    private void copyRows(long rows, long sourceStep, long targetStep, Axis line, long from, long to) {
        if (rows == 0 || line.count == 0) {
            return;
        }
        long bytes = line.count * line.targetStep;
        if (!converts && isRun(line) && (rows <= ScalarKernel.LONGEST_CELL || bytes > ScalarKernel.LONGEST_CELL)) {
            runs.copyRows(from, sourceStep, to, targetStep, (int) rows, bytes);
            return;
        }
        MemorySegment in = source.segment();
        MemorySegment out = target.segment();
        if (kernels == null) {
            kernels = LineKernels.of(source.format(), target.format(), Sides.of(in, out), settings);
        }
        Loop outer = rows == 1 ? Loop.ONCE : Loop.of(rows, sourceStep, targetStep);
        if (converts && isRun(line)) {
            kernels.cast(in, from, out, to, outer, line.count);
        } else {
            kernels.move(in, from, out, to, outer, Loop.of(line.count, line.sourceStep, line.targetStep));
        }
    }

    private void fill(FillPattern pattern, Axis axis, long to, long turns) {
        if (turns == 0) {
            return;
        }
        if (axis.writesRun) {
            runs.fill(pattern, to, turns * axis.targetStep);
        } else {
            fillApart(pattern, axis, to, turns);
        }
    }

    private void fillApart(FillPattern pattern, Axis axis, long to, long turns) {
        MemorySegment out = target.segment();
        if (axis.inner != null) {
            for (long turn = 0; turn < turns; turn++) {
                fill(pattern, axis.inner, to + turn * axis.targetStep, axis.inner.extent);
            }
            return;
        }
        if (fillKernels == null) {
            fillKernels = LineKernels.of(target.format(), target.format(), Sides.of(pattern.element(), out), settings);
        }
        fillKernels.move(pattern.element(), 0, out, to, Loop.ONCE, Loop.of(turns, 0, axis.targetStep));
    }
}
