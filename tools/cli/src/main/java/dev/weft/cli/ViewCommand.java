package dev.weft.cli;

import dev.weft.images.Images;
import dev.weft.memory.CopyPlan;
import dev.weft.memory.DType;
import dev.weft.memory.Npy;
import dev.weft.memory.Npz;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Source;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import dev.weft.memory.WriteOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "view",
        description = "Write a view of a tensor, row-major and little-endian. File names give the formats.",
        customSynopsis = "weft view IN OUT [STEP]... [OPTION]...",
        sortOptions = false,
        mixinStandardHelpOptions = true)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ViewCommand extends SteppingCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "IN", description = Selection.INPUTS)
    Path input;

    @Parameters(
            index = "1",
            paramLabel = "OUT",
            description = "The npy, npz, safetensors, PNG or JPEG file to write. It may be IN.")
    Path output;

    @Option(
            names = "--tensor",
            paramLabel = "NAME",
            description = "The tensor to read, if IN has several. For a picture or a plain npy file, its name in OUT.")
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
        FileFormat format = FileFormat.of(output);
        if (name != null && (format == FileFormat.NPY || format == FileFormat.PICTURE) && Selection.hasNoNames(input)) {
            throw misuse("--tensor has no use here: both files are taken for npy or pictures, which have no names");
        }
        UnaryOperator<Source> chain = chain();
        // A Path drops the slash, so a folder that does not exist would become an npy file.
        String typed = spec.positionalParameters().get(1).originalStringValues().getFirst();
        if (typed.endsWith("/") || format == FileFormat.CHECKPOINT) {
            throw notAFile(typed);
        }
        OutputNames.requireForTensor(output);
        try (Arena arena = newArena();
                ProgressBar bar = new ProgressBar(spec.commandLine().getErr())) {
            Selection source = Selection.from(input, name, arena);
            Source view = chain.apply(source.tensor());
            if (!replace) {
                Overwriting.requireOnlyTensor(
                        output, source.name(), source.metadata().keySet());
            }
            writeUnlessChanged(source, view, bar);
        }
        return ExitCode.OK;
    }

    /** Checks the input after each block. The last check comes after the last read, and before the output has its name. */
    private void writeUnlessChanged(Selection source, Source view, ProgressBar bar) throws IOException {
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

    private void write(Selection source, Source view, WriteOptions options) throws IOException {
        switch (FileFormat.of(output)) {
            case NPY -> Npy.write(output, view, options);
            case NPZ -> Npz.write(output, Map.of(source.name(), view), options);
            case SAFETENSORS -> Safetensors.write(output, Map.of(source.name(), view), source.metadata(), options);
            case PICTURE -> writePicture(source, view);
            case CHECKPOINT -> throw notAFile(output.toString());
            case GGUF -> throw OutputNames.notForTensor(output);
        }
    }

    /** An encoder takes the whole picture, so that is one block. */
    private void writePicture(Selection source, Source view) throws IOException {
        if (compress) {
            throw new IllegalArgumentException(output + ": cannot write: --compress is for npz, and not for pictures");
        }
        try (Arena arena = newArena()) {
            Tensor pixels = PictureOutput.allocate(output, view, dtype == null ? view.dtype() : dtype, arena);
            CopyPlan plan = CopyPlan.of(view, pixels, Threads.upTo(run.threads()));
            if (explain) {
                spec.commandLine().getOut().println(plan);
            }
            plan.run(view, pixels);
            source.stamp().requireUnchanged();
            Images.write(output, pixels);
        }
    }

    private Arena newArena() {
        return run.threads() == 1 ? Arena.ofConfined() : Arena.ofShared();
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
}
