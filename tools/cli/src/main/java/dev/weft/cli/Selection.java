package dev.weft.cli;

import dev.weft.images.Images;
import dev.weft.memory.FileStamp;
import dev.weft.memory.Gguf;
import dev.weft.memory.NamedTensors;
import dev.weft.memory.Npy;
import dev.weft.memory.NpyRecords;
import dev.weft.memory.Npz;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Source;
import dev.weft.memory.checkpoint.ShardSet;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The one tensor of a file that a command works on.
 *
 * @param stamp of the file that holds the tensor, from before it was opened
 */
record Selection(String name, Source tensor, Map<String, String> metadata, FileStamp stamp) {
    static final String INPUTS =
            "An npy, npz, safetensors or GGUF file, a picture, or the index or folder of a checkpoint.";

    Selection {
        metadata = ShardSet.withoutShardKeys(metadata);
    }

    /** With no name, selects the only tensor. That of a picture or a plain npy file takes any name, by default the file's. */
    static Selection from(Path file, @Nullable String name, Arena arena) throws IOException {
        FileStamp stamp = FileStamp.of(file);
        return switch (FileFormat.ofInput(file)) {
            case NPY ->
                NpyRecords.isAt(file)
                        ? among(file, NpyRecords.map(file, arena), name, stamp)
                        : new Selection(
                                name == null ? nameWithout("npy", file) : name, Npy.map(file, arena), Map.of(), stamp);
            case NPZ -> {
                try (Npz archive = Npz.open(file, arena)) {
                    yield among(file, archive, name, stamp);
                }
            }
            case SAFETENSORS -> among(file, Safetensors.map(file, arena), name, stamp);
            case PICTURE ->
                new Selection(name == null ? nameWithout("\\w+", file) : name, Images.read(file), Map.of(), stamp);
            case CHECKPOINT -> {
                Safetensors checkpoint = Safetensors.map(file, arena);
                String chosen = choose(file, checkpoint, name);
                // Only now is the part known, so it is stamped and then opened again.
                Path part = checkpoint.fileOf(chosen);
                FileStamp ofPart = FileStamp.of(part);
                yield new Selection(chosen, Safetensors.map(part, arena).get(chosen), checkpoint.metadata(), ofPart);
            }
            case GGUF -> fromModel(file, name, stamp, arena);
        };
    }

    /** Whether the file is one tensor with no name. */
    static boolean hasNoNames(Path file) {
        FileFormat format = FileFormat.ofInput(file);
        return format == FileFormat.PICTURE || (format == FileFormat.NPY && !NpyRecords.isAt(file));
    }

    /** The metadata describes the whole model and its files, so it does not go along. */
    private static Selection fromModel(Path file, @Nullable String name, FileStamp ofFile, Arena arena)
            throws IOException {
        Gguf model = Gguf.map(file, arena);
        String chosen = choose(file, model, name);
        if (!model.fileOf(chosen).equals(file)) {
            return from(model.fileOf(chosen), chosen, arena);
        }
        Source tensor = model.info(chosen).blockFormat().isPresent() ? model.formula(chosen) : model.get(chosen);
        return new Selection(chosen, tensor, Map.of(), ofFile);
    }

    private static Selection among(Path file, NamedTensors tensors, @Nullable String name, FileStamp stamp)
            throws IOException {
        String chosen = choose(file, tensors, name);
        return new Selection(chosen, tensors.get(chosen), tensors.metadata(), stamp);
    }

    /** A name may also be given as it is listed, with codes for the characters that cannot be typed. */
    private static String choose(Path file, NamedTensors tensors, @Nullable String name) {
        if (name == null) {
            return onlyName(file, tensors);
        }
        if (tensors.names().contains(name)) {
            return name;
        }
        return tensors.names().stream()
                .filter(each -> Terminal.harmless(each).equals(name))
                .findFirst()
                .orElse(name);
    }

    private static String onlyName(Path file, NamedTensors tensors) {
        int count = tensors.names().size();
        if (count == 0) {
            throw new IllegalArgumentException(file + " holds no tensor");
        }
        if (count > 1) {
            throw new IllegalArgumentException(file + " holds " + count + " tensors: choose one, as in --tensor \""
                    + Terminal.harmless(tensors.names().getFirst()) + "\" (weft info lists them)");
        }
        return tensors.names().getFirst();
    }

    private static String nameWithout(String ending, Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("(?i)\\." + ending + "$", "");
    }
}
