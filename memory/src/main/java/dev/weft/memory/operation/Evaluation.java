package dev.weft.memory.operation;

import dev.weft.memory.Threads;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Overlap;
import dev.weft.memory.execution.PageFaults;
import dev.weft.memory.execution.Specialisation;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.plan.Outline;
import dev.weft.memory.plan.formula.FormulaPlan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes an expression into a target of its shape. With a plan and on one thread, that allocates nothing. */
public final class Evaluation implements Planned {
    private final Settings settings;
    private final boolean resizes;

    /** Null if some operand has to be {@linkplain StagedEvaluation staged} or is resized, or the target is complex. */
    private final @Nullable FormulaPlan plan;

    public Evaluation(Expression source, Operand target, Settings settings) {
        this.settings = settings;
        this.resizes = source.resizes();
        this.plan = target.dtype().isComplex() ? null : FormulaPlan.find(source, target, settings);
    }

    public static void run(Expression source, Operand target, Threads threads, Settings settings) {
        Operand copied = source.copiedAs(target.dtype());
        if (copied != null) {
            Copy.run(copied, target, threads, settings);
        } else {
            new Evaluation(source, target, settings).runPlanned(source, target, threads);
        }
    }

    /** For any operands of the planned shape. It plans anew if they are arranged otherwise. */
    public void run(Expression source, Operand target, Threads threads) {
        if (plan != null && plan.fits(source, target)) {
            runPlanned(source, target, threads);
        } else {
            run(source, target, threads, settings);
        }
    }

    private void runPlanned(Expression source, Operand target, Threads threads) {
        if (source.size() == 0) {
            return;
        }
        Arguments.requireAccessible(source);
        boolean threatened = false;
        for (int k = 0; k < source.leaves().size(); k++) {
            threatened |= isThreatened(source.leaves().get(k), target);
        }
        if (threatened) {
            runOverlapping(source, target, threads);
        } else if (target.dtype().isComplex()) {
            run(source, target.real(), threads, settings);
            Copy.fill(0, target.imaginary(), threads, settings);
        } else if (plan == null) {
            if (!ResizedEvaluation.ran(source, target, threads, settings)) {
                StagedEvaluation.run(source, target, workers(source, target, threads, settings), settings);
            }
        } else if (threads.count() == 1) {
            plan.run(source, target, null, 0, 1);
            PageFaults.report();
        } else {
            runInParts(plan, source, target, workers(source, target, threads, settings));
        }
    }

    private static void runInParts(FormulaPlan plan, Expression source, Operand target, Workers workers) {
        int parts = workers.parts(Long.MAX_VALUE);
        workers.run(parts, part -> plan.run(source, target, null, part, parts));
    }

    /** Whether the target could change a leaf at another position than its own. */
    private static boolean isThreatened(Operand leaf, Operand target) {
        return Overlap.exists(leaf, target) && (target.dtype().isComplex() || !Overlap.isExact(leaf, target));
    }

    /** Sets the smaller side apart: the leaves that the target could change, or the result. */
    private void runOverlapping(Expression source, Operand target, Threads threads) {
        double threatened = 0;
        for (Operand leaf : source.leaves()) {
            double bytes = leaf.computed() != null
                    ? Double.POSITIVE_INFINITY
                    : leaf.distinct().byteSize();
            threatened += isThreatened(leaf, target) ? bytes : 0;
        }
        Threads used = workers(source, target, threads, settings).count() == 1 ? Threads.one() : threads;
        try (Temporaries temporaries = new Temporaries(used, settings)) {
            if (threatened >= target.byteSize()) {
                temporaries.writeThrough(target, held -> run(source, held, used, settings));
                return;
            }
            List<Operand> leaves = new ArrayList<>(source.leaves());
            leaves.replaceAll(leaf -> isThreatened(leaf, target) ? temporaries.copyOf(leaf) : leaf);
            run(source.withLeaves(source.shape(), leaves), target, used, settings);
        }
    }

    /** The threads that computing an expression for a target is worth. */
    public static Workers workers(Expression source, Operand target, Threads threads, Settings settings) {
        return Workers.of(threads, settings, source.work(), source.leavesAnd(target))
                .writing(target);
    }

    @Override
    public List<Specialisation<?>> kernels() {
        return plan == null ? List.of() : plan.kernels();
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public void explain(Outline out) {
        if (plan != null) {
            plan.explain(out);
        } else if (resizes) {
            out.add(
                    "a box at a time: weigh it along each resized axis in scratch memory, and compute the rest from there");
        } else {
            out.add(
                    "a tile at a time, since the target is complex or an operand does not come apart into strided boxes");
        }
    }
}
