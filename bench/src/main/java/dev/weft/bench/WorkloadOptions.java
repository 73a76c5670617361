package dev.weft.bench;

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
import picocli.CommandLine.Option;

/** The options that {@code bench} and {@code race} share: what to run, and how. */
final class WorkloadOptions {
    @Option(names = "--workloads", paramLabel = "FILE", description = "A workload file. Default: the standard 35.")
    @Nullable
    Path file;

    @Option(names = "--only", split = ",", paramLabel = "ID", description = "Run only these workloads.")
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

    List<Workload> workloads() throws IOException {
        List<Workload> all = file == null ? Workloads.builtIn("workloads.jsonl") : Workloads.read(file);
        return only.isEmpty() ? all : Workloads.only(all, only);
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
