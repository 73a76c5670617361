package dev.weft.bench.suite;

import dev.weft.bench.report.Table;
import dev.weft.bench.timing.Jmh;
import dev.weft.bench.workload.Operands;
import dev.weft.memory.CopyPlan;
import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import dev.weft.views.Slice;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;

/** The fixed costs: making a view, and transposing 8 by 8 floats. They are too short to time one call at a time. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.SECONDS)
public class SmallWork {
    private static final int SIDE = 8;

    @Param("false")
    boolean heap;

    private Tensor image;
    private Tensor matrix;
    private Tensor transposed;
    private Tensor output;
    private CopyPlan plan;

    static void run(Session session) {
        Table table =
                new Table(session.out(), List.of("transposeThroughCopyTo"), List.of("work", "time", "bytes allocated"));
        var options = Jmh.options(SmallWork.class, session.schedule())
                .param("heap", Boolean.toString(session.conditions().heap()))
                .addProfiler(GCProfiler.class);
        for (RunResult run : Jmh.run(options)) {
            String id = run.getPrimaryResult().getLabel();
            double seconds = run.getPrimaryResult().getStatistics().getPercentile(50);
            double bytes = Objects.requireNonNull(
                            run.getAggregatedResult().getSecondaryResults().get("gc.alloc.rate.norm"))
                    .getScore();
            session.result(id, seconds).addProperty("allocated_bytes", Math.round(bytes));
            table.row(id, Table.time(seconds), Table.decimal(bytes, 0));
        }
    }

    @Setup
    public void prepare() {
        Operands operands = new Operands(Arena.global(), heap);
        image = operands.zeros(DType.UINT8, Shape.of(1080, 1920, 3));
        matrix = operands.elements(DType.FLOAT32, Shape.of(SIDE, SIDE));
        transposed = matrix.permute(1, 0);
        output = operands.zeros(DType.FLOAT32, matrix.shape());
        plan = CopyPlan.of(transposed, output);
        check(sliceTyped().layout().equals(sliceText().layout())
                && permute().shape().equals(Shape.of(3, 1080, 1920)));
        checkTranspose(this::transposeFromPlan);
        checkTranspose(this::transposeThroughCopyTo);
    }

    @Benchmark
    public Tensor permute() {
        return image.permute(2, 0, 1);
    }

    @Benchmark
    public Tensor sliceTyped() {
        return image.slice(
                Slice.range(28, 1052), Slice.range(448, 1472), Slice.all().step(-1));
    }

    @Benchmark
    public Tensor sliceText() {
        return image.slice("28:1052, 448:1472, ::-1");
    }

    @Benchmark
    public void transposeFromPlan() {
        plan.run(transposed, output);
    }

    @Benchmark
    public void transposeThroughCopyTo() {
        matrix.permute(1, 0).copyTo(output);
    }

    private void checkTranspose(Runnable call) {
        output.segment().fill((byte) -1);
        call.run();
        check(ColdStart.isTranspose(matrix.segment(), output.segment(), SIDE));
    }

    private static void check(boolean right) {
        if (!right) {
            throw new IllegalStateException("small work: wrong result");
        }
    }
}
