package dev.weft.memory;

import dev.weft.memory.execution.Operand;
import dev.weft.memory.execution.Workers;
import dev.weft.memory.machine.Settings;
import dev.weft.memory.operation.Arguments;
import dev.weft.memory.operation.Copy;
import dev.weft.memory.plan.CopyKey;
import dev.weft.views.Shape;
import java.time.Duration;
import java.util.Objects;

/**
 * A copy or a cast between two layouts, worked out once. A plan holds no buffer, never changes, and may run on many
 * threads at once. Its {@link #toString} explains it.
 *
 * <p>{@link Tensor#copyTo} remembers recent plans, so keep one only to save that look-up on very small tensors, or for
 * a view with a long index list.
 */
public final class CopyPlan {
    private final Copy copy;
    private final Threads threads;
    /** For the text alone. Each run counts its threads anew, since its arenas may be others. */
    private final Workers workers;

    private CopyPlan(Operand source, Operand target, Threads threads) {
        this.copy = new Copy(source, target, Settings.current());
        this.threads = threads;
        this.workers = copy.workers(source, target, threads);
    }

    /** {@linkplain #of(Tensor, Tensor, Threads) Plans} for the calling thread. */
    public static CopyPlan of(Tensor source, Tensor target) {
        return of(source, target, Threads.one());
    }

    /**
     * Plans the {@linkplain Tensor#copyTo copy} between two tensors or, if their element types differ, the {@linkplain
     * Tensor#castTo cast}. Nothing is read or written.
     *
     * @throws IllegalArgumentException where that copy or cast would
     */
    public static CopyPlan of(Tensor source, Tensor target, Threads threads) {
        check(nameOf(source.dtype(), target.dtype()), source, target);
        return new CopyPlan(source.operand(), target.operand(), threads);
    }

    static void copy(Tensor source, Tensor target, Threads threads) {
        if (source.dtype() != target.dtype()) {
            throw refused("copy", source, target, "the element types differ; castTo converts");
        }
        check("copy", source, target);
        Copy.run(source.operand(), target.operand(), threads, Settings.current());
    }

    static void cast(Tensor source, Tensor target, Threads threads) {
        check("cast", source, target);
        Copy.run(source.operand(), target.operand(), threads, Settings.current());
    }

    private static void check(String operation, Tensor source, Tensor target) {
        if (!source.shape().equals(target.shape())) {
            throw refused(operation, source, target, "the shapes differ, and a copy does not broadcast");
        }
        if (source.dtype() != target.dtype()
                && (source.dtype().isComplex() || target.dtype().isComplex())) {
            throw refused(operation, source, target, "only real types can be cast");
        }
        checkTarget(operation, source, target);
    }

    private static void checkTarget(String operation, Tensor source, Tensor target) {
        String obstacle = Arguments.whyUnwritable(target.operand(), false);
        if (obstacle != null) {
            throw refused(operation, source, target, obstacle);
        }
    }

    /**
     * Runs the plan. The tensors may lie in other memory than those it was made from, and at other offsets, as the
     * crops of a sliding window do.
     *
     * @throws IllegalArgumentException if a tensor differs from the planned one in shape, element type, byte order or
     *     arrangement, or the target is read-only
     */
    public void run(Tensor source, Tensor target) {
        CopyKey key = copy.key();
        Operand in = source.operand();
        Operand out = target.operand();
        if (!key.from().equals(in.format()) || !key.source().equals(in.map())) {
            throw misfit("source", in, source, target);
        }
        if (!key.to().equals(out.format()) || !key.target().equals(out.map())) {
            throw misfit("target", out, source, target);
        }
        checkTarget(nameOf(source.dtype(), target.dtype()), source, target);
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
        return copy.warmUp(Objects.requireNonNull(limit, "limit"));
    }

    private static String nameOf(DType from, DType to) {
        return from == to ? "copy" : "cast";
    }

    private String title() {
        CopyKey key = copy.key();
        Shape shape = key.source().shape();
        return nameOf(key.from().dtype(), key.to().dtype()) + " " + key.from() + shape + " to " + key.to() + shape;
    }

    private IllegalArgumentException misfit(String side, Operand given, Tensor source, Tensor target) {
        return refused(
                "run",
                source,
                target,
                "the plan is to " + title() + ", and the " + side + ", " + given.format() + " in the layout "
                        + given.layout() + ", is not like the planned one");
    }

    private static IllegalArgumentException refused(String operation, Tensor source, Tensor target, String cause) {
        return new IllegalArgumentException(
                operation + " " + source.describe() + " to " + target.describe() + ": " + cause);
    }

    /**
     * Returns the loops, each as {@code turns x (source step -> target step)} in bytes, then the kernels, and the reason
     * for any slow path. The text is for people, and its form may change.
     */
    @Override
    public String toString() {
        return copy.explain(title() + ", on " + workers);
    }
}
