package dev.weft.memory.operation;

import dev.weft.memory.Threads;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Numbers;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.plan.DirectCopy;
import dev.weft.memory.plan.FillPattern;
import dev.weft.views.index.Patch;
import org.jspecify.annotations.Nullable;

/** Samples that were found to fit both a batch and their home, which is the tensor that their offsets count in. */
public final class Batch {
    /** The lines of a larger sample would keep the JVM from a safepoint for too long. */
    private static final long LARGEST_DIRECT = 16 << 20;

    /** A sample that a direct copy loses more nanoseconds on is worth its views, and perhaps a plan. */
    private static final long MOST_LOSS = 1000;

    /** For each axis of a sample, its ranges, or null if it is copied whole. */
    private final @Nullable SampleRanges[] ranges;

    private final Expression home;
    private final Expression batch;

    /** The one of those two that is written. */
    private final Operand target;

    /** What the batch is padded with, or null if it is the source. */
    private final @Nullable Number fill;

    /** The axes of the home before those of a sample: 1 if each sample has its own part of it, and else 0. */
    private final int lead;

    private Batch(@Nullable SampleRanges[] ranges, Expression source, Operand target, @Nullable Number fill) {
        this.ranges = ranges;
        this.home = fill == null ? Expression.of(target) : source;
        this.batch = fill == null ? source : Expression.of(target);
        this.target = target;
        this.fill = fill;
        this.lead = home.rank() - ranges.length;
    }

    public static Batch filling(SampleRanges[] given, Expression source, Operand batch, Number fill) {
        Arguments arguments = new Arguments(() -> "copy " + source.describe() + " to the batch " + batch.describe());
        @Nullable SampleRanges[] ranges = byAxis(arguments, given, source, Expression.of(batch));
        check(arguments, source, batch);
        try {
            Numbers.bitsOf(fill, batch.dtype());
        } catch (IllegalArgumentException e) {
            throw arguments.refuse(String.valueOf(e.getMessage()));
        }
        return new Batch(ranges, source, batch, fill);
    }

    public static Batch emptying(SampleRanges[] given, Expression batch, Operand target) {
        Arguments arguments = new Arguments(() -> "copy the batch " + batch.describe() + " to " + target.describe());
        @Nullable SampleRanges[] ranges = byAxis(arguments, given, Expression.of(target), batch);
        check(arguments, batch, target);
        return new Batch(ranges, batch, target, null);
    }

    private static void check(Arguments arguments, Expression source, Operand target) {
        if (Conversions.dropsImaginary(source.dtype(), target.dtype())) {
            throw arguments.refuse(Conversions.DROPS_IMAGINARY);
        }
        arguments.requireWritable(target);
        Arguments.requireAccessible(source);
    }

    /** Sorts the ranges by axis, and checks them and the shapes against each other. */
    private static @Nullable SampleRanges[] byAxis(
            Arguments arguments, SampleRanges[] given, Expression home, Expression batch) {
        int rank = batch.rank() - 1;
        int lead = home.rank() - rank;
        int count = given[0].count();
        if (rank < 1) {
            throw arguments.refuse("a batch needs an axis for its samples, and at least one more");
        }
        if (lead != 0 && lead != 1) {
            throw arguments.refuse(
                    home.describe() + " needs the rank of a sample, " + rank + ", or of the batch, " + batch.rank());
        }
        if (batch.extent(0) != count || (lead == 1 && home.extent(0) != count)) {
            Expression wrong = batch.extent(0) != count ? batch : home;
            throw arguments.refuse(
                    "there are offsets for " + count + " samples, and " + wrong.describe() + " has " + wrong.extent(0));
        }
        @Nullable SampleRanges[] ranges = new SampleRanges[rank];
        for (SampleRanges along : given) {
            if (along.axis() < -rank || along.axis() >= rank) {
                throw arguments.refuse("axis " + along.axis() + " is outside the rank of a sample, " + rank);
            }
            int axis = Math.floorMod(along.axis(), rank);
            if (ranges[axis] != null) {
                throw arguments.refuse("axis " + axis + " is named twice");
            }
            ranges[axis] = along;
        }
        for (int axis = 0; axis < rank; axis++) {
            SampleRanges along = ranges[axis];
            long extent = home.extent(lead + axis);
            long room = batch.extent(1 + axis);
            if (along == null && extent != room) {
                throw arguments.refuse("axis " + axis + " of a sample has no offsets, and its extents, " + extent
                        + " and " + room + " in the batch, differ");
            }
            String misfit = along == null ? "" : along.misfit(extent, room);
            if (!misfit.isEmpty()) {
                throw new IndexOutOfBoundsException(arguments.name().get() + ": " + misfit);
            }
        }
        return ranges;
    }

    private Expression source() {
        return fill == null ? batch : home;
    }

