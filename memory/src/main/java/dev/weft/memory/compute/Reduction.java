package dev.weft.memory.compute;

import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.engine.Engine;
import dev.weft.memory.indexed.Call;
import dev.weft.memory.indexed.Crew;
import dev.weft.memory.indexed.Operands;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A reduction of a source over some axes: its checks, and its threads. */
public final class Reduction {
    private final Operator operator;
    private final Tensor source;
    private final Call call;
    private final AxisSet reduced;
    private final Shape shape;

    public Reduction(Operator operator, Tensor source, int[] axes) {
        this.operator = operator;
        this.source = source;
        this.call = new Call(() -> operator + " of " + source.describe() + " over axes " + Arrays.toString(axes));
        if (source.dtype().isComplex()) {
            throw call.refuse("only real types can be reduced");
        }
        AxisSet set = AxisSet.NONE;
        for (int named : axes) {
            int axis = call.axis(source, named);
            if (set.has(axis)) {
                throw call.refuse("axis " + axis + " is named twice");
            }
            if (source.extent(axis) == 0 && operator != Operator.SUM) {
                throw call.refuse("axis " + axis + " is empty, and there is no " + operator + " of no elements");
            }
            set = set.with(axis);
        }
        this.reduced = set;
        this.shape = set.removedFrom(source.shape());
        Checks.accessible(source);
    }

    /** The reduction over all axes, as a tensor of rank 0 on the heap. */
    public static Tensor ofAll(Operator operator, Tensor source) {
        int[] axes = IntStream.range(0, source.shape().rank()).toArray();
        Reduction reduction = new Reduction(operator, source, axes);
        DType dtype = operator.resultOf(source.dtype());
        Tensor result = Tensor.wrap(Fold.array(dtype, 1), dtype, Shape.of());
        reduction.into(result, Threads.one());
        return result;
    }

    public Tensor into(Arena arena) {
        Tensor result = Tensor.allocate(arena, operator.resultOf(source.dtype()), shape);
        into(result, Threads.one());
        return result;
    }

    public void into(Tensor target, Threads threads) {
        check(target);
        if (source.shape().size() == 0) {
            target.fill(0, threads);
            return;
        }
        Engine engine = Engine.current();
        // A temporary follows the target's plan. Its own could add in another order.
        Blocking blocking = Blocking.find(operator, source, reduced, target, engine);
        if (Checks.isOneToOne(target) && !Checks.overlap(source, target)) {
            run(blocking, target, threads, engine);
            return;
        }
        try (Arena arena = threads.count() == 1 ? Arena.ofConfined() : Arena.ofShared()) {
            Tensor held = Tensor.allocate(arena, target.dtype(), target.shape());
            run(blocking, held, threads, engine);
            held.copyTo(target, threads);
        }
    }

    private void check(Tensor target) {
        if (!target.shape().equals(shape) && !target.shape().equals(reduced.collapsedIn(source.shape()))) {
            throw call.refuse("the target is " + target.describe() + ", and must have the shape " + shape + " or "
                    + reduced.collapsedIn(source.shape()));
        }
        if (target.dtype().isComplex()) {
            throw call.refuse("the target is " + target.describe() + ", and must have a real type");
        }
        Checks.writable(call, target);
    }

    private void run(Blocking blocking, Tensor target, Threads threads, Engine engine) {
        Crew crew = Crew.of(threads, engine, Operands.byteSize(source), source, target);
        long tiles = blocking.tiles();
        int wanted = crew.parts(Long.MAX_VALUE);
        if (tiles < wanted && blocking.blocks() > 1) {
            runInSpans(blocking, target, crew, wanted);
            return;
        }
        int parts = crew.parts(tiles);
        crew.run(parts, part -> {
            try (Reducer reducer = new Reducer(blocking, source, target)) {
                for (long tile = Crew.first(tiles, part, parts); tile < Crew.first(tiles, part + 1, parts); tile++) {
                    reducer.complete(tile);
                }
            }
        });
    }

    /**
     * Shares the blocks of each tile between threads. A span of a power of two of them is a whole branch of the tree that
     * one thread would add up, so the bits are the same.
     */
    private void runInSpans(Blocking blocking, Tensor target, Crew crew, int wanted) {
        long blocks = blocking.blocks();
        int tiles = (int) blocking.tiles();
        long span = Long.highestOneBit(Math.ceilDiv(blocks, Math.ceilDiv(wanted, tiles)));
        int spans = (int) Math.ceilDiv(blocks, span);
        MemorySegment[] results = new MemorySegment[tiles * spans];
        crew.run(results.length, part -> {
            try (Reducer reducer = new Reducer(blocking, source, target)) {
                long first = part % spans * span;
                MemorySegment result = reducer.reduce(part / spans, first, Math.min(span, blocks - first));
                results[part] =
                        MemorySegment.ofArray(new byte[(int) result.byteSize()]).copyFrom(result);
            }
        });
        try (Reducer reducer = new Reducer(blocking, source, target)) {
            for (int tile = 0; tile < tiles; tile++) {
                reducer.store(tile, reducer.combine(Arrays.asList(results).subList(tile * spans, (tile + 1) * spans)));
            }
        }
    }
}
