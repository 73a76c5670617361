package dev.weft.bench;

import dev.weft.bench.race.Child;
import dev.weft.bench.race.PeerProcess;
import dev.weft.bench.race.Peers;
import dev.weft.bench.race.Race;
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
        description = "Race Weft against NumPy, PyTorch and XLA, in turns.",
        mixinStandardHelpOptions = true,
        sortOptions = false)
public final class RaceCommand implements Callable<Integer> {
    private final IntFunction<List<Peers>> morePeers;

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it
    CommandSpec spec;

    @Mixin
    WorkloadOptions options = new WorkloadOptions();

    @Option(names = "--no-peers", description = "Leave the Python peers out, and race against memcpy.")
    boolean noPeers;

    @Option(names = "--out", paramLabel = "FOLDER", description = "Write race.md, race.jsonl and race.svg there.")
    @Nullable
    Path folder;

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
        List<Workload> workloads = options.workloads();
        if (folder != null) {
            if (Files.exists(folder) && !(Files.isDirectory(folder) && Files.isWritable(folder))) {
                throw new IllegalArgumentException(folder + ": not a folder that can be written");
            }
            Files.createDirectories(folder);
        }
        List<Peers> field = new ArrayList<>();
        try {
            if (!noPeers) {
                Child python = Child.python(options.python, "peers.py", conditions.threads());
                field.add(new PeerProcess(List.of("NumPy", "PyTorch", "XLA"), python));
            }
            field.addAll(morePeers.apply(conditions.threads()));
            Race race =
                    Race.run(workloads, conditions, field, spec.commandLine().getOut());
            if (folder != null) {
                race.save(folder);
            }
        } finally {
            field.forEach(Peers::close);
        }
        return 0;
    }
}
