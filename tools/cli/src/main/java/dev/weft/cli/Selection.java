package dev.weft.cli;

import dev.weft.memory.FileStamp;
import dev.weft.memory.NamedTensors;
import dev.weft.memory.Npy;
import dev.weft.memory.Npz;
import dev.weft.memory.Safetensors;
import dev.weft.memory.Tensor;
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
record Selection(String name, Tensor tensor, Map<String, String> metadata, FileStamp stamp) {
    Selection {
        metadata = ShardSet.withoutShardKeys(metadata);
    }

    /** With no name, selects the only tensor. That of an npy file takes any name, and by default the file's. */
    static Selection from(Path file, @Nullable String name, Arena arena) throws IOException {
        FileStamp stamp = FileStamp.of(file);
        return switch (FileFormat.of(file)) {
            case NPY -> new Selection(name == null ? stemOf(file) : name, Npy.map(file, arena), Map.of(), stamp);
            case NPZ -> {
                try (Npz archive = Npz.open(file, arena)) {
                    yield among(file, archive, name, stamp);
                }
            }
            case SAFETENSORS -> among(file, Safetensors.map(file, arena), name, stamp);
            case CHECKPOINT -> {
                Safetensors checkpoint = Safetensors.map(file, arena);
                String chosen = name == null ? onlyName(file, checkpoint) : name;
                // Only now is the part known, so it is stamped and then opened again.
                Path part = checkpoint.fileOf(chosen);
                FileStamp ofPart = FileStamp.of(part);
                yield new Selection(chosen, Safetensors.map(part, arena).get(chosen), checkpoint.metadata(), ofPart);
            }
        };
    }

    private static Selection among(Path file, NamedTensors tensors, @Nullable String name, FileStamp stamp)
            throws IOException {
        String chosen = name == null ? onlyName(file, tensors) : name;
        return new Selection(chosen, tensors.get(chosen), tensors.metadata(), stamp);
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

    private static String stemOf(Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("(?i)\\.npy$", "");
    }
}
