package dev.weft.memory.operation;

import dev.weft.memory.DType;
import dev.weft.memory.Threads;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Overlap;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.machine.Settings;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Memory that lasts for one call. Where a target overlaps an input, all must be as if the input was read first. So either
 * the input is {@linkplain #apartFrom copied} here, or the target is {@linkplain #writeThrough written} here first.
 */
public final class Temporaries implements AutoCloseable {
    private final Threads threads;
    private final Settings settings;
    private @Nullable Arena arena;

    public Temporaries(Threads threads, Settings settings) {
        this.threads = threads;
        this.settings = settings;
    }

    /** Dense zeros. */
    public Operand allocate(Format format, Shape shape) {
        if (arena == null) {
            arena = threads.count() == 1 ? Arena.ofConfined() : Arena.ofShared();
        }
        return Operand.dense(Allocation.zeros(arena, format.dtype(), shape), format, shape);
    }

    /** The input, or its copy if writing to the target could change it. */
    public Operand apartFrom(Operand target, Operand input) {
        return Overlap.exists(target, input) ? copyOf(input) : input;
    }

    /** The same for an input that may be computed. */
    public Expression apartFrom(Operand target, Expression input) {
        return input.overlaps(target) ? Expression.of(copyOf(input)) : input;
    }

    /** The input if it is stored, or else its elements in memory of their own. */
    public Operand stored(Expression input) {
        Operand stored = input.stored();
        return stored != null ? stored : copyOf(input);
    }

    /** The same elements in memory of their own. */
    public Operand copyOf(Expression input) {
        Operand stored = input.stored();
        if (stored != null) {
            return copyOf(stored);
        }
        Operand result = allocate(Format.nativeOrder(input.dtype()), input.shape());
        Evaluation.run(input, result, threads, settings);
        return result;
    }

    /** The same elements in memory of their own. */
    public Operand copyOf(Operand input) {
        Operand distinct = input.distinct();
        MemorySegment memory = input.segment();
        // Windows can be far larger than the memory behind them.
        if (distinct.byteSize() > memory.byteSize()) {
            Operand bytes = allocate(Format.nativeOrder(DType.INT8), Shape.of(memory.byteSize()));
            return new Operand(bytes.segment().copyFrom(memory), input.format(), input.layout(), input.unit());
        }
        Operand copy = allocate(input.format(), distinct.shape());
        Copy.run(distinct, copy, threads, settings);
        return copy.spreadTo(input.shape());
    }

    /** Lets some work write all of a dense stand-in, and then copies that to the target. If it throws, nothing is written. */
    public void writeThrough(Operand target, Consumer<Operand> work) {
        Operand held = allocate(target.format(), target.shape());
        work.accept(held);
        Copy.run(held, target, threads, settings);
    }

    @Override
    public void close() {
        if (arena != null) {
            arena.close();
        }
    }
}
