package dev.weft.cli;

import dev.weft.images.Images;
import dev.weft.memory.CopyPlan;
import dev.weft.memory.DType;
import dev.weft.memory.Filter;
import dev.weft.memory.Formula;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "demo",
        description = "Turn a made-up picture into a model's input, in one pass.",
        mixinStandardHelpOptions = true)
@SuppressWarnings("NullAway.Init") // picocli sets the field.
final class DemoCommand implements Callable<Integer> {
    private static final String EDGE = "0, :, 26:30, 0";

    @Spec
    CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        Path folder = Files.createTempDirectory("weft-demo");
        Path file = folder.resolve("photo.png");
        // In the reverse order of these calls, and after Ctrl-C too.
        folder.toFile().deleteOnExit();
        file.toFile().deleteOnExit();
        Tensor orange = Tensor.wrap(new byte[] {(byte) 255, (byte) 128, 0}).reinterpret(DType.UINT8);
        Images.write(file, orange.broadcast(480, 640, 3));

        Tensor photo = Images.read(file);
        out.println("photo.png holds " + photo.describe() + ", all orange. This letterboxes it into a batch:");
        out.println("""

                    Formula.of(photo).resize(Filter.BILINEAR, 168, 224)
                            .subtract(mean).divide(deviation)
                            .permute(2, 0, 1).pad(1, 28, 28, 0)
                            .copyTo(batch.select(0, 0));
                """);
        Tensor mean = Tensor.wrap(new float[] {123.7f, 116.3f, 103.5f});
        Tensor deviation = Tensor.wrap(new float[] {58.4f, 57.1f, 57.4f});
        Formula input = Formula.of(photo)
                .resize(Filter.BILINEAR, 168, 224)
                .subtract(mean)
                .divide(deviation)
                .permute(2, 0, 1)
                .pad(1, 28, 28, 0);
        try (Arena arena = Arena.ofConfined()) {
            Tensor batch = Tensor.allocate(arena, DType.FLOAT32, 8, 3, 224, 224);
            Tensor slot = batch.select(0, 0);
            out.println(CopyPlan.of(input, slot));
            input.copyTo(slot);

            out.println();
            out.println("batch holds " + batch.describe() + ". The upper bar ends in [" + EDGE + "]:");
            out.println(batch.slice(EDGE));
        }
        return ExitCode.OK;
    }
}
