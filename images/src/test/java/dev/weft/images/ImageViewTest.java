package dev.weft.images;

import static dev.weft.images.Pictures.assertPixels;
import static dev.weft.images.Pictures.assertRefused;
import static dev.weft.images.Pictures.doublesOf;
import static dev.weft.images.Pictures.noise;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.weft.memory.DType;
import dev.weft.memory.Formula;
import dev.weft.memory.Tensor;
import dev.weft.views.Shape;
import java.awt.Point;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.DirectColorModel;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImageViewTest {
    @ParameterizedTest
    @CsvSource({
        BufferedImage.TYPE_INT_RGB + ", 3",
        BufferedImage.TYPE_INT_ARGB + ", 4",
        BufferedImage.TYPE_INT_ARGB_PRE + ", 4",
        BufferedImage.TYPE_INT_BGR + ", 3",
        BufferedImage.TYPE_3BYTE_BGR + ", 3",
        BufferedImage.TYPE_4BYTE_ABGR + ", 4",
        BufferedImage.TYPE_4BYTE_ABGR_PRE + ", 4",
        BufferedImage.TYPE_USHORT_565_RGB + ", 3",
        BufferedImage.TYPE_USHORT_555_RGB + ", 3",
        BufferedImage.TYPE_BYTE_BINARY + ", 1",
        BufferedImage.TYPE_BYTE_INDEXED + ", 3"
    })
    void theColoursAreThoseOfJava2D(int type, int channels) {
        BufferedImage whole = new BufferedImage(19, 11, type);
        whole.setRGB(0, 0, 19, 11, new Random(type).ints(19 * 11).toArray(), 0, 19);
        whole.setRGB(5, 4, 0);
        // Java2D divides by alpha in floats, so it rounds some halves down.
        double tolerance = whole.isAlphaPremultiplied() ? 1 : 0;
        for (BufferedImage image : new BufferedImage[] {whole, inner(whole)}) {
            Tensor pixels = Images.toTensor(image);
            assertEquals(DType.UINT8, pixels.dtype());
            assertEquals(Shape.of(image.getHeight(), image.getWidth(), channels), pixels.shape());
            for (int y = 0; y < image.getHeight(); y++) {
                for (int x = 0; x < image.getWidth(); x++) {
                    int rgba = Integer.rotateLeft(image.getRGB(x, y), 8);
                    for (int c = 0; c < channels; c++) {
                        assertEquals((rgba >>> (24 - 8 * c)) & 0xFF, pixels.getDouble(y, x, c), tolerance);
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            ints = {
                BufferedImage.TYPE_INT_RGB,
                BufferedImage.TYPE_INT_ARGB,
                BufferedImage.TYPE_INT_BGR,
                BufferedImage.TYPE_3BYTE_BGR,
                BufferedImage.TYPE_4BYTE_ABGR,
                BufferedImage.TYPE_BYTE_GRAY,
                BufferedImage.TYPE_USHORT_GRAY
            })
    void theTensorSharesTheImagesMemory(int type) {
        assertShared(inner(new BufferedImage(19, 11, type)));
    }

    @ParameterizedTest
    @EnumSource(names = {"UINT8", "UINT16", "FLOAT32"})
    void aTensorComesBackFromItsImage(DType dtype) {
        for (int channels : new int[] {1, 3, 4}) {
            Tensor pixels = noise(dtype, 19, 11, channels).swapAxes(0, 1);
            BufferedImage image = Images.toImage(pixels);
            assertArrayEquals(doublesOf(pixels), samplesOf(image));
            assertPixels(pixels, Images.toTensor(image), 0);
            assertShared(inner(image));
        }
    }

    @Test
    void aFormulaOfTwoAxesBecomesAGreyImage() {
        Tensor levels = Tensor.wrap(new float[] {0, 0.5f, 2}, 1, 3);
        BufferedImage image = Images.toImage(
                Formula.of(levels).multiply(255).rint().clip(0, 255).cast(DType.UINT8));
        assertEquals(BufferedImage.TYPE_BYTE_GRAY, image.getType());
        assertArrayEquals(new double[] {0, 128, 255}, samplesOf(image));
    }

    @Test
    void anArrayMayStartAtAnOffset() {
        DataBuffer data = new DataBufferByte(new byte[] {9, 9, 1, 2, 3, 9, 4, 5, 6, 9}, 8, 2);
        WritableRaster raster = Raster.createInterleavedRaster(data, 1, 2, 4, 4, new int[] {1, 2, 0}, new Point());
        Tensor pixels = Images.toTensor(imageOf(ColorSpace.CS_sRGB, raster));
        assertArrayEquals(new double[] {2, 3, 1, 5, 6, 4}, doublesOf(pixels));
    }

    @Test
    void bandsInSeparateArraysAreJoined() {
        WritableRaster raster = Raster.createBandedRaster(DataBuffer.TYPE_BYTE, 19, 11, 3, new Point());
        raster.setPixels(0, 0, 19, 11, doublesOf(noise(DType.UINT8, 11, 19, 3)));
        BufferedImage image = inner(imageOf(ColorSpace.CS_sRGB, raster));
        assertArrayEquals(samplesOf(image), doublesOf(Images.toTensor(image)));
    }

    @Test
    void samplesOfTenBitsFillSixteen() {
        ColorModel model = new DirectColorModel(30, 0x3FF << 20, 0x3FF << 10, 0x3FF);
        WritableRaster raster = model.createCompatibleWritableRaster(1, 1);
        raster.setPixel(0, 0, new int[] {1023, 341, 0});
        Tensor pixels = Images.toTensor(new BufferedImage(model, raster, false, null));
        assertArrayEquals(new double[] {65535, 21845, 0}, doublesOf(pixels));
    }

    @Test
    void refusalsNameTheCause() {
        WritableRaster raster = Raster.createInterleavedRaster(DataBuffer.TYPE_BYTE, 2, 2, 3, new Point());
        Class<IllegalArgumentException> type = IllegalArgumentException.class;
        assertRefused(type, "not grey, RGB or CMYK", () -> Images.toTensor(imageOf(ColorSpace.CS_CIEXYZ, raster)));
        assertRefused(type, "uint8[3, 5, 7]", () -> Images.toImage(noise(DType.UINT8, 3, 5, 7)));
        assertRefused(type, "uint8[0, 5]", () -> Images.toImage(noise(DType.UINT8, 0, 5)));
        assertRefused(type, "int32[3, 5]", () -> Images.toImage(noise(DType.INT32, 3, 5)));
        Tensor huge = noise(DType.UINT8, 1, 1).broadcast(1L << 32, 1);
        assertRefused(type, "uint8[4294967296, 1]", () -> Images.toImage(huge));
    }

    private static void assertShared(BufferedImage image) {
        Tensor view = Images.toTensor(image);
        Tensor written = noise(view.dtype(), view.extent(0), view.extent(1), view.extent(2));
        written.copyTo(view);
        assertArrayEquals(doublesOf(written), samplesOf(image));
    }

    private static BufferedImage inner(BufferedImage image) {
        return image.getSubimage(3, 1, 14, 9).getSubimage(2, 2, 11, 5);
    }

    private static double[] samplesOf(BufferedImage image) {
        return image.getRaster().getPixels(0, 0, image.getWidth(), image.getHeight(), (double[]) null);
    }

    private static BufferedImage imageOf(int space, WritableRaster raster) {
        ColorModel model = new ComponentColorModel(
                ColorSpace.getInstance(space), false, false, Transparency.OPAQUE, DataBuffer.TYPE_BYTE);
        return new BufferedImage(model, raster, false, null);
    }
}
