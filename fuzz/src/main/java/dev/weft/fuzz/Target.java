package dev.weft.fuzz;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Hands an input to a parser, and checks what comes back. Whatever a target throws is a find. */
interface Target {
    List<String> NAMES =
            List.of("npy", "safetensors", "gguf", "manifests", "profiles", "slices", "patterns", "layouts");

    /** The target of this name, which may fill an empty folder with its files. */
    static Target named(String name, Path folder) throws IOException {
        return switch (name) {
            case "npy" -> new NpyTarget(folder);
            case "safetensors" -> new SafetensorsTarget(folder);
            case "gguf" -> new GgufTarget(folder);
            case "manifests" -> new ManifestTarget(folder);
            case "profiles" -> new ProfileTarget(folder);
            case "slices" -> new SliceTarget();
            case "patterns" -> new PatternTarget();
            case "layouts" -> new LayoutTarget();
            default -> throw new IllegalArgumentException("there is no target \"" + name + "\"");
        };
    }

    /** True if the parser accepts the input and the result works, and false if it refuses as it documents. */
    boolean accepts(byte[] input) throws IOException;

    /** Whole files from Weft's writers, which would be unreadable in a list of seeds. */
    default List<byte[]> writtenSeeds() throws IOException {
        return List.of();
    }
}
