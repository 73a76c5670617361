package dev.weft.examples;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.weft.memory.Npy;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImageToInputTest {
    private static final double[] MEAN = {0.485, 0.456, 0.406};
    private static final double[] DEVIATION = {0.229, 0.224, 0.225};

    @TempDir
    Path folder;

    @Test
    void agreesWithALoopOverThePixels() throws IOException {
        List<Path> files = List.of(
                noise("wide one.png", 301, 224, BufferedImage.TYPE_INT_RGB),
                noise("tall.jpg", 225, 260, BufferedImage.TYPE_INT_RGB),
                noise("alpha.png", 224, 230, BufferedImage.TYPE_INT_ARGB),
                noise("palette.gif", 224, 224, BufferedImage.TYPE_BYTE_INDEXED));
        Path out = folder.resolve("input.npy");

        assertEquals("wrote float32[4, 3, 224, 224] to " + out + "\n", Console.outputOf(() -> run(files, out)));
        assertArrayEquals(byLoop(files), Npy.read(out, Arena.ofAuto()).toFloatArray(), 1e-6f);
    }

    @Test
    void makesUpAnImageThatGoesFromRedToBlue() throws IOException {
        Path out = folder.resolve("input.npy");
        Console.outputOf(() -> run(List.of(), out));

        Tensor input = Npy.read(out, Arena.ofAuto());
        assertEquals(Shape.of(1, 3, 224, 224), input.shape());
        double blue = 208 / 640.0; // at the crop's left edge
        assertEquals((1 - blue - MEAN[0]) / DEVIATION[0], input.getFloat(0, 0, 0, 0), 0.03);
        assertEquals((blue - MEAN[2]) / DEVIATION[2], input.getFloat(0, 2, 0, 0), 0.03);
    }

    @Test
    void namesAFileThatItCannotUse() throws IOException {
        Path out = folder.resolve("input.npy");
        for (Path file : List.of(
                noise("small.png", 300, 223, BufferedImage.TYPE_INT_RGB),
                Files.writeString(folder.resolve("text.png"), "no image"),
                folder.resolve("absent.png"))) {
            IOException e = assertThrows(IOException.class, () -> run(List.of(file), out));
            assertTrue(e.getMessage().contains(file.toString()), e.getMessage());
        }
        assertFalse(Files.exists(out));
    }

    @Test
    void leavesAnImageAloneThatStandsInPlaceOfTheOutput() throws IOException {
        Path image = noise("photo.png", 224, 224, BufferedImage.TYPE_INT_RGB);
        byte[] before = Files.readAllBytes(image);
        assertThrows(IllegalArgumentException.class, () -> run(List.of(), image));
        assertArrayEquals(before, Files.readAllBytes(image));
    }

    private static float[] byLoop(List<Path> files) throws IOException {
        float[] input = new float[files.size() * 3 * 224 * 224];
        int next = 0;
        for (Path file : files) {
            BufferedImage image = ImageIO.read(file.toFile());
            int left = (image.getWidth() - 224) / 2;
            int top = (image.getHeight() - 224) / 2;
            for (int c = 0; c < 3; c++) {
                for (int y = 0; y < 224; y++) {
                    for (int x = 0; x < 224; x++) {
                        int argb = image.getRGB(left + x, top + y);
                        double value = ((argb >> (16 - 8 * c)) & 255) * (argb >>> 24) / 255.0;
                        input[next++] = (float) ((value / 255.0 - MEAN[c]) / DEVIATION[c]);
                    }
                }
            }
        }
        return input;
    }

    private static void run(List<Path> images, Path out) throws IOException {
        ImageToInput.main(Stream.concat(images.stream(), Stream.of(out))
                .map(Path::toString)
                .toArray(String[]::new));
    }

    private Path noise(String name, int width, int height, int type) throws IOException {
        BufferedImage image = new BufferedImage(width, height, type);
        int[] colours = new SplittableRandom(width).ints((long) width * height).toArray();
        image.setRGB(0, 0, width, height, colours, 0, width);
        Path file = folder.resolve(name);
        assertTrue(ImageIO.write(image, name.substring(name.length() - 3), file.toFile()));
        return file;
    }
}
