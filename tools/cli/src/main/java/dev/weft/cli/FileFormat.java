package dev.weft.cli;

import dev.weft.images.Images;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The format that a file's name stands for, in any letter case. */
enum FileFormat {
    NPY,
    NPZ,
    SAFETENSORS,
    /** An index, or the folder of a checkpoint. */
    CHECKPOINT,
    GGUF,
    /** Also the kinds that Weft cannot read or write, so that they are refused as pictures. */
    PICTURE;

    private static final String NPY_START = "\u0093NUMPY";
    private static final String GGUF_START = "GGUF";

    /** The length of the header in eight bytes, and then the header. */
    private static final Pattern SAFETENSORS_START = Pattern.compile("(?s).{4}\\x00{4}\\{");

    private static final int LONGEST_START = 9;

    /** A name that stands for no format is taken for npy. */
    static FileFormat of(Path file) {
        return Files.isDirectory(file) ? CHECKPOINT : ofEnding(endingOf(file)).orElse(NPY);
    }

    static Optional<FileFormat> ofEnding(String ending) {
        return Optional.ofNullable(
                switch (ending) {
                    case "npy" -> NPY;
                    case "npz" -> NPZ;
                    case "safetensors" -> SAFETENSORS;
                    case "json" -> CHECKPOINT;
                    case "gguf" -> GGUF;
                    case "png", "jpg", "jpeg", "bmp", "gif", "tif", "tiff", "webp", "heic", "avif" -> PICTURE;
                    default -> null;
                });
    }

    /** What follows the last dot of the name, in lower case. A script may leave a space or a line end after it. */
    static String endingOf(Path file) {
        String name = String.valueOf(file.getFileName()).strip().toLowerCase(Locale.ROOT);
        return name.contains(".") ? name.substring(name.lastIndexOf('.') + 1) : "";
    }

    /**
     * Caches name a file by its hash, so the content decides where it can. Pictures are tried late, so that the commoner
     * formats load nothing of Java2D.
     */
    static FileFormat ofInput(Path file) {
        FileFormat named = of(file);
        if (named != NPY && named != PICTURE && named != GGUF) {
            return named;
        }
        String start = startOf(file);
        if (start.startsWith(NPY_START)) {
            return NPY;
        }
        if (start.startsWith(GGUF_START)) {
            return GGUF;
        }
        return Images.isAt(file) ? PICTURE : SAFETENSORS_START.matcher(start).matches() ? SAFETENSORS : named;
    }

    private static String startOf(Path file) {
        // A pipe would block when opened.
        if (!Files.isRegularFile(file)) {
            return "";
        }
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(LONGEST_START), StandardCharsets.ISO_8859_1);
        } catch (IOException _) {
            // Whatever opens it next names the cause.
            return "";
        }
    }
}
