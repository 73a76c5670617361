package dev.weft.memory.plan;

import dev.weft.memory.kernel.copy.VectorKernel;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** An immutable program for one {@link CopyKey}. Its offsets count bytes from the bases of the job's two maps. */
public sealed interface Plan permits TiledPlan, EvaluatedPlan, ToComplexPlan, ShiftedPlan, PaddedFirstPlan {
    /** Runs one of so many parts. If the target is one-to-one, parts may run side by side. */
    void run(MemorySegment source, long from, MemorySegment target, long to, int part, int parts);

    /** Runs all of it. */
    void run(MemorySegment source, long from, MemorySegment target, long to);

    /** The vector kernels that it runs once they are ready. */
    default List<VectorKernel> kernels() {
        return List.of();
    }

    void explain(Outline out);
}
