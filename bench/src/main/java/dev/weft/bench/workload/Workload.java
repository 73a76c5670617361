package dev.weft.bench.workload;

import static dev.weft.bench.workload.Json.field;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.weft.memory.DType;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One line of a workload file.
 *
 * @param dtype with the shape, that of the tensor, of the first input of a compute, or of the result of a dequantize
 * @param ownLayouts the layout of each step that names a user's class
 * @param to the type of the result
 * @param axis of a take, a put or an add, counted from the start
 * @param count the number of its indices
 * @param computation of a compute
 * @param preprocessing of a preprocess
 * @param dequantizing of a dequantize
 * @param json the line, for another process to read
 */
public record Workload(
        String id,
        DType dtype,
        Shape shape,
        Op op,
        List<JsonElement> steps,
        Map<List<JsonElement>, Layout> ownLayouts,
        DType to,
        int axis,
        int count,
        @Nullable Computation computation,
        @Nullable Preprocessing preprocessing,
        @Nullable Dequantizing dequantizing,
        String json,
        ClassPath classPath) {

    private static final int MOST_INDICES = 1 << 30;

    /** All that another JVM needs to make a workload again. */
    public record Text(String json, String classPath) {
        public Workload parse() {
            return Workload.parse(json, ClassPath.of(classPath));
        }
    }

    /** Reads a line that names no class of a user's. */
    public static Workload parse(String line) {
        return parse(line, ClassPath.NONE);
    }

    /** Reads a line, and refuses one whose steps or indices do not fit its shape. */
    public static Workload parse(String line, ClassPath classPath) {
        JsonObject json = Json.object(line);
        String id = Json.text(field(json, "id"));
        Op op = Json.choice(field(json, "op"), Op.values());
        Computation computation =
                op == Op.COMPUTE ? new Computation(field(json, "inputs"), field(json, "expression")) : null;
        JsonElement first =
                computation == null ? json : Json.list(field(json, "inputs")).getFirst();
        DType dtype = switch (op) {
            case PREPROCESS -> onlyType(json, DType.UINT8, "a preprocess takes");
            case DEQUANTIZE -> onlyType(json, DType.FLOAT32, "a dequantize gives");
            default -> Json.choice(field(first, "dtype"), DType.values());
        };
        Shape shape = Shape.of(Json.integers(field(first, "shape")));
        List<JsonElement> steps = json.has("steps") ? Json.list(json.get("steps")) : List.of();
        DType to = json.has("to") ? Json.choice(json.get("to"), DType.values()) : dtype;
        if (!steps.isEmpty() && op != Op.COPY && op != Op.WRITE) {
            throw new IllegalArgumentException("only a copy or a write has steps, and the op is " + op);
        }
        if (to != dtype && op != Op.COPY) {
            throw new IllegalArgumentException("only a copy casts, and the op is " + op);
        }
        int axis = op.isIndexed() ? Json.axis(field(json, "axis"), shape) : 0;
        int count = op.isIndexed() ? count(json, op, shape.extent(axis)) : 0;
        Workload workload = new Workload(
                id,
                dtype,
                shape,
                op,
                steps,
                Steps.ownLayouts(steps, classPath),
                computation != null ? computation.output.dtype() : op == Op.PREPROCESS ? DType.FLOAT32 : to,
                axis,
                count,
                computation,
                op == Op.PREPROCESS ? Preprocessing.parse(json, shape) : null,
                op == Op.DEQUANTIZE
                        ? new Dequantizing(Json.choice(field(json, "format"), PlainFormat.values()), shape)
                        : null,
                json.toString(),
                classPath);
        workload.layout();
        return workload;
    }

    /** The one type that an op has, which a line need not name. */
    private static DType onlyType(JsonObject json, DType only, String rule) {
        DType named = json.has("dtype") ? Json.choice(json.get("dtype"), DType.values()) : only;
        if (named != only) {
            throw new IllegalArgumentException(rule + " " + only + ", not " + named);
        }
        return only;
    }

    public Text text() {
        return new Text(json, classPath.toString());
    }

    /**
     * The id without the numbers at its end: {@code rotate-7-0} is of the family {@code rotate}. The number in the name of a
     * format stays, so {@code q4-0-7-0} is of the family {@code q4-0}.
     */
    public String family() {
        String format = dequantizing == null ? "" : dequantizing.id();
        int kept = Math.max(1, id.startsWith(format) ? format.length() : 0);
        return id.replaceFirst("(?<=.{" + kept + "})(-\\d+)++$", "");
    }

    /** The map from the view's positions to the tensor's elements. */
    public Layout layout() {
        return Steps.<Layout>parse(steps, ownLayouts).apply(Layout.rowMajor(shape));
    }

    /** The shape of the dense side of a take, a put or an add. */
    public Shape indexedShape() {
        long[] extents = shape.toArray();
        extents[axis] = count;
        return Shape.of(extents);
    }

    /** How many bytes one call writes. For an op that computes, it is those of the first input if they are more. */
    public long bytes() {
        return switch (op) {
            case COPY, WRITE -> layout().shape().size() * to.byteSize();
            case TAKE, PUT, ADD -> indexedShape().size() * to.byteSize();
            case DEQUANTIZE -> shape.size() * to.byteSize();
            case SELECT -> selected() * to.byteSize();
            case COMPUTE ->
                Math.max(Objects.requireNonNull(computation).output.bytes(), shape.size() * dtype.byteSize());
            case PREPROCESS ->
                Math.max(Objects.requireNonNull(preprocessing).planes().size() * to.byteSize(), shape.size());
        };
    }

    private long selected() {
        return new SplittableRandom(0)
                .longs(shape.size())
                .filter(noise -> noise < 0)
                .count();
    }

    boolean hasStep(String name) {
        return steps.stream().anyMatch(step -> Steps.name(Json.list(step)).equals(name));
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
