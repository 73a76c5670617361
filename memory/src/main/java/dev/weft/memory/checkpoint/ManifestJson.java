package dev.weft.memory.checkpoint;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import dev.weft.memory.file.FileErrors;
import dev.weft.views.mesh.Placement;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A manifest as a file. docs/resharding.md states the format, and every version of it must stay readable. */
final class ManifestJson {
    static final String FORMAT = "weft-shards";
    static final int VERSION = 2;
    private static final int MAX_BYTES = 100_000_000;

    private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();

    private ManifestJson() {}

    /** A line for each file and for each tensor, so that the text suits {@code grep} and {@code diff}. Stored
     * sets hold a {@linkplain Manifest#digest digest} of this text, so a version's form never changes. */
    static byte[] encode(Manifest manifest) {
        JsonObject mesh = new JsonObject();
        mesh.add("names", GSON.toJsonTree(manifest.mesh().axisNames()));
        mesh.add("shape", GSON.toJsonTree(manifest.mesh().shape().toArray()));
        byte[] text = String.join(
                        ",\n  ",
                        "{\n  \"format\": " + GSON.toJson(FORMAT),
                        "\"version\": " + manifest.version(),
                        "\"id\": " + GSON.toJson(manifest.id()),
                        "\"mesh\": " + mesh,
                        "\"metadata\": " + GSON.toJson(new TreeMap<>(manifest.metadata())),
                        "\"files\": " + lines("[", manifest.files().stream().map(GSON::toJson), "]"),
                        "\"tensors\": " + lines("{", manifest.weights().stream().map(ManifestJson::line), "}\n}\n"))
                .getBytes(StandardCharsets.UTF_8);
        if (text.length > MAX_BYTES) {
            throw new IllegalArgumentException(pastLimit(text.length));
        }
        return text;
    }

    private static String lines(String open, Stream<String> lines, String close) {
        return lines.map(line -> "\n    " + line).collect(Collectors.joining(",", open, "\n  " + close));
    }

    private static String line(Weight weight) {
        JsonObject tensor = new JsonObject();
        tensor.addProperty("dtype", weight.whole().type());
        tensor.add("shape", GSON.toJsonTree(weight.whole().shape().toArray()));
        List<Placement> placements = weight.sharding().placements();
        tensor.add(
                "placements",
                GSON.toJsonTree(placements.stream().map(Placement::toString).toList()));
        return GSON.toJson(weight.name()) + ": " + tensor;
    }

    static Manifest read(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(FileErrors.requireRegular(file))) {
            if (channel.size() > MAX_BYTES) {
                throw new IOException(pastLimit(channel.size()));
            }
            return ManifestParser.read(channel);
        } catch (IOException e) {
            throw FileErrors.of("read", file, e);
        }
    }

    private static String pastLimit(long bytes) {
        return "the manifest of " + bytes + " bytes is past the limit of 100 MB";
    }
}
