package dev.weft.images;

import com.drew.imaging.ImageProcessingException;
import com.drew.imaging.jpeg.JpegMetadataReader;
import com.drew.imaging.png.PngChunk;
import com.drew.imaging.png.PngChunkReader;
import com.drew.imaging.png.PngChunkType;
import com.drew.lang.ByteArrayReader;
import com.drew.metadata.Metadata;
import com.drew.metadata.exif.ExifDirectoryBase;
import com.drew.metadata.exif.ExifIFD0Directory;
import com.drew.metadata.exif.ExifReader;
import dev.weft.memory.Tensor;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** EXIF's orientation: the numbers 1 to 8, which say how a picture was turned and mirrored when it was stored. */
final class Orientation {
    static final int UPRIGHT = 1;

    private Orientation() {}

    static Tensor undo(int orientation, Tensor stored) {
        return switch (orientation) {
            case 2 -> stored.flip(1);
            case 3 -> stored.flip(0, 1);
            case 4 -> stored.flip(0);
            case 5 -> stored.swapAxes(0, 1);
            case 6 -> stored.swapAxes(0, 1).flip(1);
            case 7 -> stored.swapAxes(0, 1).flip(0, 1);
            case 8 -> stored.swapAxes(0, 1).flip(0);
            default -> stored;
        };
    }

    static int ofJpeg(Path path) throws IOException {
        try (InputStream file = new BufferedInputStream(Files.newInputStream(path))) {
            return in(JpegMetadataReader.readMetadata(file, List.of(new ExifReader())));
        } catch (ImageProcessingException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Also verifies the checksums, in the same walk over the chunks. */
    static int ofPng(Path path) throws IOException {
        try (InputStream file = new BufferedInputStream(Files.newInputStream(path))) {
            Metadata metadata = new Metadata();
            for (PngChunk chunk : new PngChunkReader().extract(new CheckedChunks(file), Set.of(PngChunkType.eXIf))) {
                new ExifReader().extract(new ByteArrayReader(chunk.getBytes()), metadata);
            }
            return in(metadata);
        } catch (ImageProcessingException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static int in(Metadata metadata) {
        ExifIFD0Directory main = metadata.getFirstDirectoryOfType(ExifIFD0Directory.class);
        Integer orientation = main == null ? null : main.getInteger(ExifDirectoryBase.TAG_ORIENTATION);
        return orientation == null ? UPRIGHT : orientation;
    }
}
