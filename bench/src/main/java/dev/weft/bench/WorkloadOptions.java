package dev.weft.bench;

import dev.weft.bench.race.Everyday;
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
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The options that {@code bench} and {@code race} share: what to run, and how. */
final class WorkloadOptions {
    @Option(names = "--workloads", paramLabel = "FILE", description = "A workload file. Default: the standard 35.")
    @Nullable
    Path file;

    @Option(
            names = "--everyday",
            split = ",",
            paramLabel = "SEED",
            description = "Draw everyday workloads from these seeds, with Python.")
    List<String> seeds = new ArrayList<>();

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "Draw N workloads of each of the 25 families from a seed. Default: 2.")
    @Nullable
    Integer rounds;

    @Option(names = "--only", split = ",", paramLabel = "ID", description = "Run only these workloads or families.")
    List<String> only = new ArrayList<>();

    @Option(names = "--threads", paramLabel = "N", description = "Use up to N threads. Default: 1.")
    int threads = 1;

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
        List<Workload> all;
        if (!seeds.isEmpty() || rounds != null) {
            all = Usage.checked(command, this::everyday).draw(python);
        } else {
            all = file == null ? Workloads.builtIn("workloads.jsonl") : Workloads.read(file);
        }
        return only.isEmpty() ? all : Workloads.only(all, only);
    }

    private Everyday everyday() {
        if (seeds.isEmpty()) {
            throw new IllegalArgumentException("--rounds needs --everyday");
        }
        if (file != null) {
            throw new IllegalArgumentException("choose --everyday or --workloads, not both");
        }
        return Everyday.of(seeds, rounds == null ? 2 : rounds);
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
