package dev.weft.memory.plan.formula;

import dev.weft.memory.execution.Specialisation;
import dev.weft.memory.kernel.formula.Frame;
import dev.weft.memory.kernel.formula.JavaRoutine;
import dev.weft.memory.kernel.formula.RoutineKernel;
import dev.weft.memory.kernel.formula.Sweep;
import dev.weft.memory.plan.Outline;
import dev.weft.memory.plan.TileCopy;
import java.util.List;

/** One step of a tile, with its kernel. */
sealed interface Action permits Action.Stage, Action.Compute, SpanCopy {
    /** One bit for each axis. After a move along any other, its result is still there. */
    long axes();

    void run(Walk walk);

    /** Adds the vector kernels that it runs once they are ready. */
    void addKernels(List<Specialisation<?>> kernels);

    void explain(Outline out);

    record Stage(TileCopy copy, Place from, Place to) implements Action {
        @Override
        public long axes() {
            return from.axes();
        }

        @Override
        public void run(Walk walk) {
            copy.run(walk.memoryOf(from), walk.offsetOf(from), walk.memoryOf(to), walk.offsetOf(to));
        }

        @Override
        public void addKernels(List<Specialisation<?>> kernels) {
            copy.addKernels(kernels);
        }

        @Override
        public void explain(Outline out) {
            String staged = from.operand() == Place.SCRATCH ? "a part" : "x" + from.operand();
            copy.explain(out.add(to.operand() == Place.SCRATCH ? "stage " + staged : "copy the result to the target"));
        }
    }

    record Compute(RoutineKernel kernel, Sweep sweep, List<Place> places, long axes) implements Action {
        @Override
        public void run(Walk walk) {
            Frame frame = walk.frame();
            for (int port = 0; port < places.size(); port++) {
                frame.set(port, walk.memoryOf(places.get(port)), walk.offsetOf(places.get(port)));
            }
            kernel.run(frame);
        }

        @Override
        public void addKernels(List<Specialisation<?>> kernels) {
            Specialisation<?> vector = kernel instanceof JavaRoutine java ? java.specialisation() : null;
            if (vector != null) {
                kernels.add(vector);
            }
        }

        @Override
        public void explain(Outline out) {
            long rows = sweep.size() / sweep.columns();
            out.add("compute " + (rows == 1 ? "a row" : rows + " rows") + " of " + sweep.columns())
                    .add(kernel.toString());
        }
    }
}
