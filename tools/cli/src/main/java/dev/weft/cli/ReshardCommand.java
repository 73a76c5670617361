package dev.weft.cli;

import dev.weft.memory.DType;
import dev.weft.memory.Threads;
import dev.weft.memory.checkpoint.Reshard;
import dev.weft.memory.checkpoint.ShardingRules;
import dev.weft.views.mesh.DeviceMesh;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "reshard",
        description = "Split a checkpoint into one safetensors file a rank, merge such a set, or go from set to set.",
        customSynopsis = {
            "weft reshard IN FOLDER --mesh MESH --rules FILE [OPTION]...",
            "   or: weft reshard IN OUT.safetensors [OPTION]..."
        },
        sortOptions = false,
        mixinStandardHelpOptions = true)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ReshardCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(
            index = "0",
            paramLabel = "IN",
            description =
                    "A safetensors file, an index, a Hugging Face folder, a set, or the folder of PyTorch's ranks.")
    Path input;

    @Parameters(index = "1", paramLabel = "OUT", description = "The folder of the new set, or the merged file.")
    Path output;

    @Option(names = "--mesh", paramLabel = "MESH", description = "The ranks of the new set, such as dp=2,tp=4.")
    @Nullable
    DeviceMesh mesh;

    @Option(
            names = "--rules",
            paramLabel = "FILE",
            description = "Lines such as \"*.q_proj.weight tp=shard(0)\". See examples/llama-tp.rules.")
    @Nullable
    Path rules;

    @Option(names = "--to", paramLabel = "TYPE", description = "Cast the floating-point tensors, apart from scales.")
    @Nullable
    DType dtype;

    @Option(names = "--replace", description = "Replace an existing file or set, once the new one is written.")
    boolean replace;

    @Mixin
    RunOptions run = new RunOptions();

    @Option(names = "--dry-run", description = "Print the plan, and write nothing.")
    boolean dryRun;

    @Override
    public Integer call() throws IOException {
        Reshard job = job();
        job = dtype == null ? job : job.castTo(dtype);
        job = replace ? job.replacing() : job;
        if (dryRun) {
            PrintWriter out = spec.commandLine().getOut();
            job.toString().lines().map(Terminal::harmless).forEach(out::println);
            out.println();
            out.println("files to write: " + job.pending().size());
            return ExitCode.OK;
        }
        // The threads mostly wait for the disk, so there may well be more of them than cores.
        try (ProgressBar bar = new ProgressBar(spec.commandLine().getErr());
                var pool = Executors.newCachedThreadPool()) {
            job.run(Threads.upTo(run.threads(), pool), bar::show);
        }
        return ExitCode.OK;
    }

    private Reshard job() throws IOException {
        if (output.toString().toLowerCase(Locale.ROOT).endsWith(".safetensors")) {
            if (mesh != null || rules != null) {
                throw misuse("--mesh and --rules write a set to a folder, and " + output + " names one file");
            }
            return Reshard.merge(input, output);
        }
        if (mesh == null || rules == null) {
            throw misuse("a set needs both --mesh and --rules; to merge, give OUT a name that ends in .safetensors");
        }
        return Reshard.split(input, output, mesh, ShardingRules.read(rules));
    }

    private ParameterException misuse(String message) {
        return new ParameterException(spec.commandLine(), message);
    }
}
