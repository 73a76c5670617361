package dev.weft.memory.operation;

import dev.weft.memory.Threads;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.PageFaults;
import dev.weft.memory.kernel.copy.Sides;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.plan.CopyKey;
import dev.weft.memory.plan.DirectCopy;
import dev.weft.memory.plan.FillPattern;
import dev.weft.memory.plan.LineKernels;
import dev.weft.memory.plan.PatchKey;
import dev.weft.memory.plan.Plan;
import dev.weft.memory.plan.PlanCredit;
import dev.weft.memory.plan.Planner;
import dev.weft.memory.plan.RunMover;
import dev.weft.views.index.Aliasing;
import dev.weft.views.index.Layers;
import dev.weft.views.index.Loop;
import dev.weft.views.index.Patch;
import org.jspecify.annotations.Nullable;

/**
 * A small copy on one thread, from a {@link Patch} to a strided view that lies apart from it. It needs no index maps, and
 * no plan unless {@link PlanCredit} buys one, which makes shapes cheap that change on every call.
 */
record PatchCopy(Operand source, Patch in, Operand target, Patch out, Settings settings) {
    /** Past this a plan costs little beside the copy. */
    private static final int MOST_BYTES = 1 << 20;

    private static final int LONGEST_SHORT_CAST = 2048;

    /** Runs a copy of this kind in which a view is new, and returns false for any other. */
    static boolean ranIfFresh(Operand source, Operand target, Threads threads, Settings settings) {
        PatchCopy copy =
                chain(source).isFresh() || chain(target).isFresh() ? of(source, target, threads, settings) : null;
        if (copy != null) {
            copy.run();
        }
        return copy != null;
    }

    /** Null if the copy is not of this kind. */
    static @Nullable PatchCopy of(Operand source, Operand target, Threads threads, Settings settings) {
        if (!isSmall(source.size(), Math.max(source.width(), target.width()), threads, settings)
                || !DirectCopy.suits(source, target)
                || chain(target).aliasing() != Aliasing.NONE) {
            return null;
        }
        Patch in = chain(source).patch();
        Patch out = in == null ? null : chain(target).patch();
        return in == null || out == null || out.fill() != null || mayOverlap(source, in, target, out)
                ? null
                : new PatchCopy(source, in, target, out, settings);
    }

    /** Fills a new view that is small and dense, and returns false for any other. */
    static boolean filled(Number value, Operand target, Threads threads, Settings settings) {
        boolean suits = chain(target).isFresh()
                && !target.isPacked()
                && isSmall(target.size(), target.width(), threads, settings);
        Patch out = suits ? chain(target).patch() : null;
        if (out == null || !out.isDense()) {
            return false;
        }
        new RunMover(target.segment(), target.segment(), target.width())
                .fill(
                        FillPattern.of(value, target.format(), target.format()),
                        out.origin() * target.width(),
                        target.size() * target.width());
        reportFaults(target, target);
        return true;
    }

    private static boolean isSmall(long size, int width, Threads threads, Settings settings) {
        return size > 0
                && Math.min(size, Integer.MAX_VALUE) * width <= MOST_BYTES
                && (threads.count() == 1 || size * width < 2 * settings.bytes(Knob.THREAD_KIB));
    }

    static Layers chain(Operand operand) {
        return Layers.of(operand.layout());
    }

    /** False only where {@code Overlap} would say so too, which needs the maps. */
    private static boolean mayOverlap(Operand source, Patch in, Operand target, Patch out) {
        if (source.isMapped() && target.isMapped()) {
            return true;
        }
        long read = source.segment().address();
        long written = target.segment().address();
        return source.segment().asOverlappingSlice(target.segment()).isPresent()
                && read + in.lowest() * source.width() < written + (out.highest() + 1) * target.width()
                && written + out.lowest() * target.width() < read + (in.highest() + 1) * source.width();
    }

    /** Runs views that have no maps yet. Their plan, if they get one, is remembered by their patches. */
    private void run() {
        if (in.isOneRun() && out.isDense() && (!converts() || isShortCast())) {
            copyRun();
        } else {
            runLoops();
        }
        reportFaults(source, target);
    }

    static void reportFaults(Operand source, Operand target) {
        if (source.isMapped() || target.isMapped()) {
            PageFaults.report();
        }
    }

    private boolean converts() {
        return !source.format().equals(target.format());
    }

    /** While there is credit, a cast gets a plan, whose native kernel is quick from its first call. */
    private boolean isShortCast() {
        return in.inside().size() <= LONGEST_SHORT_CAST && PlanCredit.hasRunOut();
    }

    private Sides sides() {
        return Sides.of(source.segment(), target.segment());
    }

    /** No plan could do this much faster, and finding one would take longer. */
    private void copyRun() {
        long width = target.width();
        long start = out.origin() * width;
        long before = in.runStart() * width;
        long length = in.inside().size() * width;
        long from = in.origin() * source.width();
        RunMover runs = new RunMover(source.segment(), target.segment(), target.width());
        if (length > 0 && converts()) {
            LineKernels.of(source.format(), target.format(), sides(), settings)
                    .cast(
                            source.segment(),
                            from,
                            target.segment(),
                            start + before,
                            Loop.ONCE,
                            in.inside().size());
        } else if (length > 0) {
            runs.copy(from, start + before, length);
        }
        FillPattern fill = fill();
        if (fill != null) {
            runs.fill(fill, start, before);
            runs.fill(fill, start + before + length, target.size() * width - before - length);
        }
    }

    private void runLoops() {
        PatchKey key = new PatchKey(in, out, source.format(), target.format(), sides(), settings);
        Plan plan = Planner.known(key);
        if (plan == null) {
            if (ranDirectly()) {
                return;
            }
            plan = Planner.make(key, CopyKey.of(source, target, settings));
        }
        plan.run(source.segment(), in.origin() * source.width(), target.segment(), out.origin() * target.width());
    }

    /** Runs without a plan unless it is to get one, and returns whether it did. */
    boolean ranDirectly() {
        DirectCopy copy = new DirectCopy(source, target, fill(), settings);
        for (int axis = source.rank() - 1; axis >= 0; axis--) {
            copy.around(
                    source.extent(axis), in.before(axis), in.inside().extent(axis), in.stride(axis), out.stride(axis));
        }
        if (PlanCredit.buysPlan(copy)) {
            return false;
        }
        copy.run(in.origin(), out.origin());
        reportFaults(source, target);
        return true;
    }

    private @Nullable FillPattern fill() {
        Number fill = in.fill();
        return fill == null ? null : FillPattern.of(fill, source.format(), target.format());
    }
}
