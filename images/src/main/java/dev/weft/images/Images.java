package dev.weft.images;

import dev.weft.memory.Source;
import dev.weft.memory.Tensor;
import dev.weft.memory.file.AtomicFile;
import dev.weft.memory.file.FileErrors;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;

/**
 * Turns images and picture files into tensors, and back. A picture is a tensor [height, width, channels], whose channels
 * are grey, RGB or RGBA. Alpha is never premultiplied, and no colour profile or gamma is applied.
 *
 * {@snippet :
 * Tensor photo = Images.read(Path.of("photo.jpg"));
 * Images.write(Path.of("mirrored.png"), photo.flip(1));
 * }
 *
 * <p>The garbage collector frees the memory of every tensor that this class returns.
 */
public final class Images {
    /** The most pixels that {@link #read(Path)} decodes: 2<sup>27</sup>, or about 134 million. */
    public static final long MAX_PIXELS = 1L << 27;

    private Images() {}

    /**
     * Returns an image's pixels, in the type of its samples. The tensor shares the image's memory if each sample is a whole
     * element or byte of one array, and holds a colour as it is. Grey with alpha is then an RGBA view whose three colours
     * are one sample. Palettes, premultiplied alpha, CMYK, narrow samples and bands in separate arrays are copied.
     *
     * @throws IllegalArgumentException if the colour space is not grey, RGB or CMYK, or samples of more than 16 bits are
     *     packed
     */
    public static Tensor toTensor(BufferedImage image) {
        return Colours.of(image.getColorModel(), Samples.of(image.getRaster()));
    }

    /**
     * Copies a tensor, or computes a formula, into a new image. A source of uint8 gives {@code TYPE_BYTE_GRAY},
     * {@code TYPE_3BYTE_BGR} or {@code TYPE_4BYTE_ABGR}. Java2D takes floats to range from 0 to 1.
     *
     * @throws IllegalArgumentException unless the source is uint8, uint16 or float32, its shape is [height, width] or
     *     [height, width, 1, 3 or 4], and it has at least one element and no more than an array holds
     */
    public static BufferedImage toImage(Source source) {
        BufferedImage image = BlankImage.suiting(source);
        Tensor samples = Samples.of(image.getRaster());
        source.copyTo(source.rank() == 2 ? samples.select(2, 0) : samples);
        return image;
    }

    /** Returns whether a path is a file that starts as a PNG, JPEG, BMP, GIF or TIFF does. Nothing is decoded. */
    public static boolean isAt(Path path) {
        return Decoder.isAt(path);
    }

    /** Reads a picture of at most {@link #MAX_PIXELS} pixels, as {@link #read(Path, long)} does. */
    public static Tensor read(Path path) throws IOException {
        return read(path, MAX_PIXELS);
    }

    /**
     * Reads the first picture of a PNG, JPEG, BMP, GIF or TIFF file, and turns it upright by its EXIF orientation. The
     * result is a view of the decoder's own array wherever {@link #toTensor} gives one.
     *
     * @throws IOException if the file cannot be read, is damaged, is of a kind that is not supported, or has a header that
     *     states more than {@code maxPixels} pixels
     * @throws IllegalArgumentException if {@code maxPixels} is not positive
     */
    public static Tensor read(Path path, long maxPixels) throws IOException {
        if (maxPixels < 1) {
            throw new IllegalArgumentException("maxPixels must be positive, but is " + maxPixels);
        }
        try {
            return Decoder.read(FileErrors.requireRegular(path), maxPixels);
        } catch (IOException e) {
            throw FileErrors.of("read", path, e);
        }
    }

    /**
     * Writes or replaces a file, whole or not at all. A name that ends in {@code .png} takes uint8 or uint16. One that ends
     * in {@code .jpg} or {@code .jpeg} takes uint8 with no alpha, and is written at quality 95.
     *
     * @throws IllegalArgumentException if the name has another ending, the format cannot hold the source, or
     *     {@link #toImage} refuses it
     * @throws IOException if the path is a read-only file or no regular file, its folder cannot be written, or the system
     *     fails to write, as on a full disk
     */
    public static void write(Path path, Source source) throws IOException {
        try {
            Encoder encoder = Encoder.of(path, source);
            BufferedImage image = toImage(source);
            AtomicFile.write(path, channel -> encoder.write(image, Channels.newOutputStream(channel)));
        } catch (IllegalArgumentException e) {
            throw FileErrors.refusedWrite(path, e);
        }
    }
}
