package dev.weft.images;

import dev.weft.memory.Source;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;

/** Makes the image that holds a source's elements unchanged. */
final class BlankImage {
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

    private BlankImage() {}

    static BufferedImage suiting(Source source) {
        long channels = source.rank() == 2 ? 1 : source.rank() == 3 ? source.extent(2) : 0;
        if (channels != 1 && channels != 3 && channels != 4) {
            throw refusal(
                    "has the shape [height, width] or [height, width, channels], with 1, 3 or 4 channels", source);
        }
        if (source.size() == 0 || source.size() > LONGEST_ARRAY) {
            throw refusal("holds from 1 to " + LONGEST_ARRAY + " elements", source);
        }
        int height = (int) source.extent(0);
        int width = (int) source.extent(1);
        return switch (source.dtype()) {
            case UINT8 -> new BufferedImage(width, height, byteType(channels));
            case UINT16 -> interleaved(width, height, channels, DataBuffer.TYPE_USHORT);
            case FLOAT32 -> interleaved(width, height, channels, DataBuffer.TYPE_FLOAT);
            default -> throw refusal("holds uint8, uint16 or float32", source);
        };
    }

    private static int byteType(long channels) {
        if (channels == 1) {
            return BufferedImage.TYPE_BYTE_GRAY;
        }
        return channels == 3 ? BufferedImage.TYPE_3BYTE_BGR : BufferedImage.TYPE_4BYTE_ABGR;
    }

    private static BufferedImage interleaved(int width, int height, long channels, int dataType) {
        ColorSpace space = ColorSpace.getInstance(channels == 1 ? ColorSpace.CS_GRAY : ColorSpace.CS_sRGB);
        int transparency = channels == 4 ? Transparency.TRANSLUCENT : Transparency.OPAQUE;
        ColorModel model = new ComponentColorModel(space, channels == 4, false, transparency, dataType);
        return new BufferedImage(model, model.createCompatibleWritableRaster(width, height), false, null);
    }

    private static IllegalArgumentException refusal(String rule, Source source) {
        return new IllegalArgumentException(
                "an image " + rule + ", but the source is " + source.dtype() + source.shape());
    }
}
