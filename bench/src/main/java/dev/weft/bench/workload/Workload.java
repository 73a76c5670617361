package dev.weft.bench.workload;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.weft.memory.DType;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.util.List;
import java.util.SplittableRandom;

/**
 * One line of a workload file.
 *
 * @param to the type of the result
 * @param axis of a take, a put or an add, counted from the start
 * @param count the number of its indices
 * @param json the line, for another process to read
 */
public record Workload(
        String id,
        DType dtype,
        Shape shape,
        Op op,
        List<JsonElement> steps,
        DType to,
        int axis,
        int count,
        String json) {

    private static final int MOST_INDICES = 1 << 30;

    /** Reads a line, and refuses one whose steps or indices do not fit its shape. */
    public static Workload parse(String line) {
        JsonObject json = object(line);
        String id = Json.text(field(json, "id"));
        DType dtype = Json.choice(field(json, "dtype"), DType.values());
        Shape shape = Shape.of(Json.integers(field(json, "shape")));
        Op op = Json.choice(field(json, "op"), Op.values());
        List<JsonElement> steps = json.has("steps") ? Json.list(json.get("steps")) : List.of();
        DType to = json.has("to") ? Json.choice(json.get("to"), DType.values()) : dtype;
        if (!steps.isEmpty() && op != Op.COPY && op != Op.WRITE) {
            throw new IllegalArgumentException("only a copy or a write has steps, and the op is " + op);
        }
        if (to != dtype && op != Op.COPY) {
            throw new IllegalArgumentException("only a copy casts, and the op is " + op);
        }
        int axis = op.isIndexed() ? axis(json, shape) : 0;
        int count = op.isIndexed() ? count(json, op, shape.extent(axis)) : 0;
        Workload workload = new Workload(id, dtype, shape, op, steps, to, axis, count, json.toString());
        workload.layout();
        return workload;
    }

    /** The id without the numbers at its end: {@code rotate-7-0} is of the family {@code rotate}. */
    public String family() {
        return id.replaceFirst("(?<=.)(-\\d+)++$", "");
    }

    /** The map from the view's positions to the tensor's elements. */
    public Layout layout() {
        return Steps.<Layout>parse(steps).apply(Layout.rowMajor(shape));
    }

    /** The shape of the dense side of a take, a put or an add. */
    public Shape indexedShape() {
        long[] extents = shape.toArray();
        extents[axis] = count;
        return Shape.of(extents);
    }

    /** How many bytes one call writes. */
    public long bytes() {
        long elements = switch (op) {
            case COPY, WRITE -> layout().shape().size();
            case TAKE, PUT, ADD -> indexedShape().size();
            case SELECT ->
                new SplittableRandom(0)
                        .longs(shape.size())
                        .filter(noise -> noise < 0)
                        .count();
        };
        return elements * to.byteSize();
    }

    boolean hasStep(String name) {
        return steps.stream().anyMatch(step -> Steps.name(Json.list(step)).equals(name));
    }

    private static JsonObject object(String line) {
        try {
            return JsonParser.parseString(line).getAsJsonObject();
        } catch (JsonParseException | IllegalStateException e) {
            throw new IllegalArgumentException("expected one JSON object", e);
        }
    }

    private static JsonElement field(JsonObject json, String name) {
        JsonElement value = json.get(name);
        if (value == null) {
            throw new IllegalArgumentException("\"" + name + "\" is missing");
        }
        return value;
    }

    private static int axis(JsonObject json, Shape shape) {
        int axis = Json.axis(field(json, "axis"));
        if (axis < -shape.rank() || axis >= shape.rank()) {
            throw new IllegalArgumentException("the shape " + shape + " has no axis " + axis);
        }
        return Math.floorMod(axis, shape.rank());
    }

    private static int count(JsonObject json, Op op, long extent) {
        long count = Json.integer(field(json, "count"));
        long most = op == Op.PUT || extent == 0 ? Math.min(extent, MOST_INDICES) : MOST_INDICES;
        if (count < 0 || count > most) {
            throw new IllegalArgumentException("the count of this " + op + " must be 0 to " + most + ", not " + count);
        }
        return (int) count;
    }
}
