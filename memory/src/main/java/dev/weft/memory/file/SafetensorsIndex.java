package dev.weft.memory.file;

import com.google.gson.stream.JsonWriter;
import dev.weft.memory.machine.Quotes;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A {@code model.safetensors.index.json}.
 *
 * @param parts for each tensor, the file that holds it, relative to the folder of the index
 */
record SafetensorsIndex(Map<String, String> parts) {
    static final String SUFFIX = ".safetensors.index.json";

    static SafetensorsIndex read(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(FileErrors.requireRegular(path))) {
            long size = channel.size();
            if (size > SafetensorsHeader.MAX_LENGTH) {
                throw new IOException(pastLimit(size));
            }
            try {
                return StrictJson.read("the index", Channels.newInputStream(channel), SafetensorsIndex::parse);
            } catch (IOException e) {
                byte[] start = Signatures.startOf(channel);
                boolean json = new String(start, StandardCharsets.ISO_8859_1).contains("{");
                throw json ? e : Signatures.notA("a safetensors index", start, "it is no JSON object");
            }
        } catch (IOException e) {
            throw FileErrors.of("read", path, e);
        }
    }

    private static SafetensorsIndex parse(StrictJson json) throws IOException {
        Map<String, String> parts = new LinkedHashMap<>();
        json.object(key -> {
            if (key.equals("weight_map")) {
                json.object(name -> parts.put(name, inside(json.string())));
            } else {
                json.skip();
            }
        });
        if (parts.isEmpty()) {
            throw new IOException("not a safetensors index: it has no weight_map that names a tensor");
        }
        return new SafetensorsIndex(parts);
    }

    private static String inside(String part) {
        Path path = Names.path(part);
        if (Names.leadsOutside(part) || path.getRoot() != null) {
            throw new IllegalArgumentException(
                    "the part " + Quotes.quote(part) + " is not inside the folder of the index");
        }
        return path.normalize().toString();
    }

    /** The index of these parts, by their file names. */
    static SafetensorsIndex of(Map<String, SafetensorsHeader> headers) {
        Map<String, String> parts = new TreeMap<>(Names.ORDER);
        headers.forEach((part, header) -> header.entries().keySet().forEach(name -> parts.put(name, part)));
        return new SafetensorsIndex(parts);
    }

    /**
     * The file, in the form that Hugging Face's libraries write.
     *
     * @throws IllegalArgumentException if {@link #read} would refuse its size
     */
    byte[] encode(long totalSize) throws IOException {
        StringWriter text = new StringWriter();
        try (JsonWriter json = new JsonWriter(text)) {
            json.setIndent("  ");
            json.beginObject();
            json.name("metadata").beginObject();
            json.name("total_size").value(totalSize);
            json.endObject();
            json.name("weight_map").beginObject();
            for (Map.Entry<String, String> each : parts.entrySet()) {
                json.name(each.getKey()).value(each.getValue());
            }
            json.endObject().endObject();
        }
        byte[] bytes = text.append('\n').toString().getBytes(StandardCharsets.UTF_8);
        if (bytes.length > SafetensorsHeader.MAX_LENGTH) {
            throw new IllegalArgumentException(pastLimit(bytes.length));
        }
        return bytes;
    }

    private static String pastLimit(long size) {
        return "the index of " + size + " bytes is past the limit of 100 MB";
    }

    /** Refuses an index that lists another tensor than those that were found where it puts them. */
    void requireAllOf(Set<String> found) throws IOException {
        for (Map.Entry<String, String> each : parts.entrySet()) {
            if (!found.contains(each.getKey())) {
                throw new IOException("the part " + Quotes.quote(each.getValue()) + " lacks tensor "
                        + Quotes.quote(each.getKey()) + ", which the index puts there");
            }
        }
    }
}
