package dev.weft.examples;

import dev.weft.memory.DType;
import dev.weft.memory.Elementwise;
import dev.weft.memory.Npy;
import dev.weft.memory.Tensor;
import java.awt.Color;
import java.awt.GradientPaint;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.imageio.ImageIO;

/** Turns images into the input of an ImageNet model: float32[batch, RGB, 224, 224], normalised. */
final class ImageToInput {
    private static final int SIDE = 224;
    private static final float[] MEAN = {0.485f, 0.456f, 0.406f};
    private static final float[] DEVIATION = {0.229f, 0.224f, 0.225f};

    /** Takes any number of image files, and then the npy file to write. */
    public static void main(String[] args) throws IOException {
        if (args.length == 0 || !args[args.length - 1].endsWith(".npy")) {
            throw new IllegalArgumentException("usage: ImageToInput [IMAGE...] OUT.npy");
        }
        Path out = Path.of(args[args.length - 1]);
        List<Tensor> images = new ArrayList<>();
        for (int i = 0; i < args.length - 1; i++) {
            images.add(pixelsOf(read(new File(args[i]))));
        }
        if (images.isEmpty()) {
            images.add(pixelsOf(gradient()));
        }

        try (Arena arena = Arena.ofConfined()) {
            Tensor batch = Tensor.allocate(arena, DType.FLOAT32, images.size(), 3, SIDE, SIDE);
            for (int i = 0; i < images.size(); i++) {
                prepare(images.get(i), batch.select(0, i));
            }
            Npy.write(out, batch);
            System.out.println("wrote " + batch.describe() + " to " + out);
        }
    }

    /** From uint8[height, width, BGR] to float32[RGB, SIDE, SIDE]. */
    private static void prepare(Tensor pixels, Tensor input) {
        long top = (pixels.extent(0) - SIDE) / 2;
        long left = (pixels.extent(1) - SIDE) / 2;
        Tensor crop = pixels.narrow(0, top, SIDE).narrow(1, left, SIDE);
        crop.flip(-1).rearrange("h w c -> c h w").castTo(input); // all the views and the cast are one pass

        for (int c = 0; c < 3; c++) {
            float mean = MEAN[c];
            float deviation = DEVIATION[c];
            Tensor plane = input.select(0, c);
            Elementwise.mapFloat(plane, plane, x -> (x / 255 - mean) / deviation);
        }
    }

    /** Redraws an image of any kind as bytes of blue, green and red, and wraps those. */
    private static Tensor pixelsOf(BufferedImage image) {
        BufferedImage bgr = new BufferedImage(image.getWidth(), image.getHeight(), BufferedImage.TYPE_3BYTE_BGR);
        bgr.getGraphics().drawImage(image, 0, 0, null);
        byte[] bytes = ((DataBufferByte) bgr.getRaster().getDataBuffer()).getData();
        return Tensor.wrap(bytes, bgr.getHeight(), bgr.getWidth(), 3).reinterpret(DType.UINT8);
    }

    private static BufferedImage read(File file) throws IOException {
        BufferedImage image = file.isFile() ? ImageIO.read(file) : null;
        if (image == null || image.getWidth() < SIDE || image.getHeight() < SIDE) {
            throw new IOException(file + " is not an image of at least " + SIDE + " x " + SIDE + " pixels");
        }
        return image;
    }

    private static BufferedImage gradient() {
        BufferedImage image = new BufferedImage(640, 480, BufferedImage.TYPE_INT_RGB);
        Graphics2D canvas = image.createGraphics();
        canvas.setPaint(new GradientPaint(0, 0, Color.RED, 640, 0, Color.BLUE));
        canvas.fillRect(0, 0, 640, 480);
        return image;
    }
}
