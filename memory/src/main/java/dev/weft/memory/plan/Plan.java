package dev.weft.memory.plan;

import java.lang.foreign.MemorySegment;

/** An immutable program for one {@link CopyKey}. Its offsets count bytes from the bases of the job's two maps. */
public sealed interface Plan permits TiledPlan, EvaluatedPlan {
    /** Runs one of so many parts. If the target is one-to-one, parts may run side by side. */
    void run(MemorySegment source, long from, MemorySegment target, long to, int part, int parts);

    /** Runs all of it. */
    void run(MemorySegment source, long from, MemorySegment target, long to);

    void explain(Outline out);
}
