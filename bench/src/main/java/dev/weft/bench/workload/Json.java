package dev.weft.bench.workload;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Reads JSON values strictly, where Gson would round a number or unwrap a list. */
final class Json {
    private Json() {}

    static String text(JsonElement value) {
        if (value instanceof JsonPrimitive primitive && primitive.isString()) {
            return primitive.getAsString();
        }
        throw unexpected("text", value);
    }

    static Number number(JsonElement value) {
        if (!(value instanceof JsonPrimitive primitive && primitive.isNumber())) {
            throw unexpected("a number", value);
        }
        try {
            return Long.valueOf(primitive.getAsString());
        } catch (NumberFormatException _) {
            return primitive.getAsDouble();
        }
    }

    static long integer(JsonElement value) {
        if (number(value) instanceof Long whole) {
            return whole;
        }
        throw unexpected("a 64-bit integer", value);
    }

    static int axis(JsonElement value) {
        long axis = integer(value);
        if (axis != (int) axis) {
            throw unexpected("an axis", value);
        }
        return (int) axis;
    }

    static List<JsonElement> list(JsonElement value) {
        if (value instanceof JsonArray array) {
            return array.asList();
        }
        throw unexpected("a list", value);
    }

    static long[] integers(JsonElement value) {
        return list(value).stream().mapToLong(Json::integer).toArray();
    }

    static int[] axes(JsonElement value) {
        return list(value).stream().mapToInt(Json::axis).toArray();
    }

    static <E extends Enum<E>> E choice(JsonElement value, E[] choices) {
        String name = text(value).strip();
        return Arrays.stream(choices)
                .filter(choice -> choice.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(
                        () -> unexpected("one of " + Arrays.toString(choices).toLowerCase(Locale.ROOT), value));
    }

    private static IllegalArgumentException unexpected(String wanted, JsonElement value) {
        return new IllegalArgumentException("expected " + wanted + ", not " + value);
    }
}
