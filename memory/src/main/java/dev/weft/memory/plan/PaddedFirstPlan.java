package dev.weft.memory.plan;

import dev.weft.memory.execution.Scratch;
import dev.weft.memory.kernel.copy.VectorKernel;
import dev.weft.views.Layout;
import dev.weft.views.index.Aliasing;
import dev.weft.views.index.IndexMap;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Windows over a small padded source, as in im2col. Their edges would make dozens of thin boxes, so the source is padded
 * into scratch memory first, and the windows are then one box.
 */
final class PaddedFirstPlan implements Plan {
    /** The windows must hold each element about so many times, to repay the extra pass. */
    private static final int FEWEST_REPEATS = 2;

    private final CopyKey job;
    private final Plan padding;
    private final Plan windows;
    private final long windowsBase;

    /** For threads, each of which would pad the whole source again. Racy but safe: plans are immutable. */
    private @Nullable Plan inOnePass;

    private PaddedFirstPlan(CopyKey job, IndexMap padded, IndexMap windows) {
        int width = job.to().width();
        IndexMap dense = IndexMap.of(Layout.rowMajor(padded.shape()));
        this.job = job;
        this.padding = Planner.inOnePass(new CopyKey(
                padded,
                dense,
                job.from(),
                job.to(),
                job.fromUnit(),
                width,
                job.sides().toNative(),
                job.settings()));
        this.windows = Planner.inOnePass(new CopyKey(
                windows,
                job.target(),
                job.to(),
                job.to(),
                width,
                job.toUnit(),
                job.sides().fromNative(),
                job.settings()));
        this.windowsBase = windows.base() * width;
    }

    /** Null unless the job is of that kind. */
    static @Nullable Plan of(CopyKey job) {
        IndexMap.Halves halves = job.source().cutAbovePads();
        if (halves == null || !job.source().isBuiltIn() || job.target().aliasing() != Aliasing.NONE) {
            return null;
        }
        long size = halves.inner().shape().size();
        boolean pays = size <= Scratch.BYTE_SIZE / job.to().width()
                && size * FEWEST_REPEATS <= job.source().shape().size();
        return pays ? new PaddedFirstPlan(job, halves.inner(), halves.outer()) : null;
    }

    @Override
    public void run(MemorySegment source, long from, MemorySegment target, long to) {
        try (Scratch scratch = Scratch.borrow()) {
            padding.run(source, from, scratch.segment(), 0);
            windows.run(scratch.segment(), windowsBase, target, to);
        }
    }

    @Override
    public void run(MemorySegment source, long from, MemorySegment target, long to, int part, int parts) {
        if (parts == 1) {
            run(source, from, target, to);
            return;
        }
        Plan plan = inOnePass;
        if (plan == null) {
            plan = Planner.inOnePass(job);
            inOnePass = plan;
        }
        plan.run(source, from, target, to, part, parts);
    }

    @Override
    public List<VectorKernel> kernels() {
        List<VectorKernel> kernels = new ArrayList<>(padding.kernels());
        kernels.addAll(windows.kernels());
        return kernels;
    }

    @Override
    public void explain(Outline out) {
        padding.explain(out.add("on one thread, the padded source into scratch memory"));
        windows.explain(out.add("the windows out of it"));
    }
}
