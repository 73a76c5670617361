package dev.weft.cli;

import dev.weft.memory.DType;
import dev.weft.memory.Npy;
import dev.weft.memory.Tensor;
import dev.weft.memory.WriteOptions;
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
        description = "Crop a made-up video frame and split its channels, in one pass.",
        mixinStandardHelpOptions = true)
@SuppressWarnings("NullAway.Init") // picocli sets the field.
final class DemoCommand implements Callable<Integer> {
    private static final int HEIGHT = 1080;
    private static final int WIDTH = 1920;
    private static final String CROP = "28:1052, 448:1472, ::-1";
    private static final String CORNER = ":, :2, :4";

    @Spec
    CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        Path folder = Files.createTempDirectory("weft-demo");
        Path frameFile = folder.resolve("frame.npy");
        Path inputFile = folder.resolve("input.npy");
        // In the reverse order of these calls, and after Ctrl-C too.
        folder.toFile().deleteOnExit();
        frameFile.toFile().deleteOnExit();
        inputFile.toFile().deleteOnExit();

        Npy.write(frameFile, frame());
        try (Arena arena = Arena.ofConfined()) {
            Tensor frame = Npy.map(frameFile, arena);
            out.println("frame.npy holds " + frame.describe() + ". Each pixel is (row, column, 255), modulo 256.");
            out.println();
            out.println("$ weft view frame.npy input.npy --slice \"" + CROP + "\" --permute 2,0,1 --explain");
            Tensor view = frame.slice(CROP).permute(2, 0, 1);
            Npy.write(inputFile, view, WriteOptions.defaults().onPlan(out::println));

            Tensor input = Npy.map(inputFile, arena);
            out.println();
            out.println("input.npy holds " + input.describe() + ". Its corner [" + CORNER + "]:");
            out.println(input.slice(CORNER));
        }
        return ExitCode.OK;
    }

    private static Tensor frame() {
        byte[] pixels = new byte[HEIGHT * WIDTH * 3];
        for (int pixel = 0; pixel < HEIGHT * WIDTH; pixel++) {
            pixels[3 * pixel] = (byte) (pixel / WIDTH);
            pixels[3 * pixel + 1] = (byte) (pixel % WIDTH);
            pixels[3 * pixel + 2] = (byte) 255;
        }
        return Tensor.wrap(pixels, HEIGHT, WIDTH, 3).reinterpret(DType.UINT8);
    }
}
