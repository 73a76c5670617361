package dev.weft.spark;

import dev.weft.memory.DType;
import dev.weft.memory.checkpoint.Reshard;
import dev.weft.memory.checkpoint.ShardingRules;
import dev.weft.views.mesh.DeviceMesh;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What {@code spark-submit} starts. */
@Command(
        name = "weft-spark.jar",
        description = "Run weft reshard with one Spark task for each file that it writes.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class SparkCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(index = "0", paramLabel = "IN", description = "A checkpoint or a set, where all executors see it.")
    String input;

    @Parameters(index = "1", paramLabel = "OUT", description = "The new set's folder, or a .safetensors file to merge.")
    String output;

    @ArgGroup(exclusive = false)
    @Nullable
    SetOptions set;

    @Option(names = "--to", paramLabel = "TYPE", description = "Cast the floating-point tensors, apart from scales.")
    @Nullable
    DType dtype;

    @Option(names = "--replace", description = "Replace an existing file or set, once the new one is written.")
    boolean replace;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help message and exit.")
    boolean help;

    @SuppressWarnings("NullAway.Init")
    static final class SetOptions {
        @Option(names = "--mesh", required = true, paramLabel = "MESH", description = "Such as dp=2,tp=4.")
        DeviceMesh mesh;

        @Option(names = "--rules", required = true, paramLabel = "FILE", description = "Read by the driver alone.")
        Path rules;
    }

    private SparkCommand() {}

    public static void main(String[] args) {
        int status = commandLine().execute(args);
        if (status != ExitCode.OK) {
            System.exit(status);
        }
    }

    /** The messages and the exit codes are those of {@code weft reshard}. */
    static CommandLine commandLine() {
        return new CommandLine(new SparkCommand())
                .setExpandAtFiles(false)
                .registerConverter(DType.class, DType::parse)
                .registerConverter(DeviceMesh.class, DeviceMesh::parse)
                .setParameterExceptionHandler((e, _) -> fail(e.getCommandLine(), e, ExitCode.USAGE))
                .setExecutionExceptionHandler((e, program, _) -> fail(program, e, ExitCode.SOFTWARE));
    }

    private static int fail(CommandLine program, Exception e, int exitCode) {
        // Picocli wraps what a parser says about a value in words of its own, with class names.
        Throwable reason = exitCode == ExitCode.USAGE ? Objects.requireNonNullElse(e.getCause(), e) : e;
        String message = Objects.requireNonNullElse(reason.getMessage(), reason.toString());
        // Spark has logged a failed task in full, and repeats its stack trace in the message.
        program.getErr().println("weft: " + message.lines().findFirst().orElse(""));
        return exitCode;
    }

    @Override
    public Integer call() throws IOException {
        Request request = new Request(input, output, split(), dtype, replace);
        // Bad input is refused before the cluster is asked for executors.
        Reshard job = request.plan();
        job.pending();
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setIfMissing("spark.app.name", "weft"))) {
            SparkJob.run(spark, job, request.absolute());
        }
        return ExitCode.OK;
    }

    private Request.@Nullable Split split() throws IOException {
        if ((set == null) != output.toLowerCase(Locale.ROOT).endsWith(".safetensors")) {
            throw new ParameterException(
                    spec.commandLine(),
                    output + ": give a folder with --mesh and --rules, or a .safetensors file without them");
        }
        return set == null
                ? null
                : new Request.Split(
                        set.mesh.toString(), ShardingRules.read(set.rules).toString());
    }
}
