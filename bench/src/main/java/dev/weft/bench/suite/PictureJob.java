package dev.weft.bench.suite;

import dev.weft.bench.timing.Turns;
import dev.weft.bench.workload.Preprocessing;
import dev.weft.images.Images;
import dev.weft.memory.DType;
import dev.weft.memory.Tensor;
import dev.weft.memory.Threads;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Random;

/**
 * A program that turns pictures into a model's input. It prints the seconds of its first pictures, and then those of one
 * picture once it is warm. Before the clock starts it has only an image, as ImageIO decodes a JPEG.
 */
final class PictureJob {
    /** Java2D rounds the weights along each axis to eight bits. */
    private static final int JAVA2D_LEVELS = 2;

    private PictureJob() {}

    /** The arguments are the way, the number of pictures, their height and width, the result's, and whether to antialias. */
    static void main(String[] arguments) {
        System.setProperty("java.awt.headless", "true");
        Way way = Way.enter(arguments[0]);
        int pictures = Integer.parseInt(arguments[1]);
        int height = Integer.parseInt(arguments[2]);
        int width = Integer.parseInt(arguments[3]);
        byte[] rgb = new byte[Math.toIntExact(3L * height * width)];
        new Random(0).nextBytes(rgb);
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_3BYTE_BGR);
        image.getRaster().setDataElements(0, 0, width, height, rgb);

        long start = System.nanoTime();
        Preprocessing work = new Preprocessing(
                Integer.parseInt(arguments[4]),
                Integer.parseInt(arguments[5]),
                way != Way.LOOP && Boolean.parseBoolean(arguments[6]));
        Side side = way == Way.LOOP ? new ByJava2d(image, work) : new ByWeft(image, work, way);
        for (int k = 0; k < pictures; k++) {
            side.run();
        }
        long nanos = System.nanoTime() - start;

        Tensor pixels = Tensor.wrap(rgb, height, width, 3).reinterpret(DType.UINT8);
        int levels = way == Way.LOOP ? JAVA2D_LEVELS : 1;
        work.check(() -> {}, pixels, side.planes(), levels);
        Turns.Rival rival = Turns.of(side);
        Turns.warmUp(rival);
        double warm = Turns.race(List.of(rival))[0];
        work.check(() -> {}, pixels, side.planes(), levels);
        System.out.println(nanos / 1e9);
        System.out.println(warm);
    }

    /** Has classes and no lambdas, since a JVM's first lambda would be on the clock. */
    private interface Side extends Runnable {
        Tensor planes();
    }

    private record ByWeft(BufferedImage image, Preprocessing work, Tensor planes) implements Side {
        ByWeft(BufferedImage image, Preprocessing work, Way way) {
            this(
                    image,
                    work,
                    way == Way.STUBS
                            ? Tensor.allocate(Arena.ofConfined(), DType.FLOAT32, work.planes())
                            : Tensor.wrap(floats(work), 3, work.height(), work.width()));
        }

        @Override
        public void run() {
            work.run(Images.toTensor(image), planes, Threads.one());
        }
    }

    private static final class ByJava2d implements Side {
        private final BufferedImage image;
        private final BufferedImage resized;
        private final Graphics2D canvas;
        private final float[] planes;

        ByJava2d(BufferedImage image, Preprocessing work) {
            this.image = image;
            resized = new BufferedImage(work.width(), work.height(), BufferedImage.TYPE_INT_RGB);
            canvas = resized.createGraphics();
            canvas.setRenderingHint(RenderingHints.KEY_INTERPOLATION, RenderingHints.VALUE_INTERPOLATION_BILINEAR);
            planes = floats(work);
        }

        @Override
        public void run() {
            canvas.drawImage(image, 0, 0, resized.getWidth(), resized.getHeight(), null);
            int[] pixels = ((DataBufferInt) resized.getRaster().getDataBuffer()).getData();
            for (int k = 0; k < pixels.length; k++) {
                planes[k] = Preprocessing.normalised((pixels[k] >> 16) & 0xFF, 0);
                planes[pixels.length + k] = Preprocessing.normalised((pixels[k] >> 8) & 0xFF, 1);
                planes[2 * pixels.length + k] = Preprocessing.normalised(pixels[k] & 0xFF, 2);
            }
        }

        @Override
        public Tensor planes() {
            return Tensor.wrap(planes, 3, resized.getHeight(), resized.getWidth());
        }
    }

    private static float[] floats(Preprocessing work) {
        return new float[Math.toIntExact(3L * work.height() * work.width())];
    }
}
