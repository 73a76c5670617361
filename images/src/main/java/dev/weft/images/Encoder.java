package dev.weft.images;

import dev.weft.memory.DType;
import dev.weft.memory.Source;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Locale;
import javax.imageio.IIOException;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** The formats that are written, and what each can hold. */
enum Encoder {
    PNG,
    JPEG;

    private static final float JPEG_QUALITY = 0.95f;

    static Encoder of(Path path, Source source) {
        String name = path.toString().toLowerCase(Locale.ROOT);
        DType dtype = source.dtype();
        String actual = ", but the source is " + dtype + source.shape();
        if (name.endsWith(".png")) {
            if (dtype != DType.UINT8 && dtype != DType.UINT16) {
                throw new IllegalArgumentException("a PNG holds uint8 or uint16" + actual);
            }
            return PNG;
        }
        if (name.endsWith(".jpg") || name.endsWith(".jpeg")) {
            if (dtype != DType.UINT8 || (source.rank() == 3 && source.extent(2) == 4)) {
                throw new IllegalArgumentException("a JPEG holds uint8 with no alpha" + actual);
            }
            return JPEG;
        }
        throw new IllegalArgumentException("the name must end in .png, .jpg or .jpeg");
    }

    void write(BufferedImage image, OutputStream file) throws IOException {
        ImageWriter writer = ImageIO.getImageWritersByFormatName(name()).next();
        // ImageIO's default stream would put its cache into a temporary file.
        try (ImageOutputStream output = new MemoryCacheImageOutputStream(file)) {
            ImageWriteParam parameters = writer.getDefaultWriteParam();
            if (this == JPEG) {
                parameters.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
                parameters.setCompressionQuality(JPEG_QUALITY);
            }
            writer.setOutput(output);
            writer.write(null, new IIOImage(image, null, null), parameters);
        } catch (IIOException e) {
            // The PNG writer hides the system's reason, such as a full disk.
            throw e.getCause() instanceof IOException cause ? cause : e;
        } finally {
            writer.dispose();
        }
    }
}
