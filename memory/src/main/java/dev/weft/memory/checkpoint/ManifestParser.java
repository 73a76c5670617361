package dev.weft.memory.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.weft.memory.file.Names;
import dev.weft.memory.file.StrictJson;
import dev.weft.memory.machine.Quotes;
import dev.weft.views.Shape;
import dev.weft.views.mesh.DeviceMesh;
import dev.weft.views.mesh.Placement;
import dev.weft.views.mesh.Sharding;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a manifest, whose keys come in any order. It keeps only what it knows, so junk takes no memory. */
final class ManifestParser {
    private static final String SUBJECT = "the manifest";
    private static final int MAX_RANK = 64;

    /** A name that means a file in the same folder on every system. */
    private static final Pattern PLAIN_NAME = Pattern.compile("(?![. ]*$)[^/\\\\:]+");

    private @Nullable String format;
    private @Nullable Long version;
    private @Nullable String id;
    private @Nullable List<String> axisNames;
    private @Nullable Shape meshShape;
    private @Nullable List<String> files;
    private @Nullable Map<String, String> metadata;
    private @Nullable Map<String, TensorFields> tensors;

    private ManifestParser() {}

    /** Takes two passes, since a later version may give the other keys another form. */
    static Manifest read(FileChannel channel) throws IOException {
        try {
            ManifestParser parser = new ManifestParser();
            StrictJson.read(SUBJECT, Channels.newInputStream(channel), parser::readVersion);
            present(parser.format, "format", SUBJECT);
            present(parser.version, "version", SUBJECT);
            return StrictJson.read(SUBJECT, Channels.newInputStream(channel.position(0)), parser::readContents)
                    .manifest();
        } catch (IllegalArgumentException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private ManifestParser readVersion(StrictJson json) throws IOException {
        json.object(key -> {
            switch (key) {
                case "format" -> format = knownFormat(json.string());
                case "version" -> version = knownVersion(json.count());
                default -> json.skip();
            }
        });
        return this;
    }

    private static String knownFormat(String format) throws IOException {
        if (!format.equals(ManifestJson.FORMAT)) {
            throw new IOException("the format is " + Quotes.quote(format) + ", not " + ManifestJson.FORMAT);
        }
        return format;
    }

    private static long knownVersion(long version) throws IOException {
        if (version < 1 || version > ManifestJson.VERSION) {
            throw new IOException("the manifest has version " + version + ", and this Weft reads versions 1 to "
                    + ManifestJson.VERSION + (version > ManifestJson.VERSION ? "; a later Weft is needed" : ""));
        }
        return version;
    }

    private ManifestParser readContents(StrictJson json) throws IOException {
        json.object(key -> {
            switch (key) {
                case "id" -> id = json.string();
                case "mesh" -> readMesh(json);
                case "files" -> files = json.strings(Manifest.MAX_RANKS);
                case "metadata" -> metadata = members(json, StrictJson::string);
                case "tensors" -> tensors = members(json, TensorFields::read);
                default -> json.skip();
            }
        });
        return this;
    }

    private void readMesh(StrictJson json) throws IOException {
        json.object(key -> {
            switch (key) {
                case "names" -> axisNames = json.strings(MAX_RANK);
                case "shape" -> meshShape = Shape.of(json.counts(MAX_RANK));
                default -> json.skip();
            }
        });
    }

    private static <T> Map<String, T> members(StrictJson json, StrictJson.Document<T> value) throws IOException {
        Map<String, T> members = new TreeMap<>();
        json.object(key -> members.put(key, value.read(json)));
        return Collections.unmodifiableMap(members);
    }

    private Manifest manifest() {
        DeviceMesh mesh = Manifest.requireSupported(DeviceMesh.of(
                present(meshShape, "shape", "the mesh"),
                present(axisNames, "names", "the mesh").toArray(String[]::new)));
        List<Weight> weights = present(tensors, "tensors", SUBJECT).entrySet().stream()
                .map(tensor -> tensor.getValue().weight(tensor.getKey(), mesh))
                .toList();
        return new Manifest(
                requireNonNull(version).intValue(),
                present(id, "id", SUBJECT),
                mesh,
                checkedFiles(present(files, "files", SUBJECT), mesh),
                present(metadata, "metadata", SUBJECT),
                weights);
    }

    private static List<String> checkedFiles(List<String> names, DeviceMesh mesh) {
        if (names.size() != mesh.size()) {
            throw new IllegalArgumentException("there are " + names.size() + " files for " + mesh.size() + " ranks");
        }
        for (String name : names) {
            if (!PLAIN_NAME.matcher(name).matches()) {
                throw new IllegalArgumentException(
                        "the file " + Quotes.quote(name) + " is not directly inside the folder of the manifest");
            }
            Names.path(name);
        }
        return List.copyOf(names);
    }

    private static <T> T present(@Nullable T value, String key, String owner) {
        if (value == null) {
            throw new IllegalArgumentException("\"" + key + "\" of " + owner + " is missing");
        }
        return value;
    }

    /** One tensor's object. */
    private static final class TensorFields {
        private @Nullable String type;
        private @Nullable Shape shape;
        private @Nullable List<Placement> placements;

        static TensorFields read(StrictJson json) throws IOException {
            TensorFields fields = new TensorFields();
            json.object(key -> {
                switch (key) {
                    case "dtype" -> fields.type = json.string();
                    case "shape" -> fields.shape = Shape.of(json.counts(MAX_RANK));
                    case "placements" ->
                        fields.placements = json.strings(MAX_RANK).stream()
                                .map(Placement::parse)
                                .toList();
                    default -> json.skip();
                }
            });
            present(fields.type, "dtype", "the tensor");
            present(fields.shape, "shape", "the tensor");
            present(fields.placements, "placements", "the tensor");
            return fields;
        }

        Weight weight(String name, DeviceMesh mesh) {
            return new Weight(
                    Weight.entry(name, requireNonNull(type), requireNonNull(shape)),
                    Sharding.of(mesh, requireNonNull(placements)));
        }
    }
}
