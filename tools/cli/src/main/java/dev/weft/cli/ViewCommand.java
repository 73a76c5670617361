package dev.weft.cli;

import dev.weft.memory.DType;
import dev.weft.memory.Npy;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.WriteOptions;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "view",
        description = "Write a view of a file, row-major and little-endian.",
        customSynopsis = "weft view IN OUT [STEP]... [OPTION]...",
        sortOptions = false,
        mixinStandardHelpOptions = true)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ViewCommand implements Callable<Integer> {
    private static final Pattern OTHER_FORMAT = Pattern.compile("(?i)\\.(npz|safetensors)$");

    @Spec
    CommandSpec spec;

    @Parameters(index = "0", paramLabel = "IN", description = "The npy file to read.")
    Path input;

    @Parameters(index = "1", paramLabel = "OUT", description = "The npy file to write. It may be IN.")
    Path output;

    @ArgGroup(multiplicity = "0..*", heading = "Steps, applied in the order given:%n")
    List<Step> steps = new ArrayList<>();

    @Option(names = "--to", paramLabel = "TYPE", description = "Cast to this element type, such as float32.")
    @Nullable
    DType dtype;

    @Option(names = "--threads", paramLabel = "N", description = "Use up to N threads (default: 1).")
    int threads = 1;

    @Option(names = "--no-native", description = "Run in pure Java.")
    boolean noNative;

    @Option(names = "--explain", description = "Print the plan: its loops and its kernel.")
    boolean explain;

    @Override
    public Integer call() throws IOException {
        if (noNative) {
            System.setProperty("weft.native", "false");
        }
        if (OTHER_FORMAT.matcher(output.toString()).find()) {
            throw new IllegalArgumentException(
                    output + ": cannot write: the name is that of another format, and only npy can be written");
        }
        WriteOptions options = options();
        try (Arena arena = threads == 1 ? Arena.ofConfined() : Arena.ofShared();
                ProgressBar bar = new ProgressBar(spec.commandLine().getErr())) {
            Npy.write(output, applySteps(Npy.map(input, arena)), options.onProgress(bar::show));
        }
        return ExitCode.OK;
    }

    private WriteOptions options() {
        if (threads < 1) {
            throw new ParameterException(spec.commandLine(), "--threads must be at least 1, not " + threads);
        }
        WriteOptions options = WriteOptions.defaults().threads(Threads.upTo(threads));
        if (dtype != null) {
            options = options.castTo(dtype);
        }
        return explain ? options.onPlan(spec.commandLine().getOut()::println) : options;
    }

    private Tensor applySteps(Tensor tensor) {
        Tensor view = tensor;
        for (Step step : steps) {
            view = step.applyTo(view);
        }
        return view;
    }
}
