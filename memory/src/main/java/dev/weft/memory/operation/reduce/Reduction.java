package dev.weft.memory.operation.reduce;

import dev.weft.memory.DType;
import dev.weft.memory.Threads;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Overlap;
import dev.weft.memory.execution.PageFaults;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.kernel.fold.Operator;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Arguments;
import dev.weft.memory.operation.Copy;
import dev.weft.memory.operation.Temporaries;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** A reduction of a source over some axes: its checks, and its threads. */
public final class Reduction {
    private final Operator operator;
    private final Operand source;
    private final Arguments arguments;
    private final AxisSet reduced;
    private final Shape shape;

    public Reduction(Operator operator, Operand source, int[] axes) {
        this.operator = operator;
        this.source = source;
        this.arguments =
                new Arguments(() -> operator + " of " + source.describe() + " over axes " + Arrays.toString(axes));
        if (source.dtype().isComplex()) {
            throw arguments.refuse("only real types can be reduced");
        }
        AxisSet set = AxisSet.NONE;
        for (int named : axes) {
            int axis = arguments.axis(source, named);
            if (set.has(axis)) {
                throw arguments.refuse("axis " + axis + " is named twice");
            }
            if (source.extent(axis) == 0 && operator != Operator.SUM) {
                throw arguments.refuse("axis " + axis + " is empty, and there is no " + operator + " of no elements");
            }
            set = set.with(axis);
        }
        this.reduced = set;
        this.shape = set.removedFrom(source.shape());
        Arguments.requireAccessible(source);
    }

    /** The type of a new result. */
    public DType dtype() {
        return operator.resultOf(source.dtype());
    }

    public Shape shape() {
        return shape;
    }

    public void into(Operand target, Threads threads, Settings settings) {
        check(target);
        if (source.size() == 0) {
            Copy.fill(0, target, threads, settings);
            return;
        }
        // A temporary follows the target's plan. Its own could add in another order.
        ReductionPlan plan = ReductionPlan.find(operator, source, reduced, target, settings);
        if (target.isOneToOne() && !Overlap.exists(source, target)) {
            run(plan, target, threads, settings);
            return;
        }
        try (Temporaries temporaries = new Temporaries(threads, settings)) {
            temporaries.writeThrough(target, held -> run(plan, held, threads, settings));
        }
    }

    private void check(Operand target) {
        if (!target.shape().equals(shape) && !target.shape().equals(reduced.collapsedIn(source.shape()))) {
            throw arguments.refuse("the target is " + target.describe() + ", and must have the shape " + shape + " or "
                    + reduced.collapsedIn(source.shape()));
        }
        if (target.dtype().isComplex()) {
            throw arguments.refuse("the target is " + target.describe() + ", and must have a real type");
        }
        arguments.requireWritable(target);
    }

    private void run(ReductionPlan plan, Operand target, Threads threads, Settings settings) {
        Workers workers = Workers.of(threads, settings, source.byteSize(), source, target);
        int wanted = workers.parts(Long.MAX_VALUE);
        if (plan.tiles() < wanted && plan.blocks() > 1) {
            runInSpans(plan, target, workers, wanted, settings);
            return;
        }
        workers.share(plan.tiles(), (first, end) -> {
            try (Reducer reducer = new Reducer(plan, source, target, settings)) {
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
    private void runInSpans(ReductionPlan plan, Operand target, Workers workers, int wanted, Settings settings) {
        long blocks = plan.blocks();
        int tiles = (int) plan.tiles();
        long span = Long.highestOneBit(Math.ceilDiv(blocks, Math.ceilDiv(wanted, tiles)));
        int spans = (int) Math.ceilDiv(blocks, span);
        MemorySegment[] results = new MemorySegment[tiles * spans];
        workers.run(results.length, part -> {
            try (Reducer reducer = new Reducer(plan, source, target, settings)) {
                long first = part % spans * span;
                MemorySegment result = reducer.reduce(part / spans, first, Math.min(span, blocks - first));
                results[part] =
                        MemorySegment.ofArray(new byte[(int) result.byteSize()]).copyFrom(result);
            }
        });
        try (Reducer reducer = new Reducer(plan, source, target, settings)) {
            for (int tile = 0; tile < tiles; tile++) {
                reducer.store(tile, reducer.combine(Arrays.asList(results).subList(tile * spans, (tile + 1) * spans)));
            }
        }
        PageFaults.report();
    }
}
