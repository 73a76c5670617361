package dev.weft.memory.checkpoint;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import dev.weft.memory.file.FileErrors;
import dev.weft.memory.file.Names;
import dev.weft.views.Shape;
import dev.weft.views.mesh.DeviceMesh;
import dev.weft.views.mesh.Placement;
import dev.weft.views.mesh.Sharding;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A manifest as a file. docs/resharding.md states the format, and every version of it must stay readable. */
final class ManifestJson {
    private static final String FORMAT = "weft-shards";
    private static final int VERSION = 1;
    private static final int MAX_BYTES = 100_000_000;

    /** A name that means a file in the same folder on every system. */
    private static final Pattern PLAIN_NAME = Pattern.compile("(?![. ]*$)[^/\\\\:\\p{Cc}]+");

    private static final Gson GSON = new GsonBuilder()
            .setStrictness(Strictness.STRICT)
            .disableHtmlEscaping()
            .create();

    private ManifestJson() {}

    /** A line for each file and for each tensor, so that the text suits {@code grep} and {@code diff}. */
    static byte[] encode(Manifest manifest) {
        JsonObject mesh = new JsonObject();
        mesh.add("names", GSON.toJsonTree(manifest.mesh().axisNames()));
        mesh.add("shape", GSON.toJsonTree(manifest.mesh().shape().toArray()));
        byte[] text = String.join(
                        ",\n  ",
                        "{\n  \"format\": " + GSON.toJson(FORMAT),
                        "\"version\": " + VERSION,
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
        try (Reader text = Files.newBufferedReader(FileErrors.requireRegular(file))) {
            if (Files.size(file) > MAX_BYTES) {
                throw new IOException(pastLimit(Files.size(file)));
            }
            return parse(new Value("the manifest", GSON.fromJson(text, JsonElement.class)));
        } catch (JsonParseException e) {
            throw FileErrors.of("read", file, new IOException("the manifest is cut short, or not JSON in UTF-8", e));
        } catch (IllegalArgumentException e) {
            throw FileErrors.of("read", file, new IOException(e.getMessage(), e));
        } catch (IOException e) {
            throw FileErrors.of("read", file, e);
        }
    }

    private static String pastLimit(long bytes) {
        return "the manifest of " + bytes + " bytes is past the limit of 100 MB";
    }

    private static Manifest parse(Value root) {
        String format = root.get("format").text();
        if (!format.equals(FORMAT)) {
            throw new IllegalArgumentException("the format is " + Names.quote(format) + ", not " + FORMAT);
        }
        long version = root.get("version").count();
        if (version != VERSION) {
            throw new IllegalArgumentException("the manifest has version " + version + ", and this Weft reads version "
                    + VERSION + (version > VERSION ? "; a later Weft is needed" : ""));
        }
        Value axes = root.get("mesh");
        DeviceMesh mesh = Manifest.requireSupported(DeviceMesh.of(
                axes.get("shape").shape(), axes.get("names").texts().toArray(String[]::new)));
        Map<String, String> metadata = new TreeMap<>();
        root.get("metadata").members().forEach((key, value) -> metadata.put(key, value.text()));
        List<Weight> weights = new ArrayList<>();
        root.get("tensors").members().forEach((name, tensor) -> weights.add(weight(name, tensor, mesh)));
        return new Manifest(
                root.get("id").text(),
                mesh,
                files(root.get("files").texts(), mesh),
                Collections.unmodifiableMap(metadata),
                weights);
    }

    private static List<String> files(List<String> names, DeviceMesh mesh) {
        if (names.size() != mesh.size()) {
            throw new IllegalArgumentException("there are " + names.size() + " files for " + mesh.size() + " ranks");
        }
        for (String name : names) {
            if (!PLAIN_NAME.matcher(name).matches()) {
                throw new IllegalArgumentException(
                        "the file " + Names.quote(name) + " is not directly inside the folder of the manifest");
            }
        }
        return names;
    }

    private static Weight weight(String name, Value tensor, DeviceMesh mesh) {
        List<Placement> placements =
                tensor.get("placements").texts().stream().map(Placement::parse).toList();
        return new Weight(
                Weight.entry(
                        name, tensor.get("dtype").text(), tensor.get("shape").shape()),
                Sharding.of(mesh, placements));
    }

    /** A part of the tree that knows what messages call it. */
    private record Value(String name, @Nullable JsonElement json) {
        Value get(String key) {
            JsonObject object = as("an object", JsonElement::isJsonObject).getAsJsonObject();
            return new Value(Names.quote(key) + " of " + name, object.get(key));
        }

        Map<String, Value> members() {
            Map<String, Value> members = new TreeMap<>();
            as("an object", JsonElement::isJsonObject)
                    .getAsJsonObject()
                    .keySet()
                    .forEach(key -> members.put(key, get(key)));
            return members;
        }

        String text() {
            return as(
                            "a string",
                            it -> it.isJsonPrimitive()
                                    && it.getAsJsonPrimitive().isString())
                    .getAsString();
        }

        long count() {
            return as(
                            "a whole number",
                            it -> it.isJsonPrimitive() && it.toString().matches("\\d{1,18}"))
                    .getAsLong();
        }

        List<String> texts() {
            return items().map(Value::text).toList();
        }

        Shape shape() {
            return Shape.of(items().mapToLong(Value::count).toArray());
        }

        private Stream<Value> items() {
            return as("an array", JsonElement::isJsonArray).getAsJsonArray().asList().stream()
                    .map(item -> new Value("an item in " + name, item));
        }

        private JsonElement as(String kind, Predicate<JsonElement> test) {
            if (json == null || !test.test(json)) {
                throw new IllegalArgumentException(name + (json == null ? " is missing" : " is not " + kind));
            }
            return json;
        }
    }
}
