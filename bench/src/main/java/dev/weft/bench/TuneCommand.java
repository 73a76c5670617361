package dev.weft.bench;

import dev.weft.bench.report.Output;
import dev.weft.bench.report.ResultKind;
import dev.weft.bench.timing.Conditions;
import dev.weft.bench.timing.Knobs;
import dev.weft.bench.tune.JmhTrials;
import dev.weft.bench.tune.Probe;
import dev.weft.bench.tune.Tuner;
import dev.weft.bench.workload.Workloads;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Profile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code weft tune}. */
@Command(
        name = "tune",
        description = "Find this machine's fastest kernel settings, and save them as a profile.",
        mixinStandardHelpOptions = true,
        sortOptions = false)
public final class TuneCommand implements Callable<Integer> {
    private static final int MOST_MINUTES = 10;

    /** The part of the budget that the trials get. The rest is for starting up and saving. */
    private static final double TRIALS_SHARE = 0.95;

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it
    CommandSpec spec;

    @Option(
            names = "--out",
            paramLabel = "FILE",
            description = "The profile to write. Default: the one that Weft loads.")
    @Nullable
    Path out;

    @Option(names = "--replace", description = "Write the profile also over a file that holds something else.")
    boolean replace;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "KNOB",
            description = "Tune only these knobs, and keep the rest of the profile.")
    List<String> only = new ArrayList<>();

    @Option(
            names = "--workloads",
            paramLabel = "FILE",
            description = "Tune the knobs that affect these workloads, and keep the rest of the profile.")
    @Nullable
    Path workloads;

    @Mixin
    ClassPathOption classPath = new ClassPathOption();

    @Option(names = "--threads", paramLabel = "N", description = "Run those workloads on up to N threads. Default: 1.")
    @Nullable
    Integer threads;

    @Option(names = "--heap", description = "Keep the tensors of those workloads in Java arrays.")
    boolean heap;

    @Option(names = "--minutes", paramLabel = "N", description = "Stop after N minutes. Default and limit: 10.")
    double minutes = MOST_MINUTES;

    @Option(names = "--no-native", description = "Tune for pure Java, without the native stubs.")
    boolean noNative;

    @Override
    public Integer call() throws IOException {
        if (!(minutes > 0 && minutes <= MOST_MINUTES)) {
            throw new ParameterException(
                    spec.commandLine(), "--minutes must be above 0 and at most " + MOST_MINUTES + ", not " + minutes);
        }
        JmhTrials trials = new JmhTrials(Duration.ofMillis((long) (60_000 * minutes * TRIALS_SHARE)));
        List<Knob> knobs = only.isEmpty()
                ? List.of(Knob.values())
                : Usage.checked(
                        spec,
                        () -> only.stream().map(String::strip).map(Knobs::named).toList());
        if (noNative) {
            System.setProperty("weft.native", "false");
        }
        List<Probe> probes = probes();
        Path file = (out == null ? Path.of(Profile.location()) : out).toAbsolutePath();
        if (workloads != null && Files.exists(file) && Files.isSameFile(file, workloads)) {
            throw new IllegalArgumentException(file + ": the profile would replace the workload file");
        }
        if (out == null && file.getParent() != null) {
            Files.createDirectories(file.getParent());
        }
        // The file that Weft loads is its own, and tuning is the cure for a damaged one.
        Output output = Output.of(file, ResultKind.PROFILE, replace || out == null);
        boolean keepsSome = (!only.isEmpty() || workloads != null) && Files.exists(file);
        Map<Knob, Integer> start = keepsSome ? Profile.load(file.toString()) : Map.of();

        PrintWriter progress = spec.commandLine().getOut();
        progress.println("Tuning for " + Profile.cpu() + ". Keep the machine idle.");
        output.write(Profile.format(new Tuner(probes, trials, progress).tune(knobs, start)));
        progress.println("Saved " + file);
        progress.flush();
        return 0;
    }

    private List<Probe> probes() throws IOException {
        if (workloads == null) {
            if (classPath.isGiven() || threads != null || heap) {
                throw new ParameterException(spec.commandLine(), "--class-path, --threads and --heap need --workloads");
            }
            return Probe.builtIn();
        }
        Conditions conditions = Usage.checked(spec, () -> new Conditions(threads == null ? 1 : threads, heap));
        return Workloads.read(workloads, classPath.open()).stream()
                .map(workload -> Probe.ofUser(workload, conditions))
                .toList();
    }
}
