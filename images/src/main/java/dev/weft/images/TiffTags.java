package dev.weft.images;

import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.COMPRESSION_JPEG;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.COMPRESSION_NONE;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_BLACK_IS_ZERO;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_CMYK;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_PALETTE_COLOR;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_RGB;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_WHITE_IS_ZERO;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_Y_CB_CR;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.SAMPLE_FORMAT_FLOATING_POINT;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.SAMPLE_FORMAT_SIGNED_INTEGER;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.SAMPLE_FORMAT_UNSIGNED_INTEGER;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_BITS_PER_SAMPLE;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_COLOR_MAP;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_COMPRESSION;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_ORIENTATION;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_PHOTOMETRIC_INTERPRETATION;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_SAMPLES_PER_PIXEL;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_SAMPLE_FORMAT;

import dev.weft.memory.DType;
import dev.weft.memory.Formula;
import dev.weft.memory.Tensor;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.IndexColorModel;
import java.io.IOException;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.plugins.tiff.TIFFDirectory;
import javax.imageio.plugins.tiff.TIFFField;

/** What a TIFF's tags say of its samples, where ImageIO's image does not say it or says it wrongly. */
final class TiffTags {
    private final TIFFDirectory directory;
    private final int photometric;
    private final int bits;
    private final int format;
    private final boolean jpeg;

    TiffTags(IIOMetadata metadata) throws IOException {
        directory = TIFFDirectory.createFromMetadata(metadata);
        photometric = tag(TAG_PHOTOMETRIC_INTERPRETATION, PHOTOMETRIC_INTERPRETATION_BLACK_IS_ZERO);
        bits = tag(TAG_BITS_PER_SAMPLE, 1);
        format = tag(TAG_SAMPLE_FORMAT, SAMPLE_FORMAT_UNSIGNED_INTEGER);
        jpeg = tag(TAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_JPEG;
    }

    /** The reader decodes more than this, but by guesses and conversions of its own. */
    void requireSupported() throws IOException {
        int samples = tag(TAG_SAMPLES_PER_PIXEL, 1);
        boolean colours = switch (photometric) {
            case PHOTOMETRIC_INTERPRETATION_WHITE_IS_ZERO, PHOTOMETRIC_INTERPRETATION_PALETTE_COLOR ->
                samples == 1 && bits <= 8;
            case PHOTOMETRIC_INTERPRETATION_BLACK_IS_ZERO -> samples <= 2;
            case PHOTOMETRIC_INTERPRETATION_RGB -> samples == 3 || samples == 4;
            case PHOTOMETRIC_INTERPRETATION_CMYK -> samples == 4 && bits == 8;
            case PHOTOMETRIC_INTERPRETATION_Y_CB_CR -> samples == 3 && jpeg;
            default -> false;
        };
        if (!colours) {
            throw new IOException("a TIFF of photometric interpretation " + photometric + ", with " + samples
                    + " samples of " + bits + " bits, is not supported");
        }
        boolean numbers = switch (format) {
            case SAMPLE_FORMAT_UNSIGNED_INTEGER ->
                bits == 8 || bits == 16 || bits == 32 || (samples == 1 && bits <= 4 && bits != 3);
            case SAMPLE_FORMAT_SIGNED_INTEGER -> samples == 1 && (bits == 16 || bits == 32);
            case SAMPLE_FORMAT_FLOATING_POINT -> bits == 32 || bits == 64;
            default -> false;
        };
        if (!numbers) {
            throw new IOException("a TIFF of sample format " + format + " with " + bits + " bits is not supported");
        }
    }

    Tensor pixelsOf(BufferedImage image) {
        Tensor samples = Samples.of(image.getRaster());
        if (jpeg && photometric == PHOTOMETRIC_INTERPRETATION_CMYK) {
            // The JPEG reader inverts inks, as a JPEG file needs. Inside a TIFF they were right already.
            Formula.of(samples).bitwiseNot().copyTo(samples);
        }
        if (format == SAMPLE_FORMAT_SIGNED_INTEGER) {
            samples = samples.reinterpret(bits == 16 ? DType.INT16 : DType.INT32);
        }
        ColorModel model = photometric == PHOTOMETRIC_INTERPRETATION_PALETTE_COLOR ? palette() : image.getColorModel();
        return Orientation.undo(tag(TAG_ORIENTATION, Orientation.UPRIGHT), Colours.of(model, samples));
    }

    /** Takes the high byte of each 16-bit entry. The reader's own scaling makes many colours one level darker. */
    private ColorModel palette() {
        TIFFField map = directory.getTIFFField(TAG_COLOR_MAP);
        if (map == null) {
            throw new IllegalArgumentException("the palette is missing");
        }
        int size = map.getCount() / 3;
        byte[][] channels = new byte[3][size];
        for (int i = 0; i < 3 * size; i++) {
            channels[i / size][i % size] = (byte) (map.getAsInt(i) >> 8);
        }
        return new IndexColorModel(bits, size, channels[0], channels[1], channels[2]);
    }

    private int tag(int number, int absent) {
        TIFFField field = directory.getTIFFField(number);
        return field == null ? absent : field.getAsInt(0);
    }
}
