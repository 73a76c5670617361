package dev.weft.images;

import dev.weft.memory.DType;
import dev.weft.memory.Formula;
import dev.weft.memory.Indexing;
import dev.weft.memory.Tensor;
import java.awt.color.ColorSpace;
import java.awt.image.ColorModel;
import java.awt.image.IndexColorModel;
import java.lang.foreign.Arena;
import java.util.Arrays;

/** Turns samples into grey, RGB or RGBA. {@code getRGB} would not do: it applies profiles, and brightens grey. */
final class Colours {
    private Colours() {}

    static Tensor of(ColorModel model, Tensor samples) {
        if (model instanceof IndexColorModel palette) {
            return lookUp(palette, samples);
        }
        Tensor full = atFullRange(samples, model.getComponentSize());
        Tensor straight = model.hasAlpha() && model.isAlphaPremultiplied() ? dividedByAlpha(full) : full;
        return switch (model.getColorSpace().getType()) {
            case ColorSpace.TYPE_RGB -> straight;
            case ColorSpace.TYPE_GRAY -> model.hasAlpha() ? straight.take(2, 0, 0, 0, 1) : straight;
            case ColorSpace.TYPE_CMYK -> fromInks(straight);
            default ->
                throw new IllegalArgumentException("the colour space, of " + model.getNumColorComponents()
                        + " components, is not grey, RGB or CMYK");
        };
    }

    private static Tensor lookUp(IndexColorModel palette, Tensor indices) {
        // An index past the palette's end is black, as in Java2D.
        int[] argb = new int[Math.max(palette.getMapSize(), indices.dtype() == DType.UINT8 ? 1 << 8 : 1 << 16)];
        palette.getRGBs(argb);
        boolean grey = Arrays.stream(argb).allMatch(colour -> (colour & 0xFFFFFF) == (colour & 0xFF) * 0x010101);
        byte[] rgba = new byte[4 * argb.length];
        for (int i = 0; i < rgba.length; i++) {
            rgba[i] = (byte) (Integer.rotateLeft(argb[i / 4], 8) >>> (24 - 8 * (i % 4)));
        }
        int channels = palette.hasAlpha() ? 4 : grey ? 1 : 3;
        Tensor table = Tensor.wrap(rgba, argb.length, 4).reinterpret(DType.UINT8);
        return Indexing.take(Arena.ofAuto(), table.narrow(1, 0, channels), 0, indices.select(2, 0));
    }

    /** Stretches narrow samples, so that the 31 of five bits becomes 255. */
    private static Tensor atFullRange(Tensor samples, int[] bits) {
        DType dtype = samples.dtype();
        if ((dtype != DType.UINT8 && dtype != DType.UINT16)
                || Arrays.stream(bits).allMatch(each -> each == 8 * dtype.byteSize())) {
            return samples;
        }
        double[] tops = Arrays.stream(bits).mapToDouble(each -> (1 << each) - 1).toArray();
        Formula stretched = exact(samples).multiply(top(dtype)).divide(Tensor.wrap(tops, tops.length));
        return rounded(stretched, dtype).copy(Arena.ofAuto());
    }

    private static Tensor dividedByAlpha(Tensor samples) {
        long colours = samples.extent(2) - 1;
        Formula alpha = exact(samples.narrow(2, colours, 1));
        Formula divided = exact(samples.narrow(2, 0, colours))
                .multiply(top(samples.dtype()))
                .divide(alpha);
        return withColours(Formula.where(alpha.equal(0), 0, divided), samples, colours);
    }

    /** The plain conversion, with no profile, that Pillow and OpenCV make. */
    private static Tensor fromInks(Tensor inks) {
        double top = top(inks.dtype());
        Formula light = exact(inks).negative().add(top);
        return withColours(light.narrow(2, 0, 3).multiply(light.narrow(2, 3, 1)).divide(top), inks, 4);
    }

    /** A copy of the samples in which these colours replace the first bands. Alpha stays. */
    private static Tensor withColours(Formula colours, Tensor samples, long replaced) {
        long count = colours.extent(2);
        long kept = samples.extent(2) - replaced;
        Tensor result =
                Tensor.allocate(Arena.ofAuto(), samples.dtype(), samples.extent(0), samples.extent(1), count + kept);
        rounded(colours, samples.dtype()).copyTo(result.narrow(2, 0, count));
        samples.narrow(2, replaced, kept).copyTo(result.narrow(2, count, kept));
        return result;
    }

    private static Formula exact(Tensor samples) {
        return Formula.of(samples).cast(DType.FLOAT64);
    }

    private static Formula rounded(Formula values, DType dtype) {
        boolean floats = dtype == DType.FLOAT32 || dtype == DType.FLOAT64;
        return (floats ? values : values.add(0.5).floor().minimum(top(dtype))).cast(dtype);
    }

    /** The value of white, and of an opaque alpha. */
    private static double top(DType dtype) {
        return switch (dtype) {
            case UINT8 -> 0xFF;
            case INT16 -> Short.MAX_VALUE;
            case UINT16 -> 0xFFFF;
            case UINT32 -> 0xFFFF_FFFFL;
            default -> 1;
        };
    }
}
