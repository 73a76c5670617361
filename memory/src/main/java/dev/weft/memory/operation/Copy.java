package dev.weft.memory.operation;

import dev.weft.memory.Threads;
import dev.weft.memory.element.Numbers;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Overlap;
import dev.weft.memory.execution.PageFaults;
import dev.weft.memory.execution.Specialisation;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.kernel.copy.VectorKernel;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.plan.CopyKey;
import dev.weft.memory.plan.Outline;
import dev.weft.memory.plan.Plan;
import dev.weft.memory.plan.Planner;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A copy or a cast between two views of one shape, with its plan. On one thread it allocates nothing. */
public final class Copy implements Planned {
    private final CopyKey key;
    private final Plan plan;

    public Copy(Operand source, Operand target, Settings settings) {
        this.key = CopyKey.of(source, target, settings);
        this.plan = Planner.find(key);
    }

    private Copy(CopyKey key, Plan plan) {
        this.key = key;
        this.plan = plan;
    }

    /** Copies by a plan that is remembered or worth making, and else {@linkplain PatchCopy without one}. */
    public static void run(Operand source, Operand target, Threads threads, Settings settings) {
        if (PatchCopy.ranIfFresh(source, target, threads, settings)) {
            return;
        }
        CopyKey key = CopyKey.of(source, target, settings);
        Plan known = Planner.known(key);
        if (known != null) {
            new Copy(key, known).run(source, target, threads);
        } else {
            runUnknown(source, target, threads, key);
        }
    }

    private static void runUnknown(Operand source, Operand target, Threads threads, CopyKey key) {
        PatchCopy small = PatchCopy.of(source, target, threads, key.settings());
        if (small == null || !small.ranDirectly()) {
            new Copy(key, Planner.make(key)).run(source, target, threads);
        }
    }

    /** Sets every element that is not masked to a number. */
    public static void fill(Number value, Operand target, Threads threads, Settings settings) {
        if (PatchCopy.filled(value, target, threads, settings)) {
            return;
        }
        MemorySegment element = MemorySegment.ofArray(new byte[target.width()]);
        Numbers.store(value, target.format(), element, 0);
        run(Operand.dense(element, target.format(), Shape.of()).broadcast(target.shape()), target, threads, settings);
    }

    public CopyKey key() {
        return key;
    }

    /** For operands with the maps and the formats of the key. They may lie in any memory. */
    public void run(Operand source, Operand target, Threads threads) {
        MemorySegment in = source.segment();
        MemorySegment out = target.segment();
        if (!key.sides().matches(in, out)) {
            // Kernels are specialised to the kind of memory.
            run(source, target, threads, key.settings());
        } else if (Overlap.exists(source, target)) {
            runOverlapping(source, target, threads);
        } else if (threads.count() == 1 && !in.isMapped() && !out.isMapped()) {
            plan.run(in, source.base(), out, target.base());
        } else {
            Workers workers = workers(source, target, threads);
            int parts = workers.parts(Long.MAX_VALUE);
            workers.run(parts, part -> plan.run(in, source.base(), out, target.base(), part, parts));
        }
    }

    private void runOverlapping(Operand source, Operand target, Threads threads) {
        if (source.isDense()
                && target.isDense()
                && key.from().equals(key.to())
                && Overlap.inAddresses(source, target)) {
            target.reach().copyFrom(source.reach());
            PageFaults.report();
            return;
        }
        Threads used = workers(source, target, threads).count() == 1 ? Threads.one() : threads;
        try (Temporaries temporaries = new Temporaries(used, key.settings())) {
            run(temporaries.copyOf(source), target, used, key.settings());
        }
    }

    public Workers workers(Operand source, Operand target, Threads threads) {
        return Workers.of(threads, key.settings(), key.byteSize(), source, target)
                .writing(target);
    }

    @Override
    public Settings settings() {
        return key.settings();
    }

    @Override
    public List<Specialisation<?>> kernels() {
        return plan.kernels().stream()
                .<Specialisation<?>>map(VectorKernel::specialisation)
                .toList();
    }

    @Override
    public void explain(Outline out) {
        plan.explain(out);
    }
}
