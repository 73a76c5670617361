package dev.weft.memory.plan;

import java.lang.foreign.MemorySegment;

/** An immutable program for one {@link Job}. Its offsets count bytes from the bases of the job's two maps. */
public sealed interface Plan permits TiledPlan, EvaluatedPlan {
    /** Runs one of so many parts. Unless the plan {@linkplain #isOrdered is ordered}, parts may run side by side. */
    void run(MemorySegment source, long from, MemorySegment target, long to, int part, int parts);

    /** Runs all of it. */
    void run(MemorySegment source, long from, MemorySegment target, long to);

    /** Whether the target may repeat elements, so that the order of the writes matters. */
    boolean isOrdered();

    void explain(Outline out);
}
