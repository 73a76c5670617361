package dev.weft.memory.plan;

import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Scratch;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.kernel.copy.ScalarKernel;
import dev.weft.memory.kernel.copy.Sides;
import dev.weft.memory.kernel.layout.Route;
import dev.weft.memory.kernel.layout.Transfer;
import dev.weft.memory.kernel.layout.Walker;
import dev.weft.views.index.Runs;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The plan that is right for any copy: it follows both views a block at a time, and moves the runs that they share.
 * Where a view ends in a user's layout or a list of indices, a {@link Walker} moves its side.
 */
final class EvaluatedPlan implements Plan {
    /** The runs of so many positions stay in the first-level cache. */
    private static final int BLOCK = 2048;

    /** A block grows to this while it has few runs, as when a user's layout is all that there is to follow. */
    private static final int LONGEST_BLOCK = 1 << 16;

    private static final int FEW_RUNS = 64;

    /** The shortest run that repays a call to the bulk copy. */
    private static final int BULK_BYTES = 32;

    /** Scratch memory holds a fill, and from here a line that passes between two walkers. */
    private static final int LINE_AT = 64;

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
        long first = Workers.first(size, part, parts);
        try (Scratch scratch = Scratch.borrow()) {
            new Mover(source, from, target, to, scratch.segment()).move(first, end);
        }
    }

    @Override
    public void explain(Outline out) {
        Outline blocks = out.add("offsets evaluated as it runs, because " + reason);
        blocks.add(job.from().equals(job.to()) ? "bulk copy of adjacent elements, else " + kernel : kernel.toString());
    }

    /** The buffers of one call. */
    private final class Mover {
        private final MemorySegment source;
        private final long from;
        private final MemorySegment target;
        private final long to;
        private final MemorySegment scratch;
        private final int in = job.from().width();
        private final int out = job.to().width();
        private final int inUnit = job.fromUnit();
        private final int outUnit = job.toUnit();
        private final boolean copies = job.from().equals(job.to());
        private final boolean walks = inUnit == in && outUnit == out && Transfer.isPossible(job.from(), job.to());
        private final long size = job.source().shape().size();
        private final Route reading = new Route(job.source(), size, walks);
        /** A walker moves to or from a line, so only one side is left to it. */
        private final Route writing = new Route(job.target(), size, walks && !reading.endsInLayout());

        private final Fills fills = new Fills(job.from(), job.to());
        /** The fill that the scratch memory starts with. */
        private @Nullable Number held;

        private @Nullable Walker toTarget;
        private @Nullable Walker toScratch;
        private @Nullable Walker fromSource;
        private @Nullable Walker fromScratch;

        Mover(MemorySegment source, long from, MemorySegment target, long to, MemorySegment scratch) {
            this.source = source;
            this.from = from;
            this.target = target;
            this.to = to;
            this.scratch = scratch;
        }

        void move(long start, long end) {
            int block = BLOCK;
            for (long first = start; first < end; ) {
                int count = (int) Math.min(block, end - first);
                Runs reads = reading.evaluator().evaluate(first, count);
                Runs writes = writing.evaluator().evaluate(first, count);
                zip(reads, writes);
                first += count;
                boolean few = reads.size() + writes.size() <= FEW_RUNS
                        && reads.list().length + writes.list().length <= FEW_RUNS;
                block = few ? Math.min(2 * block, LONGEST_BLOCK) : Math.max(block / 2, BLOCK);
            }
        }

        private void zip(Runs reads, Runs writes) {
            int read = 0;
            int readDone = 0;
            for (int write = 0; write < writes.size(); write++) {
                for (int done = 0; done < writes.count(write); ) {
                    int count = Math.min(writes.count(write) - done, reads.count(read) - readDone);
                    if (writes.fill(write) == null) {
                        move(reads, read, readDone, writes, write, done, count);
                    }
                    done += count;
                    readDone += count;
                    if (readDone == reads.count(read)) {
                        read++;
                        readDone = 0;
                    }
                }
            }
        }

        /** Moves what a run of each side has in common, after so many positions of each. */
        private void move(Runs reads, int read, int readDone, Runs writes, int write, int done, int count) {
            Number fill = reads.fill(read);
            boolean walksSource = walks && fill == null && (reading.endsInLayout() || reads.isListed(read));
            boolean walksTarget = walks && (writing.endsInLayout() || writes.isListed(write));
            long readAt = fill != null ? 0 : from + reads.index(read, readDone) * inUnit;
            long writeAt = to + writes.index(write, done) * outUnit;
            if (walksSource && walksTarget) {
                for (int k = 0; k < count; k += BLOCK) {
                    int some = Math.min(BLOCK, count - k);
                    toScratch().move(reads, read, readDone + k, some, LINE_AT, out);
                    fromScratch().move(writes, write, done + k, some, LINE_AT, out);
                }
            } else if (walksSource) {
                toTarget().move(reads, read, readDone, count, writeAt, writes.stride(write) * outUnit);
            } else if (walksTarget && fill != null) {
                hold(fill);
                fromScratch().move(writes, write, done, count, 0, 0);
            } else if (walksTarget) {
                fromSource().move(writes, write, done, count, readAt, reads.stride(read) * inUnit);
            } else if (count > 1 && (reads.isListed(read) || writes.isListed(write))) {
                for (int k = 0; k < count; k++) {
                    move(reads, read, readDone + k, writes, write, done + k, 1);
                }
            } else if (fill != null) {
                filler.line(hold(fill), 0, 0, target, writeAt, writes.stride(write) * outUnit, count);
            } else {
                line(readAt, reads.stride(read) * inUnit, writeAt, writes.stride(write) * outUnit, count);
            }
        }

        private void line(long read, long sourceStep, long written, long targetStep, int count) {
            if (copies && sourceStep == in && targetStep == out && count * in >= BULK_BYTES) {
                MemorySegment.copy(source, read, target, written, (long) count * in);
                return;
            }
            for (long half = 0; half < halves; half++) {
                kernel.line(
                        source, read + half * in / 2, sourceStep, target, written + half * out / 2, targetStep, count);
            }
        }

        private MemorySegment hold(Number fill) {
            if (!fill.equals(held)) {
                fills.write(fill, scratch);
                held = fill;
            }
            return scratch;
        }

        private Walker toTarget() {
            if (toTarget == null) {
                toTarget = reader(target);
            }
            return toTarget;
        }

        private Walker toScratch() {
            if (toScratch == null) {
                toScratch = reader(scratch);
            }
            return toScratch;
        }

        private Walker fromSource() {
            if (fromSource == null) {
                fromSource = writer(source, job.from());
            }
            return fromSource;
        }

        private Walker fromScratch() {
            if (fromScratch == null) {
                fromScratch = writer(scratch, job.to());
            }
            return fromScratch;
        }

        private Walker reader(MemorySegment line) {
            Transfer transfer = new Transfer(true, job.from(), job.to(), Sides.of(source, line));
            return reading.mover(transfer, new Walker.Memory(source, line, from, this::hold));
        }

        private Walker writer(MemorySegment line, Format format) {
            Transfer transfer = new Transfer(false, format, job.to(), Sides.of(line, target));
            return writing.mover(transfer, new Walker.Memory(line, target, to, this::hold));
        }
    }
}
