package dev.weft.bench;

import com.google.gson.JsonObject;
import dev.weft.bench.report.Output;
import dev.weft.bench.report.ResultKind;
import dev.weft.bench.suite.Disk;
import dev.weft.bench.suite.ForkedSuite;
import dev.weft.bench.suite.Session;
import dev.weft.bench.suite.Suite;
import dev.weft.bench.timing.Conditions;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code weft bench}. */
@Command(
        name = "bench",
        description = "Time workloads with JMH, beside memcpy.",
        mixinStandardHelpOptions = true,
        sortOptions = false)
public final class BenchCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it
    CommandSpec spec;

    @Mixin
    WorkloadOptions options = new WorkloadOptions();

    @Option(names = "--quick", description = "Take a few seconds a workload, in one fork.")
    boolean quick;

    @Option(names = "--json", paramLabel = "FILE", description = "Write one JSON line for each workload.")
    @Nullable
    Path json;

    @Option(names = "--replace", description = "Write the results also over a file that holds something else.")
    boolean replace;

    @Option(
            names = "--suite",
            paramLabel = "NAME",
            description = "What to measure: ${COMPLETION-CANDIDATES}. Default: workloads.")
    Suite suite = Suite.WORKLOADS;

    @Option(names = "--size", paramLabel = "GB", description = "The checkpoint of the reshard suite. Default: 8.")
    double gigabytes = Disk.DEFAULT.gigabytes();

    @Option(names = "--folder", paramLabel = "FOLDER", description = "Where the reshard suite works. Default: here.")
    Path folder = Disk.DEFAULT.folder();

    @Override
    public Integer call() throws IOException {
        return Usage.checked(spec, options::settings).call(this::run);
    }

    private int run() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        List<JsonObject> results = new ArrayList<>();
        Conditions conditions = Usage.checked(spec, options::conditions);
        Disk disk = Usage.checked(spec, () -> new Disk(folder, gigabytes));
        int forks = Usage.checked(spec, () -> options.forks(quick));
        Session session =
                new Session(options.workloads(spec), conditions, quick, forks, options.python, disk, out, results);
        if (json != null && options.file != null && Files.exists(json) && Files.isSameFile(json, options.file)) {
            throw new IllegalArgumentException(json + ": the results would replace the workload file");
        }
        Output output = json == null ? null : Output.of(json, ResultKind.BENCH_TIMES, replace);
        out.println(session.conditions().describe() + "\n");
        ForkedSuite.run(suite, session);
        out.flush();
        if (output != null) {
            output.write(results.stream().map(result -> result + "\n").collect(Collectors.joining()));
        }
        return 0;
    }
}
