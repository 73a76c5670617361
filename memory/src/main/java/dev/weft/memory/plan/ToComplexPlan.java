package dev.weft.memory.plan;

import dev.weft.memory.element.Format;
import dev.weft.memory.kernel.copy.VectorKernel;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import dev.weft.views.index.IndexMap;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;

/** A cast of real numbers to complex ones, as a cast to their real parts and a copy of 0 to their imaginary parts. */
record ToComplexPlan(Plan real, Plan imaginary, int partWidth) implements Plan {
    private static final MemorySegment ZERO = Arena.ofAuto().allocate(Double.BYTES);

    /** Both plans keep the target's map and unit, so they step from one complex element to the next. */
    static ToComplexPlan of(CopyKey job) {
        Format part = job.to().part();
        IndexMap zeros =
                IndexMap.of(Layout.rowMajor(Shape.of()).broadcast(job.target().shape()));
        CopyKey real = new CopyKey(
                job.source(),
                job.target(),
                job.from(),
                part,
                job.fromUnit(),
                job.toUnit(),
                job.sides(),
                job.settings());
        CopyKey imaginary = new CopyKey(
                zeros,
                job.target(),
                part,
                part,
                part.width(),
                job.toUnit(),
                job.sides().fromNative(),
                job.settings());
        return new ToComplexPlan(Planner.find(real), Planner.find(imaginary), part.width());
    }

    @Override
    public void run(MemorySegment source, long from, MemorySegment target, long to, int part, int parts) {
        real.run(source, from, target, to, part, parts);
        imaginary.run(ZERO, 0, target, to + partWidth, part, parts);
    }

    @Override
    public void run(MemorySegment source, long from, MemorySegment target, long to) {
        real.run(source, from, target, to);
        imaginary.run(ZERO, 0, target, to + partWidth);
    }

    @Override
    public List<VectorKernel> kernels() {
        return Stream.concat(real.kernels().stream(), imaginary.kernels().stream())
                .toList();
    }

    @Override
    public void explain(Outline out) {
        real.explain(out.add("the real parts"));
        imaginary.explain(out.add("zeros for the imaginary parts"));
    }
}