    public void run(Threads threads, Settings settings) {
        if (batch.size() == 0) {
            return;
        }
        // Samples and their padding are not written in row-major order, which a batch that may repeat elements needs.
        if (!source().overlaps(target) && (fill == null || target.isOneToOne())) {
            runApart(threads, settings);
            return;
        }
        // The batch is set apart, since the home may be a whole data set.
        boolean alone = Workers.of(threads, settings, batch.byteSize(), source().leavesAnd(target))
                        .count()
                == 1;
        Threads used = alone ? Threads.one() : threads;
        try (Temporaries temporaries = new Temporaries(used, settings)) {
            if (fill == null) {
                new Batch(ranges, Expression.of(temporaries.copyOf(batch)), target, null).runApart(used, settings);
            } else {
                temporaries.writeThrough(target, held -> new Batch(ranges, home, held, fill).runApart(used, settings));
            }
        }
    }

    private void runApart(Threads threads, Settings settings) {
        int count = (int) batch.extent(0);
        Workers workers = Workers.of(threads, settings, batch.byteSize(), source().leavesAnd(target));
        if (workers.count() == 1) {
            copy(0, count, Threads.one(), settings);
        } else if (count >= workers.count() && mayRunInAnyOrder()) {
            workers.share(count, (first, end) -> copy((int) first, (int) end, Threads.one(), settings));
        } else {
            boolean sharesSamples =
                    Workers.of(threads, settings, batch.byteSize() / count).count() > 1;
            copy(0, count, sharesSamples ? threads : Threads.one(), settings);
        }
    }

    private boolean mayRunInAnyOrder() {
        boolean apart = lead == 1;
        for (int axis = 0; fill == null && !apart && axis < ranges.length; axis++) {
            SampleRanges along = ranges[axis];
            apart = along != null && along.areApart();
        }
        return fill != null || (apart && target.isOneToOne());
    }

    private void copy(int first, int end, Threads threads, Settings settings) {
        if (threads.count() > 1 || !copiedDirectly(first, end, settings)) {
            for (int sample = first; sample < end; sample++) {
                copyThroughViews(sample, threads, settings);
            }
        }
    }

    /** Sets up the loops of one sample, and runs them on each. Returns false if the views are not made for that. */
    private boolean copiedDirectly(int first, int end, Settings settings) {
        boolean fills = fill != null;
        Operand source = source().stored();
        if (source == null) {
            return false;
        }
        Patch inHome = PatchCopy.chain(fills ? source : target).patch();
        Patch inBatch = PatchCopy.chain(fills ? target : source).patch();
        if (inHome == null
                || inBatch == null
                || inHome.fill() != null
                || inBatch.fill() != null
                || !target.isOneToOne()
                || !DirectCopy.suits(source, target)
                || batch.byteSize() / batch.extent(0) > LARGEST_DIRECT) {
            return false;
        }
        FillPattern pattern = fill == null ? null : FillPattern.of(fill, target.format(), target.format());
        DirectCopy copy = new DirectCopy(source, target, pattern, settings);
        Cut cuts = null;
        for (int axis = ranges.length - 1; axis >= 0; axis--) {
            SampleRanges along = ranges[axis];
            long room = batch.extent(1 + axis);
            long homeStride = inHome.stride(lead + axis);
            long batchStride = inBatch.stride(1 + axis);
            DirectCopy.Axis loop = copy.around(
                    room,
                    0,
                    along == null ? room : 0,
                    fills ? homeStride : batchStride,
                    fills ? batchStride : homeStride);
            cuts = along == null ? cuts : new Cut(along, loop, homeStride, cuts);
        }
        for (Cut cut = cuts; cut != null; cut = cut.next) {
            cut.loop.setLength(cut.ranges.longest());
        }
        if (!copy.hasRuns() && copy.loss() > MOST_LOSS) {
            return false;
        }
        long homeStep = lead == 0 ? 0 : inHome.stride(0);
        long batchStep = inBatch.stride(0);
        for (int sample = first; sample < end; sample++) {
            long atHome = inHome.origin() + sample * homeStep;
            long atBatch = inBatch.origin() + sample * batchStep;
            for (Cut cut = cuts; cut != null; cut = cut.next) {
                atHome += cut.ranges.offset(sample) * cut.homeStride;
                cut.loop.setLength(cut.ranges.length(sample));
            }
            copy.run(fills ? atHome : atBatch, fills ? atBatch : atHome);
        }
        PatchCopy.reportFaults(source, target);
        return true;
    }

    /** An axis whose loop changes from sample to sample, and the next such axis. */
    private record Cut(
            SampleRanges ranges,
            DirectCopy.Axis loop,
            long homeStride,
            @Nullable Cut next) {}

    private void copyThroughViews(int sample, Threads threads, Settings settings) {
        Expression atHome = lead == 0 ? home : home.select(0, sample);
        Expression atBatch = batch.select(0, sample);
        for (int axis = 0; axis < ranges.length; axis++) {
            SampleRanges along = ranges[axis];
            if (along == null) {
                continue;
            }
            long length = along.length(sample);
            long padding = atBatch.extent(axis) - length;
            if (fill != null && padding > 0) {
                Copy.fill(fill, atBatch.narrow(axis, length, padding).leader(), threads, settings);
            }
            atHome = atHome.narrow(axis, along.offset(sample), length);
            atBatch = padding == 0 ? atBatch : atBatch.narrow(axis, 0, length);
        }
        Evaluation.run(fill == null ? atBatch : atHome, (fill == null ? atHome : atBatch).leader(), threads, settings);
    }
}
