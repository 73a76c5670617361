package dev.weft.memory.checkpoint;

import dev.weft.memory.DType;
import dev.weft.memory.file.Checkpoint;
import dev.weft.memory.file.FileErrors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A small file of a model that is no weight, such as its {@code config.json}, and that goes along to the output.
 *
 * @param cast the type that the job gives the weights, if it casts
 */
record SideFile(Path source, @Nullable DType cast) {
    private static final long MAX_BYTES = 100_000_000;

    private static final Pattern WEIGHTS =
            Pattern.compile("(?is).*\\.(safetensors|index\\.json|bin|pt|pth|ckpt|distcp|gguf|h5|msgpack|onnx|npy|npz)");

    private static final Pattern WELL_KNOWN = Pattern.compile("((generation|preprocessor|processor|quant|quantize)_)?"
            + "config\\.json|tokenizer(_config)?\\.(json|model)|vocab\\.(json|txt)|merges\\.txt"
            + "|special_tokens_map\\.json|added_tokens\\.json|chat_template\\.(json|jinja)");

    private static final Pattern DTYPE = Pattern.compile("(\"(?:torch_)?dtype\"\\s*:\\s*\")b?float(?:16|32|64)\"");

    static Path folderOf(Path input) {
        return Files.isDirectory(input) ? input : input.resolveSibling(".");
    }

    /** A lone safetensors file may lie among files that have nothing to do with it, so only well-known names count. */
    static List<SideFile> of(Path input) throws IOException {
        Path folder = folderOf(input);
        boolean ownsFolder = Files.isDirectory(input) || Checkpoint.isIndex(input);
        if (!ownsFolder && !Files.exists(folder.resolve(ModelConfig.FILE_NAME))) {
            return List.of();
        }
        List<SideFile> files = new ArrayList<>();
        for (String name : Folders.names(folder)) {
            Path file = folder.resolve(name);
            if ((ownsFolder ? isSideFile(name) : WELL_KNOWN.matcher(name).matches())
                    && !file.getFileName().equals(input.getFileName())
                    && Files.isRegularFile(file)
                    && Files.size(file) <= MAX_BYTES) {
                files.add(new SideFile(file, null));
            }
        }
        return files;
    }

    private static boolean isSideFile(String name) {
        return !name.startsWith(".")
                && !name.equalsIgnoreCase(Manifest.FILE_NAME)
                && !WEIGHTS.matcher(name).matches();
    }

    SideFile castTo(DType dtype) {
        return new SideFile(source, dtype);
    }

    String name() {
        return String.valueOf(source.getFileName());
    }

    /** The copy's bytes. In config.json the type follows a cast, unless no model computes in it. */
    InputStream open() throws IOException {
        try {
            if (cast == null || cast.byteSize() == 1 || !name().equals(ModelConfig.FILE_NAME)) {
                return Files.newInputStream(source);
            }
            String text = Files.readString(source, StandardCharsets.ISO_8859_1);
            return new ByteArrayInputStream(
                    DTYPE.matcher(text).replaceAll("$1" + cast + "\"").getBytes(StandardCharsets.ISO_8859_1));
        } catch (IOException e) {
            throw new IOException(FileErrors.of("read", source, e).getMessage(), e);
        }
    }

    boolean isCopiedAt(Path file) throws IOException {
        try (InputStream wanted = open()) {
            return Digest.isIn(wanted, file);
        }
    }

    /** Whether others may not read it, so that the copy must not take the default mode. */
    boolean isPrivate() throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(source, PosixFileAttributeView.class);
        return view != null && !view.readAttributes().permissions().contains(PosixFilePermission.OTHERS_READ);
    }
}
