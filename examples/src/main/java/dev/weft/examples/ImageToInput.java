package dev.weft.examples;

import dev.weft.images.Images;
import dev.weft.memory.DType;
import dev.weft.memory.Formula;
import dev.weft.memory.Npy;
import dev.weft.memory.Tensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Writes the centres of pictures as the input of an ImageNet model: float32[batch, RGB, 224, 224], normalised. */
final class ImageToInput {
    private static final int SIDE = 224;
    private static final Tensor MEAN = Tensor.wrap(new float[] {0.485f, 0.456f, 0.406f});
    private static final Tensor DEVIATION = Tensor.wrap(new float[] {0.229f, 0.224f, 0.225f});

    /** Takes any number of image files, and then the npy file to write. */
    public static void main(String[] args) throws IOException {
        if (args.length == 0 || !args[args.length - 1].endsWith(".npy")) {
            throw new IllegalArgumentException("usage: ImageToInput [IMAGE...] OUT.npy");
        }
        Path out = Path.of(args[args.length - 1]);
        int files = args.length - 1;
        try (Arena arena = Arena.ofConfined()) {
            Tensor batch = Tensor.allocate(arena, DType.FLOAT32, Math.max(files, 1), 3, SIDE, SIDE);
            for (int k = 0; k < batch.extent(0); k++) {
                Formula picture = files == 0 ? gradient() : read(Path.of(args[k]));
                picture.narrow(0, (picture.extent(0) - SIDE) / 2, SIDE)
                        .narrow(1, (picture.extent(1) - SIDE) / 2, SIDE)
                        .subtract(MEAN) // broadcasts one grey channel to three
                        .divide(DEVIATION)
                        .rearrange("h w c -> c h w")
                        .castTo(batch.select(0, k));
            }
            Npy.write(out, batch);
            System.out.println("wrote " + batch.describe() + " to " + out);
        }
    }

    /** Gives colours from 0 to 1, and black where the picture is transparent. */
    private static Formula read(Path file) throws IOException {
        Tensor pixels = Images.read(file);
        if (pixels.extent(0) < SIDE || pixels.extent(1) < SIDE) {
            throw new IOException(file + " is not an image of at least " + SIDE + " x " + SIDE + " pixels");
        }
        int white = pixels.dtype() == DType.UINT8 ? 255 : pixels.dtype() == DType.UINT16 ? 65535 : 1;
        Formula levels = Formula.of(pixels).divide(white);
        return pixels.extent(2) == 4 ? levels.slice("..., :3").multiply(levels.slice("..., 3:")) : levels;
    }

    /** Goes from red to blue. */
    private static Formula gradient() {
        Formula across = Formula.of(Tensor.wrap(IntStream.range(0, 640).toArray(), 640, 1))
                .divide(640);
        return across.multiply(Tensor.wrap(new float[] {-1, 0, 1}))
                .add(Tensor.wrap(new float[] {1, 0, 0}))
                .broadcast(480, 640, 3);
    }
}
