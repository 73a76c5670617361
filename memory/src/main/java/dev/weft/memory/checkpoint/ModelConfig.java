package dev.weft.memory.checkpoint;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A model's {@code config.json}. A missing or damaged one says nothing, which matters only to whoever needs it. */
final class ModelConfig {
    static final String FILE_NAME = "config.json";

    private static final int MAX_BYTES = 16 << 20;
    private static final Set<String> BLOCK_KEYS =
            Set.of("weight_block_size", "block_structure", "group_size", "q_group_size");

    private final JsonObject json;
    private final String lack;

    private ModelConfig(JsonObject json, String lack) {
        this.json = json;
        this.lack = lack;
    }

    static ModelConfig in(Path folder) {
        Path file = folder.resolve(FILE_NAME);
        if (!Files.isRegularFile(file)) {
            return new ModelConfig(new JsonObject(), "the input has no " + FILE_NAME);
        }
        try (InputStream in = Files.newInputStream(file)) {
            // Python writes NaN and Infinity, which this lenient parser takes.
            if (JsonParser.parseString(new String(in.readNBytes(MAX_BYTES), StandardCharsets.UTF_8))
                    instanceof JsonObject json) {
                return new ModelConfig(json, file + " does not give it");
            }
        } catch (IOException | JsonParseException _) {
            // Told below.
        }
        return new ModelConfig(new JsonObject(), file + " cannot be read as a JSON object of up to 16 MiB");
    }

    /** Why a number is unknown. */
    String lack() {
        return lack;
    }

    /** A positive whole number of the text model, with the two defaults that transformers has for attention. */
    OptionalLong number(String key) {
        OptionalLong given = positive(object(json, "text_config").get(key));
        given = given.isPresent() ? given : positive(json.get(key));
        if (given.isPresent()) {
            return given;
        }
        return switch (key) {
            case "num_key_value_heads" -> number("num_attention_heads");
            case "head_dim" -> {
                long hidden = number("hidden_size").orElse(0);
                long heads = number("num_attention_heads").orElse(0);
                yield hidden > 0 && heads > 0 && hidden % heads == 0
                        ? OptionalLong.of(hidden / heads)
                        : OptionalLong.empty();
            }
            default -> OptionalLong.empty();
        };
    }

    /** Every size of a block or a group of weights that share a scale. */
    Set<Long> blockSizes() {
        Set<Long> sizes = new TreeSet<>();
        for (JsonObject scheme : weightSchemes()) {
            for (String key : BLOCK_KEYS) {
                JsonElement value = scheme.get(key);
                List<JsonElement> values =
                        value instanceof JsonArray array ? array.asList() : Collections.singletonList(value);
                values.forEach(each -> positive(each).ifPresent(sizes::add));
            }
        }
        return sizes;
    }

    /** The width of the weights that compressed-tensors has packed, if all have the same. */
    OptionalLong packedBits() {
        long[] widths = weightSchemes().stream()
                .flatMapToLong(scheme -> positive(scheme.get("num_bits")).stream())
                .distinct()
                .toArray();
        return widths.length == 1 ? OptionalLong.of(widths[0]) : OptionalLong.empty();
    }

    /** Whether each group of GPTQ is known to be a run of inputs. With {@code desc_act} its inputs lie anywhere. */
    boolean hasGroupsInOrder() {
        return new JsonPrimitive(false).equals(quantization().get("desc_act"));
    }

    private JsonObject quantization() {
        return object(json.has("quantization_config") ? json : object(json, "text_config"), "quantization_config");
    }

    private List<JsonObject> weightSchemes() {
        List<JsonObject> schemes = new ArrayList<>(List.of(quantization()));
        JsonObject groups = object(quantization(), "config_groups");
        groups.keySet().forEach(group -> schemes.add(object(object(groups, group), "weights")));
        return schemes;
    }

    private static JsonObject object(JsonObject parent, String key) {
        return parent.get(key) instanceof JsonObject child ? child : new JsonObject();
    }

    private static OptionalLong positive(@Nullable JsonElement value) {
        return value instanceof JsonPrimitive number && number.getAsString().matches("[1-9][0-9]{0,17}")
                ? OptionalLong.of(number.getAsLong())
                : OptionalLong.empty();
    }
}
