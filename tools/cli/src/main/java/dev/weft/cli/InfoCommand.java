package dev.weft.cli;

import dev.weft.memory.Npy;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.foreign.Arena;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "info", description = "Describe the tensor in a file.", mixinStandardHelpOptions = true)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class InfoCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "An npy file.")
    Path file;

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        try (Arena arena = Arena.ofConfined()) {
            Tensor tensor = Npy.map(file, arena);
            Tensor rowMajor = Tensor.wrap(tensor.segment(), tensor.dtype(), tensor.shape());
            out.println("tensor      " + tensor.describe());
            out.println("axis order  " + (tensor.layout().equals(rowMajor.layout()) ? "row-major" : "column-major"));
            if (tensor.dtype().byteSize() > 1) {
                out.println("byte order  " + (tensor.order() == ByteOrder.BIG_ENDIAN ? "big-endian" : "little-endian"));
            }
            out.println("data        " + tensor.segment().byteSize() + " bytes");
        }
        return ExitCode.OK;
    }
}
