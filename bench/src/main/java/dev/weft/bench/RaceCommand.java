package dev.weft.bench;

import dev.weft.bench.race.Peers;
import dev.weft.bench.race.PythonPeers;
import dev.weft.bench.race.Race;
import dev.weft.bench.race.Regime;
import dev.weft.bench.timing.Conditions;
import dev.weft.bench.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code weft race}. */
@Command(
        name = "race",
        description = "Race Weft against NumPy, PyTorch, XLA, OpenCV, oneDNN and ggml, in turns.",
        mixinStandardHelpOptions = true,
        sortOptions = false)
public final class RaceCommand implements Callable<Integer> {
    private final IntFunction<List<Peers>> morePeers;

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it
    CommandSpec spec;

    @Mixin
    WorkloadOptions options = new WorkloadOptions();

    @Option(
            names = "--warm-up",
            split = ",",
            paramLabel = "SECONDS",
            description = "Time each workload after so much use, such as 0.2,2. Default: wait for the compiler.")
    List<Double> warmUps = new ArrayList<>();

    @Option(
            names = "--per-jvm",
            paramLabel = "N",
            description = "Start a fresh JVM for every N workloads. Default: one for all, in each fork.")
    @Nullable
    Integer workloadsPerJvm;

    @Option(
            names = "--peers",
            split = ",",
            paramLabel = "NAME",
            description =
                    "Race only these of numpy, pytorch, xla, opencv, onednn and ggml. Default: all that Python has.")
    List<String> peers = new ArrayList<>();

    @Option(names = "--no-peers", description = "Leave the Python peers out, and race against memcpy.")
    boolean noPeers;

    @Option(names = "--out", paramLabel = "FOLDER", description = "Write race.md, race.jsonl and race.svg there.")
    @Nullable
    Path folder;

    @Option(names = "--replace", description = "Write the results also over a file that holds something else.")
    boolean replace;

    /** A race against the Python peers. */
    public RaceCommand() {
        this(_ -> List.of());
    }

    /** A race against further peers too, which are made for a number of threads. */
    @SuppressWarnings("exports")
    public RaceCommand(IntFunction<List<Peers>> morePeers) {
        this.morePeers = morePeers;
    }

    @Override
    public Integer call() throws IOException {
        return Usage.checked(spec, options::settings).call(this::run);
    }

    private int run() throws IOException {
        Conditions conditions = Usage.checked(spec, options::conditions);
        Regime regime = Usage.checked(spec, () -> new Regime(warmUps, workloadsPerJvm, options.forks(false)));
        List<String> wanted = Usage.checked(spec, this::wantedPeers);
        List<Workload> workloads = options.workloads(spec);
        Race.Outputs outputs = folder == null ? null : outputs(folder);
        List<Peers> field = new ArrayList<>();
        try {
            if (!wanted.isEmpty()) {
                PythonPeers python = PythonPeers.start(options.python, conditions.threads(), wanted);
                field.add(python);
                python.missing().forEach(this::reportMissing);
            }
            field.addAll(morePeers.apply(conditions.threads()));
            Race race = Race.run(
                    workloads, conditions, regime, field, spec.commandLine().getOut());
            if (outputs != null) {
                race.save(outputs);
            }
        } finally {
            field.forEach(Peers::close);
        }
        return 0;
    }

    private List<String> wantedPeers() {
        if (peers.isEmpty()) {
            return noPeers ? List.of() : PythonPeers.ALL;
        }
        if (noPeers) {
            throw new IllegalArgumentException("choose --peers or --no-peers, not both");
        }
        return PythonPeers.named(peers);
    }

    private void reportMissing(String peer, String reason) {
        String message = options.python + " cannot load " + peer + ": " + reason;
        if (!peers.isEmpty()) {
            throw new IllegalStateException(message);
        }
        spec.commandLine().getOut().println("Racing without " + peer + ". " + message);
    }

    private Race.Outputs outputs(Path folder) throws IOException {
        if (Files.exists(folder) && !(Files.isDirectory(folder) && Files.isWritable(folder))) {
            throw new IllegalArgumentException(folder + ": not a folder that can be written");
        }
        return Race.Outputs.in(Files.createDirectories(folder), replace);
    }
}
