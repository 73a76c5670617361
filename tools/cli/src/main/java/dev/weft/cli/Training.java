package dev.weft.cli;

import dev.weft.memory.Npy;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.nio.file.Path;

/** Runs everyday commands in the folder that it is given. The launcher archives the classes that they load. */
final class Training {
    private Training() {}

    public static void main(String[] args) throws IOException {
        Path input = Path.of(args[0], "in.npy");
        // A copy this small is done in Java, and the later ones in C.
        Npy.write(input, Tensor.wrap(new float[3 * 4], 3, 4));
        Main.main(new String[] {"view", input.toString(), input.toString(), "--permute", "1,0"});
        Npy.write(input, Tensor.wrap(new float[30 * 40], 30, 40));
        for (String format : new String[] {"npy", "npz", "safetensors"}) {
            String file = Path.of(args[0], "out." + format).toString();
            Main.main(new String[] {"view", input.toString(), file, "--permute", "1,0"});
            Main.main(new String[] {"view", file, file, "--slice", "1:, ::-1", "--to", "float16"});
            Main.main(new String[] {"info", file});
            Main.main(new String[] {"show", file});
        }
        String picture = Path.of(args[0], "out.jpg").toString();
        Main.main(new String[] {"view", input.toString(), picture, "--repeat", "h w -> h w 3", "--to", "uint8"});
        Main.main(new String[] {"view", picture, input.toString(), "--resize", "20,20", "--divide", "1,2,3"});
        Main.main(new String[] {"demo"});
    }
}
