package dev.weft.images;

import com.drew.imaging.FileType;
import com.drew.imaging.FileTypeDetector;
import dev.weft.memory.Tensor;
import dev.weft.memory.file.FileErrors;
import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.awt.image.WritableRaster;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataFormatImpl;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;
import org.w3c.dom.Element;

/** Reads one file through ImageIO, and corrects what that does otherwise than Pillow and OpenCV. */
final class Decoder {
    /** The warnings after which the JPEG reader makes pixels up. Stray bytes matter only before a restart marker. */
    private static final Pattern DAMAGE =
            Pattern.compile("Truncated|Premature|Corrupt JPEG data: (?!\\d+ extraneous)|marker 0xd[0-7]");

    private static final List<FileType> FORMATS =
            List.of(FileType.Png, FileType.Jpeg, FileType.Bmp, FileType.Gif, FileType.Tiff);

    private final Path path;
    private final ImageReader reader;
    private final long maxPixels;

    private Decoder(Path path, ImageReader reader, long maxPixels) {
        this.path = path;
        this.reader = reader;
        this.maxPixels = maxPixels;
    }

    static boolean isAt(Path path) {
        try (InputStream file = new BufferedInputStream(Files.newInputStream(FileErrors.requireRegular(path)))) {
            return FORMATS.contains(FileTypeDetector.detectFileType(file));
        } catch (IOException _) {
            // Whatever opens it next names the cause.
            return false;
        }
    }

    static Tensor read(Path path, long maxPixels) throws IOException {
        if (Files.size(path) == 0) {
            throw new IOException("the file is empty");
        }
        try (InputStream file = new BufferedInputStream(Files.newInputStream(path));
                ImageInputStream input = new MemoryCacheImageInputStream(file)) {
            FileType type = FileTypeDetector.detectFileType(file);
            ImageReader reader = readerOf(type, input);
            try {
                reader.setInput(input, false, type != FileType.Tiff);
                return new Decoder(path, reader, maxPixels).decode(type);
            } finally {
                reader.dispose();
            }
        } catch (IOException | RuntimeException e) {
            // On a damaged file the readers throw unchecked exceptions too.
            throw explained(e);
        }
    }

    /** Takes the JDK's own reader, so that a plug-in on the class path changes no pixel. */
    private static ImageReader readerOf(FileType type, ImageInputStream input) throws IOException {
        if (!FORMATS.contains(type)) {
            String known = type == FileType.Unknown ? "" : type.getName() + ", and ";
            throw new IOException("it is " + known + "not PNG, JPEG, BMP, GIF or TIFF");
        }
        for (Iterator<ImageReader> readers = ImageIO.getImageReaders(input); readers.hasNext(); ) {
            ImageReader reader = readers.next();
            if (reader.getClass().getModule().equals(ImageIO.class.getModule())) {
                return reader;
            }
        }
        throw new IOException(
                type == FileType.Tiff
                        ? "it is a BigTIFF or another variant of TIFF that ImageIO does not decode"
                        : "ImageIO does not decode this variant of " + type.getName());
    }

    private Tensor decode(FileType type) throws IOException {
        requireWithinLimit(reader.getWidth(0), reader.getHeight(0));
        return switch (type) {
            case Png -> png();
            case Jpeg -> jpeg();
            case Gif -> gif();
            case Bmp -> bmp();
            default -> tiff();
        };
    }

    private Tensor png() throws IOException {
        // This comes first, since a checksum names damage more clearly than the reader does.
        int orientation = Orientation.ofPng(path);
        return Orientation.undo(orientation, Images.toTensor(image(reader.getDefaultReadParam())));
    }

    private Tensor jpeg() throws IOException {
        // Where bands are named, even all in their order, the reader leaves the colour profile unapplied.
        ImageReadParam parameters = reader.getDefaultReadParam();
        int bands = reader.getImageTypes(0).next().getNumBands();
        parameters.setSourceBands(IntStream.range(0, bands).toArray());
        Tensor pixels = Images.toTensor(image(parameters));
        return Orientation.undo(Orientation.ofJpeg(path), pixels);
    }

    /** The reader gives the first frame alone, which may cover only a part of the canvas. */
    private Tensor gif() throws IOException {
        Element screen = element(reader.getStreamMetadata(), "LogicalScreenDescriptor");
        Element place = element(reader.getImageMetadata(0), "ImageDescriptor");
        int left = number(place, "imageLeftPosition");
        int top = number(place, "imageTopPosition");
        int width = Math.max(number(screen, "logicalScreenWidth"), left + reader.getWidth(0));
        int height = Math.max(number(screen, "logicalScreenHeight"), top + reader.getHeight(0));
        requireWithinLimit(width, height);

        BufferedImage frame = image(reader.getDefaultReadParam());
        IndexColorModel palette = (IndexColorModel) frame.getColorModel();
        WritableRaster canvas = palette.createCompatibleWritableRaster(width, height);
        int[] background = new int[width];
        Arrays.fill(background, Math.max(0, palette.getTransparentPixel()));
        for (int y = 0; y < height; y++) {
            canvas.setPixels(0, y, width, 1, background);
        }
        canvas.setRect(left, top, frame.getRaster());
        return Colours.of(palette, Samples.of(canvas));
    }

    private Tensor bmp() throws IOException {
        // The size in the header would not bind the picture inside.
        Element root = (Element) reader.getImageMetadata(0).getAsTree(IIOMetadataFormatImpl.standardMetadataFormatName);
        String compression = first(root, "CompressionTypeName").getAttribute("value");
        if (compression.equals("BI_JPEG") || compression.equals("BI_PNG")) {
            throw new IOException("it is a BMP around a JPEG or a PNG, which is not supported");
        }
        return Images.toTensor(image(reader.getDefaultReadParam()));
    }

    private Tensor tiff() throws IOException {
        TiffTags tags = new TiffTags(reader.getImageMetadata(0));
        tags.requireSupported();
        if (reader.isImageTiled(0)) {
            requireWithinLimit(reader.getTileWidth(0), reader.getTileHeight(0));
        }
        return tags.pixelsOf(image(reader.getDefaultReadParam()));
    }

    private BufferedImage image(ImageReadParam parameters) throws IOException {
        List<String> warnings = new ArrayList<>();
        reader.addIIOReadWarningListener((_, warning) -> warnings.add(warning));
        BufferedImage image = reader.read(0, parameters);
        for (String warning : warnings) {
            if (DAMAGE.matcher(warning).find()) {
                throw new IOException("it is damaged: " + warning);
            }
        }
        return image;
    }

    private void requireWithinLimit(long width, long height) throws IOException {
        if (width * height > maxPixels) {
            throw new IOException(
                    "its header states " + width + " x " + height + " pixels, and the limit is " + maxPixels);
        }
    }

    private static Element element(IIOMetadata metadata, String name) {
        return first((Element) metadata.getAsTree(metadata.getNativeMetadataFormatName()), name);
    }

    private static Element first(Element root, String name) {
        return (Element) root.getElementsByTagName(name).item(0);
    }

    private static int number(Element element, String attribute) {
        return Integer.parseInt(element.getAttribute(attribute));
    }

    /** The readers wrap the cause in messages such as "Error reading PNG image data". */
    private static IOException explained(Exception failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof OutOfMemoryError error) {
            throw error;
        }
        if (cause instanceof EOFException) {
            return new IOException("the file ends too soon", failure);
        }
        if (cause instanceof IOException reason) {
            return reason;
        }
        String reason =
                Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
        return new IOException("it is damaged or not supported: " + reason, failure);
    }
}
