package dev.weft.memory.plan;

import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Specialisation;
import dev.weft.memory.kernel.copy.Sides;
import dev.weft.memory.kernel.copy.VectorKernel;
import dev.weft.memory.machine.Settings;
import dev.weft.views.index.Box;
import dev.weft.views.index.Loop;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The copy of one tile of a larger job, into or out of scratch memory. */
public final class TileCopy {
    private final Task task;
    private final Box box;

    /**
     * The loops step in bytes. The sides claim entries only where every element starts at one.
     *
     * @param footprint the bytes that the whole job reads and writes
     */
    public TileCopy(
            List<Loop> loops,
            Format from,
            Format to,
            Sides sides,
            boolean intoScratch,
            long footprint,
            Settings settings) {
        Move move = Move.normalised(Move.forward(new Box(0, 0, loops, null)), from, to, sides);
        this.box = move.box();
        this.task =
                TilePlanner.ofStaging(settings, move, footprint, intoScratch).plan(box);
    }

    public void run(MemorySegment source, long from, MemorySegment target, long to) {
        task.run(source, from + box.source(), target, to + box.target());
    }

    public void addKernels(List<Specialisation<?>> kernels) {
        List<VectorKernel> own = new ArrayList<>();
        task.addKernels(own);
        own.forEach(kernel -> kernels.add(kernel.specialisation()));
    }

    public void explain(Outline out) {
        task.explain(out);
    }
}
