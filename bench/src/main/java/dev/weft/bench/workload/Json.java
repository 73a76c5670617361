package dev.weft.bench.workload;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.weft.views.Shape;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads JSON values strictly, where Gson would round a number or unwrap a list. */
final class Json {
    private static final int LONGEST_SHOWN = 80;

    private Json() {}

    static JsonObject object(String line) {
        try {
            return JsonParser.parseString(line).getAsJsonObject();
        } catch (JsonParseException | IllegalStateException e) {
            throw new IllegalArgumentException("expected one JSON object", e);
        }
    }

    static JsonElement field(JsonElement value, String name) {
        if (!(value instanceof JsonObject object)) {
            throw unexpected("an object", value);
        }
        if (!object.has(name)) {
            throw new IllegalArgumentException("\"" + name + "\" is missing");
        }
        return object.get(name);
    }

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

    /** An axis of this shape, counted from the start. */
    static int axis(JsonElement value, Shape shape) {
        int axis = axis(value);
        if (axis < -shape.rank() || axis >= shape.rank()) {
            throw new IllegalArgumentException("the shape " + shape + " has no axis " + axis);
        }
        return Math.floorMod(axis, shape.rank());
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

    static <E extends Enum<?>> Optional<E> find(String name, E[] choices) {
        return Arrays.stream(choices)
                .filter(choice -> choice.name().equalsIgnoreCase(name.strip()))
                .findFirst();
    }

    static <E extends Enum<?>> E choice(JsonElement value, E[] choices) {
        return find(text(value), choices)
                .orElseThrow(
                        () -> unexpected("one of " + Arrays.toString(choices).toLowerCase(Locale.ROOT), value));
    }

    /** Reads an argument for a parameter of this type. */
    static Object as(Type type, JsonElement value) {
        if (type instanceof ParameterizedType generic && generic.getRawType().equals(List.class)) {
            return list(value).stream()
                    .map(item -> as(generic.getActualTypeArguments()[0], item))
                    .toList();
        }
        if (type instanceof Class<?> array && array.isArray()) {
            List<JsonElement> items = list(value);
            Object values = Array.newInstance(array.componentType(), items.size());
            for (int k = 0; k < items.size(); k++) {
                Array.set(values, k, as(array.componentType(), items.get(k)));
            }
            return values;
        }
        if (type instanceof Class<?> choices && choices.getEnumConstants() instanceof Enum<?>[] constants) {
            return choice(value, constants);
        }
        if (type.equals(Shape.class)) {
            return Shape.of(integers(value));
        }
        return switch (type.getTypeName()) {
            case "long", "java.lang.Long" -> integer(value);
            case "int", "java.lang.Integer" -> (int) integer(value, Integer.SIZE);
            case "short", "java.lang.Short" -> (short) integer(value, Short.SIZE);
            case "byte", "java.lang.Byte" -> (byte) integer(value, Byte.SIZE);
            case "double", "java.lang.Double" -> number(value).doubleValue();
            case "float", "java.lang.Float" -> number(value).floatValue();
            case "java.lang.Number" -> number(value);
            case "boolean", "java.lang.Boolean" -> truth(value);
            case "java.lang.String" -> text(value);
            default -> throw new IllegalArgumentException("a workload cannot give a " + type.getTypeName());
        };
    }

    private static long integer(JsonElement value, int bits) {
        if (number(value) instanceof Long whole && whole >> (bits - 1) == whole >> (Long.SIZE - 1)) {
            return whole;
        }
        throw unexpected("an integer of " + bits + " bits", value);
    }

    static boolean truth(JsonElement value) {
        if (value instanceof JsonPrimitive primitive && primitive.isBoolean()) {
            return primitive.getAsBoolean();
        }
        throw unexpected("true or false", value);
    }

    private static IllegalArgumentException unexpected(String wanted, JsonElement value) {
        String shown = value.toString();
        return new IllegalArgumentException("expected " + wanted + ", not "
                + (shown.length() > LONGEST_SHOWN ? shown.substring(0, LONGEST_SHOWN) + "..." : shown));
    }
}
