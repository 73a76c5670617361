package dev.weft.memory.operation.reduce;

import dev.weft.memory.Threads;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.PageFaults;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.kernel.fold.Operator;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Temporaries;
import dev.weft.memory.operation.TileMover;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** One pass of an operator over some axes of a real source, on its threads. A search has one such axis. */
record Folding(Operator operator, Expression terms, AxisSet reduced, Threads threads, Settings settings) {
    /** For a source that is not empty, and a real target with an element for each result. */
    void into(Operand target) {
        ReductionPlan plan = ReductionPlan.find(operator, terms, reduced, target, settings);
        if (target.isOneToOne() && !terms.overlaps(target)) {
            run(plan, target, plan.storer());
            return;
        }
        // A temporary follows the target's plan. Its own could add in another order.
        try (Temporaries temporaries = new Temporaries(threads, settings)) {
            temporaries.writeThrough(target, held -> run(plan, held, plan.storerFor(held)));
        }
    }

    private void run(ReductionPlan plan, Operand target, TileMover storer) {
        Workers workers = Workers.of(threads, settings, terms.work(), terms.leavesAnd(target));
        int wanted = workers.parts(Long.MAX_VALUE);
        if (plan.tiles() < wanted && plan.blocks() > 1 && !operator.searches()) {
            runInSpans(plan, target, storer, workers, wanted);
            return;
        }
        workers.share(plan.tiles(), (first, end) -> {
            try (Reducer reducer = new Reducer(plan, terms, target, storer)) {
                for (long tile = first; tile < end; tile++) {
                    reducer.complete(tile);
                }
            }
        });
    }

    /**
     * Shares the blocks of each tile between threads. A span of a power of two of them is a whole branch of the tree that
     * one thread would add up, so the bits are the same.
     */
    private void runInSpans(ReductionPlan plan, Operand target, TileMover storer, Workers workers, int wanted) {
        long blocks = plan.blocks();
        int tiles = (int) plan.tiles();
        long span = Long.highestOneBit(Math.ceilDiv(blocks, Math.ceilDiv(wanted, tiles)));
        int spans = (int) Math.ceilDiv(blocks, span);
        MemorySegment[] results = new MemorySegment[tiles * spans];
        workers.run(results.length, part -> {
            try (Reducer reducer = new Reducer(plan, terms, target, storer)) {
                long first = part % spans * span;
                MemorySegment result = reducer.reduce(part / spans, first, Math.min(span, blocks - first));
                results[part] =
                        MemorySegment.ofArray(new byte[(int) result.byteSize()]).copyFrom(result);
            }
        });
        try (Reducer reducer = new Reducer(plan, terms, target, storer)) {
            for (int tile = 0; tile < tiles; tile++) {
                reducer.store(tile, reducer.combine(Arrays.asList(results).subList(tile * spans, (tile + 1) * spans)));
            }
        }
        PageFaults.report();
    }
}
