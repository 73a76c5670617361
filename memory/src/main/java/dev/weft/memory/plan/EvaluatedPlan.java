package dev.weft.memory.plan;

import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Scratch;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.kernel.copy.ScalarKernel;
import dev.weft.views.index.Evaluator;
import dev.weft.views.index.Runs;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The plan that is right for any copy: it follows both views a block at a time, and moves the runs that they share. */
final class EvaluatedPlan implements Plan {
    /** The runs of so many positions stay in the first-level cache. */
    private static final int BLOCK = 2048;
    /** The shortest run that repays a call to the bulk copy. */
    private static final int BULK_BYTES = 32;

    private final CopyKey job;
    private final String reason;
    private final ScalarKernel kernel;
    private final ScalarKernel filler;
    /** Two where a complex element changes its byte order, which each half does alone. */
    private final int halves;

    EvaluatedPlan(CopyKey job, String reason) {
        this.job = job;
        this.reason = reason;
        Format from = job.from();
        Format to = job.to();
        boolean copies = from.equals(to);
        this.kernel = copies
                ? ScalarKernel.moving(to.width(), job.sides(), null)
                : ScalarKernel.casting(Move.part(from), Move.part(to), job.sides(), null);
        this.filler = ScalarKernel.moving(to.width(), job.sides().fromNative(), null);
        this.halves = !copies && from.dtype().isComplex() ? 2 : 1;
    }

    @Override
    public void run(MemorySegment source, long from, MemorySegment target, long to) {
        run(source, from, target, to, 0, 1);
    }

    @Override
    public void run(MemorySegment source, long from, MemorySegment target, long to, int part, int parts) {
        long size = job.source().shape().size();
        long end = Workers.first(size, part + 1, parts);
        Evaluator reads = new Evaluator(job.source());
        Evaluator writes = new Evaluator(job.target());
        try (Scratch scratch = Scratch.borrow()) {
            Mover mover = new Mover(source, from, target, to, scratch.segment());
            for (long first = Workers.first(size, part, parts); first < end; first += BLOCK) {
                int count = (int) Math.min(BLOCK, end - first);
                mover.zip(reads.evaluate(first, count), writes.evaluate(first, count));
            }
        }
    }

    @Override
    public void explain(Outline out) {
        Outline blocks = out.add("offsets evaluated in blocks of " + BLOCK + ", because " + reason);
        blocks.add(job.from().equals(job.to()) ? "bulk copy of adjacent elements, else " + kernel : kernel.toString());
    }

    /** The buffers of one call. */
    private final class Mover {
        private final MemorySegment source;
        private final long from;
        private final MemorySegment target;
        private final long to;
        private final MemorySegment element;
        private final int in = job.from().width();
        private final int out = job.to().width();
        private final boolean copies = job.from().equals(job.to());
        private final Fills fills = new Fills(job.from(), job.to());
        /** The fill that {@code element} holds. */
        private @Nullable Number held;

        Mover(MemorySegment source, long from, MemorySegment target, long to, MemorySegment element) {
            this.source = source;
            this.from = from;
            this.target = target;
            this.to = to;
            this.element = element;
        }

        void zip(Runs reads, Runs writes) {
            int readRun = 0;
            int readDone = 0;
            for (int run = 0; run < writes.size(); run++) {
                for (int done = 0; done < writes.count(run); ) {
                    int count = Math.min(writes.count(run) - done, reads.count(readRun) - readDone);
                    if (writes.fill(run) == null) {
                        long written = to + (writes.start(run) + done * writes.stride(run)) * out;
                        move(reads, readRun, readDone, written, writes.stride(run) * out, count);
                    }
                    done += count;
                    readDone += count;
                    if (readDone == reads.count(readRun)) {
                        readRun++;
                        readDone = 0;
                    }
                }
            }
        }

        private void move(Runs reads, int run, int skipped, long written, long targetStep, int count) {
            Number fill = reads.fill(run);
            if (fill != null) {
                if (!fill.equals(held)) {
                    fills.write(fill, element);
                    held = fill;
                }
                filler.line(element, 0, 0, target, written, targetStep, count);
                return;
            }
            long sourceStep = reads.stride(run) * in;
            long read = from + reads.start(run) * in + skipped * sourceStep;
            if (copies && sourceStep == in && targetStep == out && count * in >= BULK_BYTES) {
                MemorySegment.copy(source, read, target, written, (long) count * in);
                return;
            }
            for (long half = 0; half < halves; half++) {
                kernel.line(
                        source, read + half * in / 2, sourceStep, target, written + half * out / 2, targetStep, count);
            }
        }
    }
}
