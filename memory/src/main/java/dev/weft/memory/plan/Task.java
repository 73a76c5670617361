package dev.weft.memory.plan;

import dev.weft.memory.execution.Scratch;
import dev.weft.memory.kernel.copy.Grid;
import dev.weft.memory.kernel.copy.Kernel;
import dev.weft.memory.kernel.copy.VectorKernel;
import dev.weft.memory.machine.Vectors;
import dev.weft.views.index.Loop;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** How one tile is moved, as a tree. */
sealed interface Task permits DeferredTask, Task.KernelCall, Task.NestCall, Task.Repeat, Task.Tiered, Task.Staged {
    void run(MemorySegment source, long from, MemorySegment target, long to);

    void explain(Outline out);

    /** Adds the vector kernels that it runs once they are ready. */
    default void addKernels(List<VectorKernel> kernels) {}

    /** A call inside some loops, which are listed outermost first. */
    static Task nest(List<Loop> loops, Task call) {
        Task task = call;
        for (Loop loop : loops.reversed()) {
            task = new Repeat(loop, task);
        }
        return task;
    }

    /** A kernel on a grid that starts {@code skipFrom} and {@code skipTo} bytes further on. */
    record KernelCall(Kernel kernel, Grid grid, long skipFrom, long skipTo, String remark) implements Task {
        @Override
        public void run(MemorySegment source, long from, MemorySegment target, long to) {
            kernel.run(source, from + skipFrom, target, to + skipTo, grid);
        }

        @Override
        public void explain(Outline out) {
            Outline inside = out;
            for (Loop loop : List.of(grid.rows(), grid.columns())) {
                inside = loop.extent() == 1 ? inside : inside.add("loop " + loop);
            }
            inside.add(kernel + (remark.isEmpty() ? "" : ", because " + remark));
        }
    }

    /** A native kernel that has all its loops built in. They are kept for the explanation alone. */
    record NestCall(Kernel kernel, List<?> loops, long skipFrom, long skipTo) implements Task {
        private static final Grid NO_GRID = new Grid(Loop.ONCE, Loop.ONCE);

        @Override
        public void run(MemorySegment source, long from, MemorySegment target, long to) {
            kernel.run(source, from + skipFrom, target, to + skipTo, NO_GRID);
        }

        @Override
        public void explain(Outline out) {
            Outline inside = out;
            for (Object loop : loops) {
                inside = inside.add("loop " + loop);
            }
            inside.add(kernel.toString());
        }
    }

    record Repeat(Loop loop, Task body) implements Task {
        @Override
        public void run(MemorySegment source, long from, MemorySegment target, long to) {
            for (int turn = 0; turn < (int) loop.extent(); turn++) {
                body.run(
                        source,
                        from + loop.source().at(turn),
                        target,
                        to + loop.target().at(turn));
            }
        }

        @Override
        public void explain(Outline out) {
            body.explain(out.add("loop " + loop));
        }
    }

    /** The scalar task until the vector kernel is quick or, if {@code eager}, the vector task from the start. */
    record Tiered(VectorKernel kernel, Task vector, Task scalar, long byteSize, boolean eager) implements Task {
        @Override
        public void run(MemorySegment source, long from, MemorySegment target, long to) {
            if (kernel.isReady(byteSize, eager)) {
                vector.run(source, from, target, to);
            } else {
                scalar.run(source, from, target, to);
            }
        }

        @Override
        public void addKernels(List<VectorKernel> kernels) {
            kernels.add(kernel);
        }

        @Override
        public void explain(Outline out) {
            if (Vectors.isBroken()) {
                scalar.explain(out.add("no vectors, because " + Vectors.obstacle()));
            } else {
                vector.explain(out);
                if (!eager && !kernel.specialisation().isProved()) {
                    out.add("a scalar kernel stands in until the JIT has compiled that one");
                }
            }
        }
    }

    /** Two passes over a tile, which waits in the cache between them. The scratch starts {@code lead} bytes before it. */
    record Staged(Task gather, Task scatter, long lead) implements Task {
        @Override
        public void run(MemorySegment source, long from, MemorySegment target, long to) {
            try (Scratch scratch = Scratch.borrow()) {
                gather.run(source, from - lead, scratch.segment(), 0);
                scatter.run(scratch.segment(), lead, target, to);
            }
        }

        @Override
        public void addKernels(List<VectorKernel> kernels) {
            gather.addKernels(kernels);
            scatter.addKernels(kernels);
        }

        @Override
        public void explain(Outline out) {
            gather.explain(out.add("into a scratch tile"));
            scatter.explain(out.add("out of it"));
        }
    }
}
