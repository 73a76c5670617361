package dev.weft.bench.timing;

import dev.weft.bench.workload.Thrown;
import dev.weft.bench.workload.Workload;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Times single calls of any workload. Several sets of knobs may take turns, one in each iteration. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.SECONDS)
public class WorkloadBenchmark {
    @Param("")
    String workload = "";

    @Param("")
    String classPath = "";

    @Param("1")
    int threads;

    @Param("false")
    boolean heap;

    @Param("")
    String knobs = "";

    private Workload parsed;
    private Arena arena;
    private Runnable call;
    private List<Settings> rivals;
    private Settings settings;
    private int iteration;

    /** The median seconds of one call in each fork and each measured iteration. */
    public static double[][] measure(
            Workload workload, Conditions conditions, List<Map<Knob, Integer>> turns, Jmh.Schedule schedule) {
        var options = Jmh.options(WorkloadBenchmark.class, schedule)
                .param("workload", workload.json())
                .param("classPath", workload.classPath().toString())
                .param("threads", Integer.toString(conditions.threads()))
                .param("heap", Boolean.toString(conditions.heap()))
                .param("knobs", turns.stream().map(Knobs::format).collect(Collectors.joining(";")));
        return Jmh.run(options).stream()
                .flatMap(run -> run.getBenchmarkResults().stream())
                .map(fork -> fork.getIterationResults().stream()
                        .mapToDouble(
                                turn -> turn.getPrimaryResult().getStatistics().getPercentile(50))
                        .toArray())
                .toArray(double[][]::new);
    }

    /** The median seconds of one call with the current knobs, in each fork. */
    public static double[] seconds(Workload workload, Conditions conditions, Jmh.Schedule schedule) {
        return Arrays.stream(
                        measure(workload, conditions, List.of(Settings.current().knobs()), schedule))
                .mapToDouble(Turns::median)
                .toArray();
    }

    @Setup
    public void prepare() {
        rivals = Arrays.stream(knobs.split(";", -1))
                .map(Knobs::parse)
                .map(Knobs::settings)
                .toList();
        parsed = new Workload.Text(workload, classPath).parse();
        Conditions conditions = new Conditions(threads, heap);
        for (Settings rival : rivals.subList(1, rivals.size())) {
            try (Arena brief = Arena.ofShared()) {
                rival.run(() ->
                        Turns.warmUp(Turns.of(conditions.prepare(parsed, brief).call())));
            }
        }
        arena = Arena.ofShared();
        settings = rivals.getFirst();
        call = settings.call(() -> conditions.prepare(parsed, arena).call());
        Turns.warmUp(Turns.of(this::call));
    }

    @Setup(Level.Iteration)
    public void nextTurn() {
        settings = rivals.get(iteration++ % rivals.size());
    }

    @Benchmark
    public void call() {
        try {
            settings.run(call);
        } catch (RuntimeException | Error e) {
            throw Thrown.by(parsed, e);
        }
    }

    @TearDown
    public void free() {
        arena.close();
    }
}
