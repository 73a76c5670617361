package dev.weft.memory.operation.index;

import dev.weft.memory.Threads;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Overlap;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.kernel.index.Action;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Arguments;
import dev.weft.memory.operation.Temporaries;

/** One operation by index whose shapes fit. It sets overlaps apart, and decides when the indices are checked. */
final class IndexedRun {
    private final IndexedWork work;
    private final IndexCheck check;
    private final Threads threads;
    private final Settings settings;
    private final Temporaries temporaries;

    IndexedRun(Arguments arguments, IndexedWork work, Threads threads, Settings settings, Temporaries temporaries) {
        this.work = work;
        this.check = new IndexCheck(arguments, work.extent(), threads, settings);
        this.threads = threads;
        this.settings = settings;
        this.temporaries = temporaries;
    }

    /** A bad index may leave part of a target written, but never one that is also read. */
    void take(Expression source) {
        Operand target = work.stream();
        Operand table = work.table();
        Operand indices = work.indices();
        boolean overTable = source.overlaps(target);
        if (!overTable && !Overlap.exists(target, indices)) {
            takeInto(target, source);
        } else if (source.stored() == null || target.byteSize() <= (overTable ? table : indices).byteSize()) {
            temporaries.writeThrough(target, held -> takeInto(held, source));
        } else {
            check.run(indices);
            schedule(work.with(temporaries.apartFrom(target, table), temporaries.apartFrom(target, indices), target));
        }
    }

    private void takeInto(Operand target, Expression source) {
        IndexedWork moved = work.with(work.table(), work.indices(), target);
        if (source.stored() != null) {
            unchecked(() -> schedule(moved));
        } else {
            // A take gathers from the memory of each leaf, which a resize lacks.
            Expression readable = source.resizes() ? Expression.of(temporaries.copyOf(source)) : source;
            if (readable.leaves().isEmpty()) {
                // No kernel would look at them.
                check.run(work.indices());
            }
            unchecked(() -> new ComputedTake(readable, moved, settings).run(threads));
        }
    }

    void write() {
        Operand table = work.table();
        Operand indices = temporaries.apartFrom(table, work.indices());
        Operand values = temporaries.apartFrom(table, work.stream());
        if (WorkingCopy.pays(table, indices)) {
            try (WorkingCopy copy = new WorkingCopy(table)) {
                unchecked(() -> schedule(work.with(copy.table(), indices, values)));
                copy.commit();
            }
            return;
        }
        check.run(indices);
        if (work.action() == Action.ADD && Conversions.isNarrowFloat(table.dtype())) {
            new NarrowSums(threads, settings, temporaries).add(work.with(table, indices, values));
        } else {
            schedule(work.with(table, indices, values));
        }
    }

    /** Saves the pass over the indices. A kernel finds a bad one too, but cannot name the operation. */
    private void unchecked(Runnable kernels) {
        try {
            kernels.run();
        } catch (IndexOutOfBoundsException e) {
            check.run(work.indices());
            throw e;
        }
    }

    private void schedule(IndexedWork ready) {
        IndexScheduler.run(ready, threads, settings);
    }
}
