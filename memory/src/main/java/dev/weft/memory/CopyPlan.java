package dev.weft.memory;

import dev.weft.memory.element.Format;
import dev.weft.memory.engine.Engine;
import dev.weft.memory.engine.Workers;
import dev.weft.memory.kernel.Sides;
import dev.weft.memory.plan.Job;
import dev.weft.memory.plan.Outline;
import dev.weft.memory.plan.Plan;
import dev.weft.memory.plan.Planner;
import dev.weft.views.index.Aliasing;
import dev.weft.views.index.IndexMap;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A copy or a cast between two layouts, worked out once. A plan holds no buffer, never changes, and may run on many
 * threads at once. Its {@link #toString} explains it.
 *
 * <p>{@link Tensor#copyTo} remembers recent plans, so keep one only to save that look-up on very small tensors, or for
 * a view with a long index list.
 */
public final class CopyPlan {
    /** Parts for each thread: a thread that starts late or runs slowly then holds up little. */
    private static final int PARTS_PER_THREAD = 16;

    private final Job job;
    private final Plan plan;
    private final Threads threads;
    private final boolean confined;

    private CopyPlan(String operation, Tensor source, Tensor target, Threads threads) {
        this.job = jobOf(operation, source, target);
        this.plan = Planner.find(job);
        this.threads = threads;
        this.confined = threads.count() > 1 && isConfined(source.segment(), target.segment());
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
        return new CopyPlan(source.dtype() == target.dtype() ? "copy" : "cast", source, target, threads);
    }

    static void copy(Tensor source, Tensor target, Threads threads) {
        if (source.dtype() != target.dtype()) {
            throw refused("copy", source, target, "the element types differ; castTo converts");
        }
        new CopyPlan("copy", source, target, threads).execute(source, target);
    }

    static void cast(Tensor source, Tensor target, Threads threads) {
        new CopyPlan("cast", source, target, threads).execute(source, target);
    }

    private static Job jobOf(String operation, Tensor source, Tensor target) {
        if (!source.shape().equals(target.shape())) {
            throw refused(operation, source, target, "the shapes differ, and a copy does not broadcast");
        }
        if (source.dtype() != target.dtype()
                && (source.dtype().isComplex() || target.dtype().isComplex())) {
            throw refused(operation, source, target, "only real types can be cast");
        }
        IndexMap written = mapOf(target);
        if (written.aliasing() == Aliasing.CERTAIN) {
            throw refused(
                    operation, source, target, "the target repeats elements, through a broadcast, windows or a pad");
        }
        Sides sides = Sides.of(source.segment(), target.segment());
        return new Job(mapOf(source), written, Format.of(source), Format.of(target), sides, Engine.current());
    }

    /**
     * Runs the plan. The tensors may lie in other memory than those it was made from, and at other offsets, as the
     * crops of a sliding window do.
     *
     * @throws IllegalArgumentException if a tensor differs from the planned one in shape, element type, byte order or
     *     arrangement, or the target is read-only
     */
    public void run(Tensor source, Tensor target) {
        if (!fits(source, job.source(), job.from())) {
            throw misfit("source", source, target);
        }
        if (!fits(target, job.target(), job.to())) {
            throw misfit("target", source, target);
        }
        if (job.sides().matches(source.segment(), target.segment())) {
            execute(source, target);
        } else {
            // Kernels are specialised to the kind of memory.
            cast(source, target, threads);
        }
    }

    private static boolean fits(Tensor tensor, IndexMap map, Format format) {
        return format.describes(tensor) && map.equals(mapOf(tensor));
    }

    private void execute(Tensor source, Tensor target) {
        MemorySegment in = source.segment();
        MemorySegment out = target.segment();
        if (out.isReadOnly()) {
            throw refused(operation(), source, target, "the target is read-only");
        }
        long from = mapOf(source).base() * job.from().width();
        long to = mapOf(target).base() * job.to().width();
        if (overlaps(in, from, out, to)) {
            executeOverlapping(source, target, from, to);
        } else if (threads.count() == 1 || threadCount() == 1 || isConfined(in, out)) {
            plan.run(in, from, out, to);
        } else {
            int parts = PARTS_PER_THREAD * threadCount();
            Workers.run(threads, threadCount(), parts, part -> plan.run(in, from, out, to, part, parts));
        }
    }

    /** Offsets into two arrays may well intersect, so the second test asks whether it is the same array. */
    private boolean overlaps(MemorySegment in, long from, MemorySegment out, long to) {
        long read = in.address() + from;
        long written = out.address() + to;
        return read < written + job.target().span() * job.to().width()
                && written < read + job.source().span() * job.from().width()
                && in.asOverlappingSlice(out).isPresent();
    }

    private void executeOverlapping(Tensor source, Tensor target, long from, long to) {
        if (job.source().stages().isEmpty()
                && job.target().stages().isEmpty()
                && job.from().equals(job.to())) {
            MemorySegment.copy(source.segment(), from, target.segment(), to, job.byteSize());
            return;
        }
        try (Arena arena = threadCount() > 1 ? Arena.ofShared() : Arena.ofConfined()) {
            Tensor held = Tensor.allocate(arena, source.dtype(), source.shape());
            copy(source, held, threads);
            cast(held, target, threads);
        }
    }

    private int threadCount() {
        return plan.isOrdered() ? 1 : job.engine().threadsFor(job.byteSize(), Math.min(threads.count(), 1024));
    }

    private static boolean isConfined(MemorySegment in, MemorySegment out) {
        return Workers.isConfined(in) || Workers.isConfined(out);
    }

    private static IndexMap mapOf(Tensor tensor) {
        return IndexMap.of(tensor.layout());
    }

    private String operation() {
        return job.from().dtype() == job.to().dtype() ? "copy" : "cast";
    }

    private String title() {
        return operation() + " " + job.from() + job.source().shape() + " to " + job.to()
                + job.target().shape();
    }

    private IllegalArgumentException misfit(String side, Tensor source, Tensor target) {
        Tensor tensor = side.equals("source") ? source : target;
        return refused(
                "run",
                source,
                target,
                "the plan is to " + title() + ", and the " + side + ", " + Format.of(tensor) + " in the layout "
                        + tensor.layout() + ", is not like the planned one");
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
        Outline outline = new Outline();
        Outline inside = outline.add(title() + ", " + explainThreads());
        plan.explain(inside);
        if (job.engine().stubs() == null) {
            inside.add("in pure Java, without the native stubs: " + job.engine().stubsObstacle());
        }
        return outline.toString();
    }

    private String explainThreads() {
        if (threads.count() == 1) {
            return "on 1 thread";
        }
        if (confined) {
            return "on the calling thread, because an arena is confined";
        }
        if (threadCount() > 1) {
            return "on " + threadCount() + " threads";
        }
        return "on 1 thread, because " + (plan.isOrdered() ? "the order of the writes matters" : "it is small");
    }
}
