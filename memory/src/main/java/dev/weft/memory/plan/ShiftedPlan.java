package dev.weft.memory.plan;

import java.lang.foreign.MemorySegment;

/** The plan of a {@link PatchKey}. Its offsets count from the origins, and the shifts lead from those to the maps' bases. */
record ShiftedPlan(Plan plan, long sourceShift, long targetShift) implements Plan {
    @Override
    public void run(MemorySegment source, long from, MemorySegment target, long to, int part, int parts) {
        plan.run(source, from + sourceShift, target, to + targetShift, part, parts);
    }

    @Override
    public void run(MemorySegment source, long from, MemorySegment target, long to) {
        plan.run(source, from + sourceShift, target, to + targetShift);
    }

    @Override
    public void explain(Outline out) {
        plan.explain(out);
    }
}
