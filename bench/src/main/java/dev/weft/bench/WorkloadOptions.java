package dev.weft.bench;

import dev.weft.bench.race.Draw;
import dev.weft.bench.timing.Conditions;
import dev.weft.bench.timing.Knobs;
import dev.weft.bench.workload.Workload;
import dev.weft.bench.workload.Workloads;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that {@code bench} and {@code race} share: what to run, and how. */
final class WorkloadOptions {
    private static final int USUAL_FORKS = 3;
    private static final int MOST_FORKS = 25;

    @Option(names = "--workloads", paramLabel = "FILE", description = "A workload file. Default: the standard 35.")
    @Nullable
    Path file;

    @Mixin
    ClassPathOption classPath = new ClassPathOption();

    @Option(
            names = "--everyday",
            split = ",",
            paramLabel = "SEED",
            description = "Draw everyday workloads from these seeds, with Python.")
    List<String> everyday = new ArrayList<>();

    @Option(
            names = "--computed",
            split = ",",
            paramLabel = "SEED",
            description = "Draw formulas, reductions, resizes and quantised tensors from these seeds, with Python.")
    List<String> computed = new ArrayList<>();

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "Draw N workloads of each family from a seed. Default: 2.")
    @Nullable
    Integer rounds;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "ID",
            description = "Run only these workloads, families or ops.")
    List<String> only = new ArrayList<>();

    @Option(names = "--threads", paramLabel = "N", description = "Use up to N threads. Default: 1.")
    int threads = 1;

    @Option(
            names = "--forks",
            paramLabel = "N",
            description = "Take each figure in N JVMs, and give the median. Default: 3.")
    @Nullable
    Integer forks;

    @Option(names = "--heap", description = "Keep the tensors in Java arrays.")
    boolean heap;

    @Option(names = "--no-native", description = "Run in pure Java, without the native stubs.")
    boolean noNative;

    @Option(names = "--set", paramLabel = "KNOB=VALUE", description = "Override a tuning knob. May be repeated.")
    List<String> knobs = new ArrayList<>();

    @Option(
            names = "--python",
            paramLabel = "PATH",
            defaultValue = "${env:WEFT_PYTHON:-python3}",
            description = "The Python that has the peers. Default: $WEFT_PYTHON, or python3.")
    String python = "";

    List<Workload> workloads(CommandSpec command) throws IOException {
        if (file == null && classPath.isGiven()) {
            throw new ParameterException(command.commandLine(), "--class-path needs --workloads");
        }
        List<Workload> all;
        if (!everyday.isEmpty() || !computed.isEmpty() || rounds != null) {
            all = Usage.checked(command, this::draw).workloads(python);
        } else {
            all = file == null ? Workloads.builtIn("workloads.jsonl") : Workloads.read(file, classPath.open());
        }
        return only.isEmpty() ? all : Workloads.only(all, only);
    }

    private Draw draw() {
        if (everyday.isEmpty() && computed.isEmpty()) {
            throw new IllegalArgumentException("--rounds needs --everyday or --computed");
        }
        if (!everyday.isEmpty() && !computed.isEmpty()) {
            throw new IllegalArgumentException("choose --everyday or --computed, not both");
        }
        String name = computed.isEmpty() ? "everyday" : "computed";
        if (file != null) {
            throw new IllegalArgumentException("choose --" + name + " or --workloads, not both");
        }
        return Draw.of(name + ".py", computed.isEmpty() ? everyday : computed, rounds == null ? 2 : rounds);
    }

    /** The JIT compiler's luck lasts as long as a JVM does, so only a quick look makes do with one. */
    int forks(boolean quick) {
        if (forks != null && (forks < 1 || forks > MOST_FORKS)) {
            throw new IllegalArgumentException("--forks must be 1 to " + MOST_FORKS + ", not " + forks);
        }
        return forks != null ? forks : quick ? 1 : USUAL_FORKS;
    }

    Conditions conditions() {
        return new Conditions(threads, heap);
    }

    /** The settings to run with. This must come before the first use of a tensor, which may load the stubs. */
    Settings settings() {
        if (noNative) {
            System.setProperty("weft.native", "false");
        }
        Map<Knob, Integer> chosen = new EnumMap<>(Knob.class);
        chosen.putAll(Settings.current().knobs());
        chosen.putAll(Knobs.parse(String.join(",", knobs)));
        return Knobs.settings(chosen);
    }
}
