package dev.weft.memory.plan;

import dev.weft.memory.execution.Blueprint;
import dev.weft.memory.execution.Specialisation;
import dev.weft.memory.kernel.copy.VectorKernel;
import dev.weft.memory.machine.Vectors;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A choice of Java kernel that is made when the task first runs. Making the JVM's first one loads hundreds of classes, so
 * that is left to the warm-up, and a scalar kernel runs meanwhile.
 */
final class DeferredTask implements Task, Blueprint<Task> {
    /** Whether any choice has been made, so that the next is cheap. */
    private static volatile boolean loaded;

    private final KernelChooser chooser;
    private final Move tile;
    private final @Nullable Staging staging;
    private final @Nullable Task twoPasses;
    private final Specialisation<Task> background = Specialisation.unshared(this);

    // Racy but safe: tasks are immutable, and two threads at worst make one each.
    private @Nullable Task decided;
    private @Nullable Task standIn;

    DeferredTask(KernelChooser chooser, Move tile, @Nullable Staging staging, @Nullable Task twoPasses) {
        this.chooser = chooser;
        this.tile = tile;
        this.staging = staging;
        this.twoPasses = twoPasses;
    }

    @Override
    public void run(MemorySegment source, long from, MemorySegment target, long to) {
        Task task = decided;
        (task != null ? task : meanwhile()).run(source, from, target, to);
    }

    private Task meanwhile() {
        if (loaded || chooser.settings().isEager() || Vectors.isBroken()) {
            return build();
        }
        background.choose(tile.byteSize(), false);
        Task scalar = standIn;
        if (scalar == null) {
            scalar = KernelChooser.scalar(tile, "");
            standIn = scalar;
        }
        return scalar;
    }

    @Override
    public Task build() {
        Task task = decided;
        if (task == null) {
            task = chooser.decide(tile, staging, twoPasses);
            decided = task;
            loaded = true;
        }
        return task;
    }

    /** A choice has nothing to compile. */
    @Override
    public Rehearsal rehearse(Task task, Arena arena) {
        return _ -> Integer.MAX_VALUE;
    }

    @Override
    public void addKernels(List<VectorKernel> kernels) {
        build().addKernels(kernels);
    }

    @Override
    public void explain(Outline out) {
        build().explain(out);
    }
}
