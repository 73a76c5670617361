package org.example.outside;

import dev.weft.memory.Accessor;
import dev.weft.memory.CopyPlan;
import dev.weft.memory.DType;
import dev.weft.memory.Elementwise;
import dev.weft.memory.Npy;
import dev.weft.memory.Reductions;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Random;

/** Turns a frame into a model's input, checks every element, and prints the plans that ran. */
public final class Main {
    private static final int HEIGHT = 1080;
    private static final int WIDTH = 1920;
    private static final int SIDE = 1024;

    private Main() {}

    /** Writes frame.npy and input.safetensors to the current folder. */
    public static void main(String[] args) throws IOException, InterruptedException {
        System.out.println("Weft is in " + Tensor.class.getModule());
        byte[] pixels = new byte[HEIGHT * WIDTH * 3];
        new Random(0).nextBytes(pixels);
        Path frame = Path.of("frame.npy");
        Npy.write(frame, Tensor.wrap(pixels, HEIGHT, WIDTH, 3).reinterpret(DType.UINT8));

        try (Arena arena = Arena.ofShared()) {
            Tensor view = Npy.map(frame, arena).slice("28:1052, 448:1472, ::-1").permute(2, 0, 1);
            Tensor input = cast(view, DType.FLOAT32, arena);
            check(input, pixels, 0);

            Elementwise.mapFloat(input, input, x -> x - 128);
            Path saved = Path.of("input.safetensors");
            Safetensors.write(saved, Map.of("input", cast(input, DType.FLOAT16, arena)));
            check(Safetensors.map(saved, arena).get("input"), pixels, -128);
            System.out.println("Every element is right, and the largest is " + Reductions.max(input).getFloat());
        }
    }

    private static Tensor cast(Tensor source, DType dtype, Arena arena) throws InterruptedException {
        Tensor target = Tensor.allocate(arena, dtype, source.shape());
        CopyPlan plan = CopyPlan.of(source, target);
        plan.warmUp(Duration.ofSeconds(10));
        plan.run(source, target);
        System.out.println(plan);
        return target;
    }

    private static void check(Tensor planes, byte[] pixels, int shift) {
        Accessor actual = Accessor.of(planes);
        for (int channel = 0; channel < 3; channel++) {
            for (int row = 0; row < SIDE; row++) {
                for (int column = 0; column < SIDE; column++) {
                    int pixel = (28 + row) * WIDTH + 448 + column;
                    int expected = Byte.toUnsignedInt(pixels[3 * pixel + 2 - channel]) + shift;
                    if (actual.getFloat(channel, row, column) != expected) {
                        throw new AssertionError("[%d, %d, %d] is not %d".formatted(channel, row, column, expected));
                    }
                }
            }
        }
    }
}
