package dev.weft.memory;

import dev.weft.memory.kernel.map.BodyCaller;
import dev.weft.memory.kernel.map.Cursor;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Arguments;
import dev.weft.memory.operation.traverse.TraversalOperand;
import dev.weft.memory.operation.traverse.Traverser;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * A walk over one or more views together, which hands a loop of your own runs of adjacent elements:
 *
 * {@snippet :
 * Traversal.of().read(pixels, DType.FLOAT32).write(output).forEach(run -> {
 *     MemorySegment in = run.segment(0);
 *     MemorySegment out = run.segment(1);
 *     for (long k = 0; k < run.count(); k++) {
 *         float value = in.get(JAVA_FLOAT_UNALIGNED, run.byteOffset(0) + 4 * k);
 *         out.set(JAVA_FLOAT_UNALIGNED, run.byteOffset(1) + 4 * k, value / 255);
 *     }
 * });
 * }
 *
 * <p>The operands are numbered from 0 as they are added, and broadcast to one shape as in NumPy. Each position is in
 * exactly one run. The order of the runs, and of the positions within them, is the traversal's choice. An operand whose
 * memory does not hold such runs, or is a mapped file, is staged through a small buffer, and {@linkplain Tensor#castTo(Tensor, Threads) cast}
 * on the way if it was asked for as another type.
 *
 * <ul>
 *   <li>What is read is what the views held before the traversal, even if a target overlaps them. Only where a source
 *       and a target are the same view may their runs be the same memory: read an element before you write it.
 *   <li>A masked position reads as its fill, and a write to it is dropped.
 *   <li>Of the positions of one target that share an element, the last in row-major order wins. If two targets share an
 *       element, either may win.
 * </ul>
 *
 * <p>A traversal is immutable, and can be run any number of times. Its {@link #toString} explains it.
 */
public final class Traversal {
    private static final Traversal EMPTY = new Traversal(List.of());

    private final List<TraversalOperand> operands;

    /**
     * The same number of elements of each operand: adjacent, in native byte order, in the type asked for, and not
     * necessarily aligned. A run and its segments may be used only during the call that they were passed to.
     */
    public static final class Run {
        private final Cursor cursor;

        private Run(Cursor cursor) {
            this.cursor = cursor;
        }

        /** Returns the number of elements, which is at least 1. A longer stretch than an int can count comes in parts. */
        public int count() {
            return cursor.count();
        }

        /** Returns the memory that holds an operand's elements, among others. It is read-only if the operand is. */
        public MemorySegment segment(int operand) {
            return cursor.segment(operand);
        }

        /** Returns where in its {@linkplain #segment segment} an operand's first element lies. */
        public long byteOffset(int operand) {
            return cursor.byteOffset(operand);
        }
    }

    private Traversal(List<TraversalOperand> operands) {
        this.operands = operands;
    }

    /** Returns the traversal with no operands yet. It takes up to 64. */
    public static Traversal of() {
        return EMPTY;
    }

    /** Returns this with one more operand, which is read. */
    public Traversal read(Source source) {
        return read(source, source.dtype());
    }

    /** Returns this with one more operand, which is read and cast to a type. */
    public Traversal read(Source source, DType as) {
        return with(TraversalOperand.read(source.expression(), as));
    }

    /** Returns this with one more operand, which is {@linkplain #write(Tensor, DType) written}. */
    public Traversal write(Tensor target) {
        return write(target, target.dtype());
    }

    /**
     * Returns this with one more operand, which is written as a type and then cast to its own. Its runs start with
     * arbitrary contents, so every element of them must be written.
     */
    public Traversal write(Tensor target, DType as) {
        return with(TraversalOperand.written(target.operand(), as));
    }

    /** Returns this with one more operand, which is read and written. */
    public Traversal update(Tensor tensor) {
        return update(tensor, tensor.dtype());
    }

    /** Returns this with one more operand, which is cast to a type, read and written, and cast back. */
    public Traversal update(Tensor tensor, DType as) {
        return with(TraversalOperand.updated(tensor.operand(), as));
    }

    private Traversal with(TraversalOperand operand) {
        if (operands.size() == Traverser.MOST_OPERANDS) {
            throw new IllegalArgumentException(
                    "traverse (" + operand + "): one more operand is past the limit of " + Traverser.MOST_OPERANDS);
        }
        List<TraversalOperand> longer = new ArrayList<>(operands);
        longer.add(operand);
        return new Traversal(List.copyOf(longer));
    }

    /**
     * Returns the shape that the operands broadcast to.
     *
     * @throws IllegalArgumentException where {@link #forEach(Consumer, Threads)} would
     */
    public Shape shape() {
        return traverser().shape();
    }

    /** {@linkplain #forEach(Consumer, Threads) Walks} on the calling thread. */
    public void forEach(Consumer<? super Run> body) {
        forEach(body, Threads.one());
    }

    /**
     * Calls the body for each run, on several threads at once if they are allowed and pay. If the body throws, so does
     * this, and part of each target may have been written.
     *
     * @throws IllegalArgumentException before the body is called, if there is no operand, the shapes do not broadcast,
     *     or a complex type would be cast to a real one; or if a target is read-only, would have to be broadcast, or was
     *     made through a broadcast, windows or a pad that maps two of its positions to one
     */
    public void forEach(Consumer<? super Run> body, Threads threads) {
        Objects.requireNonNull(body, "body");
        traverser()
                .run(
                        Objects.requireNonNull(threads, "threads"),
                        Settings.current(),
                        cursor -> BodyCaller.INSTANCE.call(body, new Run(cursor)));
    }

    private Traverser traverser() {
        Arguments arguments = new Arguments(this::name);
        if (operands.isEmpty()) {
            throw arguments.refuse("there is no operand");
        }
        return new Traverser(arguments, operands);
    }

    private String name() {
        return operands.stream().map(TraversalOperand::toString).collect(Collectors.joining(", ", "traverse (", ")"));
    }

    /**
     * Returns the length of the runs and which operands are staged, or else why the traversal cannot run. The text is for
     * people, and its form may change.
     */
    @Override
    public String toString() {
        try {
            Traverser traverser = traverser();
            return "traverse " + traverser.shape() + ": " + traverser.explain();
        } catch (IllegalArgumentException | IllegalStateException | WrongThreadException e) {
            return String.valueOf(e.getMessage());
        }
    }
}
