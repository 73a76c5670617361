package dev.weft.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.machine.Settings;
import dev.weft.views.Shape;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.CRC32;

/** One line of {@code expressions.jsonl}. Its inputs lie in native memory and in arrays by turns. */
public final class ExpressionCase {
    private static final Gson GSON = new Gson();

    private final Arena arena;
    private final List<Tensor> inputs = new ArrayList<>();

    private ExpressionCase(JsonObject json, Arena arena) {
        this.arena = arena;
        for (JsonElement each : json.getAsJsonArray("inputs")) {
            Shape shape = Shape.of(GSON.fromJson(each.getAsJsonObject().get("shape"), long[].class));
            DType dtype = DType.parse(each.getAsJsonObject().get("dtype").getAsString());
            long[] noise = new SplittableRandom(0)
                    .longs(shape.size() + inputs.size())
                    .skip(inputs.size())
                    .map(bits -> Long.remainderUnsigned(bits, 251))
                    .toArray();
            Tensor input = (json.toString().length() + inputs.size()) % 2 == 0
                    ? Tensor.allocate(arena, dtype, shape)
                    : Tensor.wrap(SegmentKinds.array(dtype, noise.length), dtype, shape);
            Settings.current()
                    .withVectorBits(0)
                    .run(() -> Tensor.wrap(noise).reshape(shape).castTo(input));
            inputs.add(input);
        }
    }

    public static void check(JsonObject json) {
        try (Arena arena = Arena.ofConfined()) {
            Source result = new ExpressionCase(json, arena).build(json.get("expression"));
            assertEquals(DType.parse(json.get("result_dtype").getAsString()), result.dtype());
            assertEquals(Shape.of(GSON.fromJson(json.get("result_shape"), long[].class)), result.shape());
            Tensor values = result.copy(arena).reshape(-1);
            if (json.has("crc32")) {
                assertEquals(json.get("crc32").getAsLong(), checksum(values));
                return;
            }
            double[] near = GSON.fromJson(json.get("near"), double[].class);
            double[] within = GSON.fromJson(json.get("within"), double[].class);
            for (int k = 0; k < near.length; k++) {
                assertEquals(near[k], values.getDouble(k * json.get("every").getAsLong()), within[k]);
            }
        }
    }

    private static long checksum(Tensor values) {
        long nan = Conversions.bitsOf(Double.NaN, values.dtype());
        CRC32 crc = new CRC32();
        for (long k = 0; k < values.size(); k++) {
            long bits = Double.isNaN(values.getDouble(k)) ? nan : values.getBits(k);
            for (int place = 0; place < values.dtype().byteSize(); place++) {
                crc.update((int) (bits >>> (Byte.SIZE * place)));
            }
        }
        return crc.getValue();
    }

    private Formula build(JsonElement node) {
        if (node.isJsonPrimitive()) {
            return node.getAsString().matches("-?\\d+") ? Formula.of(node.getAsLong()) : Formula.of(node.getAsDouble());
        }
        JsonArray parts = node.getAsJsonArray();
        String name = parts.get(0).getAsString();
        if (name.equals("input")) {
            return Formula.of(inputs.get(parts.get(1).getAsInt()));
        }
        Formula first = build(parts.get(1));
        return switch (name) {
            case "view" -> {
                for (JsonElement step : parts.asList().subList(2, parts.size())) {
                    first = ViewsConformanceTest.apply(first, step.getAsJsonArray());
                }
                yield first;
            }
            case "cast" -> first.cast(DType.parse(parts.get(2).getAsString()));
            case "where" -> Formula.where(first, build(parts.get(2)), build(parts.get(3)));
            case "sum", "mean", "var", "min", "max", "argmin", "argmax", "any", "all" ->
                Formula.of(reduce(name, Reduction.of(first, GSON.fromJson(parts.get(2), int[].class))));
            default -> parts.size() == 2 ? unary(name, first) : binary(name, first, build(parts.get(2)));
        };
    }

    private Tensor reduce(String name, Reduction reduction) {
        return switch (name) {
            case "sum" -> reduction.sum(arena);
            case "mean" -> reduction.mean(arena);
            case "var" -> reduction.variance(arena);
            case "min" -> reduction.min(arena);
            case "max" -> reduction.max(arena);
            case "argmin" -> reduction.argmin(arena);
            case "argmax" -> reduction.argmax(arena);
            case "any" -> reduction.any(arena);
            default -> reduction.all(arena);
        };
    }

    /** The operation with this name in NumPy. */
    static Formula unary(String name, Formula x) {
        return switch (name) {
            case "negative" -> x.negative();
            case "abs" -> x.abs();
            case "sqrt" -> x.sqrt();
            case "exp" -> x.exp();
            case "log" -> x.log();
            case "tanh" -> x.tanh();
            case "rint" -> x.rint();
            case "floor" -> x.floor();
            case "ceil" -> x.ceil();
            case "isnan" -> x.isNaN();
            case "invert" -> x.bitwiseNot();
            case "logical_not" -> x.logicalNot();
            default -> throw new AssertionError("unknown operation " + name);
        };
    }

    static Formula binary(String name, Formula x, Formula y) {
        return switch (name) {
            case "add" -> x.add(y);
            case "subtract" -> x.subtract(y);
            case "multiply" -> x.multiply(y);
            case "divide" -> x.divide(y);
            case "minimum" -> x.minimum(y);
            case "maximum" -> x.maximum(y);
            case "less" -> x.less(y);
            case "less_equal" -> x.lessEqual(y);
            case "greater" -> x.greater(y);
            case "greater_equal" -> x.greaterEqual(y);
            case "equal" -> x.equal(y);
            case "not_equal" -> x.notEqual(y);
            case "bitwise_and" -> x.bitwiseAnd(y);
            case "bitwise_or" -> x.bitwiseOr(y);
            case "bitwise_xor" -> x.bitwiseXor(y);
            case "logical_and" -> x.logicalAnd(y);
            case "logical_or" -> x.logicalOr(y);
            case "logical_xor" -> x.logicalXor(y);
            case "left_shift" -> x.leftShift(y);
            case "right_shift" -> x.rightShift(y);
            default -> throw new AssertionError("unknown operation " + name);
        };
    }
}
