package dev.weft.memory;

import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.expression.Expression;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Arguments;
import dev.weft.memory.operation.Copy;
import dev.weft.memory.operation.Evaluation;
import dev.weft.memory.operation.Planned;
import dev.weft.memory.plan.CopyKey;
import dev.weft.views.Shape;
import java.time.Duration;
import java.util.Objects;

/**
 * A copy or a cast from a tensor or a formula, worked out once. A plan holds no buffer, never changes, and may run on many
 * threads at once. Its {@link #toString} explains it.
 *
 * <p>{@link Source#copyTo} remembers recent plans, so keep one only to save that look-up on very small tensors, to run
 * without allocating, or for a view with a long index list.
 */
public final class CopyPlan {
    private final Planned planned;
    private final Threads threads;
    private final Shape shape;
    private final Format from;
    private final Format to;

    /** For the text alone. Each run counts its threads anew, since its arenas may be others. */
    private final Workers workers;

    private CopyPlan(Expression source, Operand target, Threads threads) {
        Settings settings = Settings.current();
        Operand stored = source.stored();
        this.threads = threads;
        this.shape = source.shape();
        this.from = stored == null ? Format.nativeOrder(source.dtype()) : stored.format();
        this.to = target.format();
        if (stored == null) {
            this.planned = new Evaluation(source, target, settings);
            this.workers = Evaluation.workers(source, target, threads, settings);
        } else {
            Copy copy = new Copy(stored, target, settings);
            this.planned = copy;
            this.workers = copy.workers(stored, target, threads);
        }
    }

    /** {@linkplain #of(Source, Tensor, Threads) Plans} for the calling thread. */
    public static CopyPlan of(Source source, Tensor target) {
        return of(source, target, Threads.one());
    }

    /**
     * Plans the {@linkplain Source#copyTo copy} to a target or, if the element types differ, the {@linkplain Source#castTo
     * cast}. Nothing is read or written.
     *
     * @throws IllegalArgumentException where that copy or cast would
     */
    public static CopyPlan of(Source source, Tensor target, Threads threads) {
        check(nameOf(source.dtype(), target.dtype()), source, target);
        return new CopyPlan(source.expression(), target.operand(), threads);
    }

    static void copy(Source source, Tensor target, Threads threads) {
        if (source.dtype() != target.dtype()) {
            throw refused("copy", source, target, "the element types differ; castTo converts");
        }
        runOnce("copy", source, target, threads);
    }

    static void cast(Source source, Tensor target, Threads threads) {
        runOnce("cast", source, target, threads);
    }

    private static void runOnce(String operation, Source source, Tensor target, Threads threads) {
        check(operation, source, target);
        if (source instanceof Tensor tensor) {
            Copy.run(tensor.operand(), target.operand(), threads, Settings.current());
        } else {
            Evaluation.run(source.expression(), target.operand(), threads, Settings.current());
        }
    }

    private static void check(String operation, Source source, Tensor target) {
        if (!source.shape().equals(target.shape())) {
            throw refused(operation, source, target, "the shapes differ, and a copy does not broadcast");
        }
        if (Conversions.dropsImaginary(source.dtype(), target.dtype())) {
            throw refused(operation, source, target, Conversions.DROPS_IMAGINARY);
        }
        checkTarget(operation, source, target);
    }

    private static void checkTarget(String operation, Source source, Tensor target) {
        String obstacle = Arguments.whyUnwritable(target.operand(), false);
        if (obstacle != null) {
            throw refused(operation, source, target, obstacle);
        }
    }

    /**
     * Runs the plan. The tensors may lie in other memory than those it was made from, and at other offsets, as the
     * crops of a sliding window do. The plan of a formula runs the same formula of other tensors and other numbers. It takes
     * any further formula of its shape and type too, by making or finding that one's plan.
     *
     * @throws IllegalArgumentException if the source or the target differs from the planned one in shape or element type,
     *     the target differs in byte order or is read-only, or this is the plan of a tensor and either is arranged otherwise
     */
    public void run(Source source, Tensor target) {
        Operand out = target.operand();
        if (!to.equals(out.format()) || !shape.equals(out.shape())) {
            throw misfit("target", out, source, target);
        }
        checkTarget(nameOf(source.dtype(), target.dtype()), source, target);
        if (planned instanceof Copy copy) {
            run(copy, source, target);
        } else if (source.dtype() == from.dtype() && source.shape().equals(shape)) {
            ((Evaluation) planned).run(source.expression(), out, threads);
        } else {
            throw refused("run", source, target, "the plan is to " + title());
        }
    }

    private void run(Copy copy, Source source, Tensor target) {
        CopyKey key = copy.key();
        Operand in = source instanceof Tensor tensor
                ? tensor.operand()
                : source.expression().stored();
        Operand out = target.operand();
        if (in == null) {
            throw refused("run", source, target, "the plan is to " + title() + ", and computes nothing");
        }
        if (!from.equals(in.format())
                || key.fromUnit() != in.unit()
                || !key.source().equals(in.map())) {
            throw misfit("source", in, source, target);
        }
        if (key.toUnit() != out.unit() || !key.target().equals(out.map())) {
            throw misfit("target", out, source, target);
        }
        copy.run(in, out, threads);
    }

    /**
     * Waits until this plan has its best kernels, as a server may before its first request, or a benchmark before its
     * clock starts. No tensor is touched. Copies that are arranged alike share those kernels, whether or not they go
     * through this plan. Native kernels are ready at once, and a vector kernel takes up to a second or two.
     *
     * @return false if the time ran out, or if this JVM cannot compile one of the kernels well. The plan runs either way.
     * @throws InterruptedException if the thread is interrupted while it waits
     */
    public boolean warmUp(Duration limit) throws InterruptedException {
        return planned.warmUp(Objects.requireNonNull(limit, "limit"));
    }

    private static String nameOf(DType from, DType to) {
        return from == to ? "copy" : "cast";
    }

    private String title() {
        String verb = planned instanceof Copy ? nameOf(from.dtype(), to.dtype()) : "compute";
        return verb + " " + from + shape + " to " + to + shape;
    }

    private IllegalArgumentException misfit(String side, Operand given, Source source, Tensor target) {
        return refused(
                "run",
                source,
                target,
                "the plan is to " + title() + ", and the " + side + ", " + given.format() + " in the layout "
                        + given.layout() + ", is not like the planned one");
    }

    private static IllegalArgumentException refused(String operation, Source source, Tensor target, String cause) {
        return new IllegalArgumentException(
                operation + " " + source.describe() + " to " + target.describe() + ": " + cause);
    }

    /**
     * Returns the loops, each as {@code turns x (source step -> target step)} in bytes, then the kernels, and the reason
     * for any slow path. The text is for people, and its form may change.
     */
    @Override
    public String toString() {
        return planned.explain(title() + ", on " + workers);
    }
}
