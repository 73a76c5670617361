package dev.weft.cli;

import dev.weft.memory.DType;
import dev.weft.memory.Npy;
import dev.weft.memory.Npz;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.WriteOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "view",
        description = "Write a view of a tensor, row-major and little-endian. File names give the formats.",
        customSynopsis = "weft view IN OUT [STEP]... [OPTION]...",
        sortOptions = false,
        mixinStandardHelpOptions = true)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ViewCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(
            index = "0",
            paramLabel = "IN",
            description = "An npy, npz or safetensors file, or the index or folder of a checkpoint.")
    Path input;

    @Parameters(
            index = "1",
            paramLabel = "OUT",
            description = "The npy, npz or safetensors file to write. It may be IN.")
    Path output;

    @ArgGroup(multiplicity = "0..*", heading = "Steps, applied in the order given:%n")
    List<StepOption> steps = new ArrayList<>();

    @Option(
            names = "--tensor",
            paramLabel = "NAME",
            description = "The tensor to read, if IN has several. For an npy file, the name that it gets in OUT.")
    @Nullable
    String name;

    @Option(names = "--to", paramLabel = "TYPE", description = "Cast to this element type, such as float32.")
    @Nullable
    DType dtype;

    @Option(names = "--compress", description = "Deflate an npz file.")
    boolean compress;

    @Option(names = "--replace", description = "Write OUT also if it holds other tensors or other contents.")
    boolean replace;

    @Mixin
    RunOptions run = new RunOptions();

    @Option(names = "--explain", description = "Print the plan: its loops and its kernel.")
    boolean explain;

    @Override
    public Integer call() throws IOException {
        if (name != null && FileFormat.of(input) == FileFormat.NPY && FileFormat.of(output) == FileFormat.NPY) {
            throw new ParameterException(
                    spec.commandLine(), "--tensor has no use here: both files are taken for npy, which has no names");
        }
        // A Path drops the slash, so a folder that does not exist would become an npy file.
        String typed = spec.positionalParameters().get(1).originalStringValues().getFirst();
        if (typed.endsWith("/") || FileFormat.of(output) == FileFormat.CHECKPOINT) {
            throw notAFile(typed);
        }
        try (Arena arena = run.threads() == 1 ? Arena.ofConfined() : Arena.ofShared();
                ProgressBar bar = new ProgressBar(spec.commandLine().getErr())) {
            Selection source = Selection.from(input, name, arena);
            Tensor view = applySteps(source.tensor());
            if (!replace) {
                Overwriting.requireOnlyTensor(
                        output, source.name(), source.metadata().keySet());
            }
            writeUnlessChanged(source, view, bar);
        }
        return ExitCode.OK;
    }

    /** Checks the input after each block. The last check comes after the last read, and before the output has its name. */
    private void writeUnlessChanged(Selection source, Tensor view, ProgressBar bar) throws IOException {
        try {
            write(source, view, options().onProgress(fraction -> {
                try {
                    source.stamp().requireUnchanged();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                bar.show(fraction);
            }));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (IOException | InternalError e) {
            // A fault under the mapping, or a CRC that differs in the second pass, may be the first sign of a change.
            source.stamp().requireUnchanged();
            throw e;
        }
    }

    private void write(Selection source, Tensor view, WriteOptions options) throws IOException {
        switch (FileFormat.of(output)) {
            case NPY -> Npy.write(output, view, options);
            case NPZ -> Npz.write(output, Map.of(source.name(), view), options);
            case SAFETENSORS -> Safetensors.write(output, Map.of(source.name(), view), source.metadata(), options);
            case CHECKPOINT -> throw notAFile(output.toString());
        }
    }

    private static IllegalArgumentException notAFile(String output) {
        return new IllegalArgumentException(
                output + ": cannot write: it is a folder or names an index; name an npy, npz or safetensors file");
    }

    private WriteOptions options() {
        WriteOptions options = WriteOptions.defaults().threads(Threads.upTo(run.threads()));
        if (dtype != null) {
            options = options.castTo(dtype);
        }
        if (compress) {
            options = options.compressed();
        }
        return explain ? options.onPlan(spec.commandLine().getOut()::println) : options;
    }

    private Tensor applySteps(Tensor tensor) {
        Tensor view = tensor;
        for (StepOption step : steps) {
            view = step.applyTo(view);
        }
        return view;
    }
}
