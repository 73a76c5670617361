package dev.weft.memory.checkpoint;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.weft.memory.file.SafetensorsHeader;
import dev.weft.memory.file.StrictJson;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The keys of a file's metadata that describe it as one shard. They are untrue of any other file. */
final class ShardMetadata {
    static final String SET = "weft.set";
    static final String RANK = "weft.rank";
    static final String MANIFEST = "weft.manifest";
    static final String CHECKSUMS = "weft.checksums";

    /** PyTorch's key, for JSON such as <code>{"w": {"saved_offsets": [4, 0]}}</code>. */
    static final String OFFSETS = "DCP_SHARDING_INFO";

    private static final String SAVED_OFFSETS = "saved_offsets";
    private static final Set<String> KEYS = Set.of(SET, RANK, MANIFEST, CHECKSUMS, OFFSETS, "DCP_VERSION");
    private static final int MAX_RANK = 64;

    private ShardMetadata() {}

    static Map<String, String> without(Map<String, String> metadata) {
        Map<String, String> kept = new LinkedHashMap<>(metadata);
        kept.keySet().removeAll(KEYS);
        return Collections.unmodifiableMap(kept);
    }

    /** Every checksum takes eight digits, so a header has its length before they are known. */
    static String encodeChecksums(List<Weight> weights, Map<String, Integer> checksums) {
        JsonObject json = new JsonObject();
        for (Weight weight : weights) {
            json.addProperty(weight.name(), HexFormat.of().toHexDigits(checksums.getOrDefault(weight.name(), 0)));
        }
        return json.toString();
    }

    /** Refuses a header that lacks the checksum of one of its tensors. */
    static Map<String, Integer> checksumsIn(SafetensorsHeader header) throws IOException {
        Map<String, Integer> checksums = new HashMap<>();
        read(header, CHECKSUMS, (json, name) -> checksums.put(name, HexFormat.fromHexDigits(json.string())));
        if (!checksums.keySet().equals(header.entries().keySet())) {
            throw new IOException("the file does not have a checksum for each of its tensors");
        }
        return checksums;
    }

    /** Leaves out a shard of several sections. No offset is true of it, so PyTorch must fail and not load it. */
    static String encodeOffsets(List<Weight> weights, int rank) {
        JsonObject json = new JsonObject();
        for (Weight weight : weights) {
            weight.offsetsAt(rank).ifPresent(offsets -> {
                JsonArray numbers = new JsonArray();
                Arrays.stream(offsets).forEach(numbers::add);
                JsonObject entry = new JsonObject();
                entry.add(SAVED_OFFSETS, numbers);
                json.add(weight.name(), entry);
            });
        }
        return json.toString();
    }

    static Map<String, long[]> offsetsIn(SafetensorsHeader header) throws IOException {
        Map<String, long[]> offsets = new HashMap<>();
        read(
                header,
                OFFSETS,
                (json, name) -> json.object(key -> {
                    if (key.equals(SAVED_OFFSETS)) {
                        offsets.put(name, json.counts(MAX_RANK));
                    } else {
                        json.skip();
                    }
                }));
        return offsets;
    }

    @FunctionalInterface
    private interface ValueReader {
        void read(StrictJson json, String tensor) throws IOException;
    }

    private static void read(SafetensorsHeader header, String key, ValueReader value) throws IOException {
        byte[] text = header.metadata().getOrDefault(key, "{}").getBytes(StandardCharsets.UTF_8);
        StrictJson.read(key, new ByteArrayInputStream(text), json -> {
            json.object(tensor -> value.read(json, tensor));
            return json;
        });
    }
}
