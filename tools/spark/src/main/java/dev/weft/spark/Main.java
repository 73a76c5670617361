package dev.weft.spark;

import dev.weft.memory.DType;
import dev.weft.memory.checkpoint.Reshard;
import dev.weft.memory.checkpoint.ShardingRules;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code spark-submit} starts. */
@Command(
        name = "weft-spark.jar",
        description = "Run weft reshard with one Spark task for each file that it writes.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Main implements Callable<Integer> {
    /** Spark's users write such paths, and the file system would take the scheme for a folder. */
    private static final Pattern URI = Pattern.compile("(?i)[a-z][a-z0-9+.-]+:/");

    @Parameters(index = "0", paramLabel = "IN", description = "A checkpoint or a set, where all executors see it.")
    String input;

    @Parameters(index = "1", paramLabel = "OUT", description = "The new set's folder, or a .safetensors file to merge.")
    String output;

    @ArgGroup(exclusive = false)
    @Nullable
    SetOptions set;

    @Option(names = "--to", paramLabel = "TYPE", description = "Cast the floating-point tensors, and no others.")
    @Nullable
    String dtype;

    @Option(names = "--replace", description = "Replace an existing file or set, once the new one is written.")
    boolean replace;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    @SuppressWarnings("NullAway.Init")
    static final class SetOptions {
        @Option(names = "--mesh", required = true, paramLabel = "MESH", description = "Such as dp=2,tp=4.")
        String mesh;

        @Option(names = "--rules", required = true, paramLabel = "FILE", description = "Read by the driver alone.")
        Path rules;
    }

    private Main() {}

    public static void main(String[] args) {
        int status = commandLine().execute(args);
        if (status != ExitCode.OK) {
            System.exit(status);
        }
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main()).setExpandAtFiles(false).setExecutionExceptionHandler((e, program, _) -> {
            // Spark has logged a failed task in full, and repeats its stack trace in the message.
            String message = Objects.requireNonNullElse(e.getMessage(), e.toString());
            program.getErr().println("weft: " + message.lines().findFirst().orElse(""));
            return ExitCode.SOFTWARE;
        });
    }

    @Override
    public Integer call() throws IOException {
        Request request = new Request(
                absolute(input), absolute(output), split(), dtype == null ? null : DType.parse(dtype), replace);
        // Bad input is refused before the cluster is asked for executors.
        Reshard job = request.plan();
        job.pending();
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setIfMissing("spark.app.name", "weft"))) {
            SparkJob.run(spark, job, request);
        }
        return ExitCode.OK;
    }

    private Request.@Nullable Split split() throws IOException {
        if ((set == null) != output.toLowerCase(Locale.ROOT).endsWith(".safetensors")) {
            throw new IllegalArgumentException(
                    output + ": give a folder with --mesh and --rules, or a .safetensors file without them");
        }
        return set == null
                ? null
                : new Request.Split(set.mesh, ShardingRules.read(set.rules).toString());
    }

    private static String absolute(String path) {
        if (URI.matcher(path).lookingAt()) {
            throw new IllegalArgumentException(path + ": give the path at which all machines mount it, not a URI");
        }
        return Path.of(path).toAbsolutePath().toString();
    }
}
