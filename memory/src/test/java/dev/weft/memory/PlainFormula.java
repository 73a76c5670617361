package dev.weft.memory;

import static dev.weft.memory.DType.BOOL;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.INT64;
import static dev.weft.memory.DType.UINT64;
import static dev.weft.memory.element.Conversions.convert;
import static dev.weft.memory.element.Conversions.isFloat;
import static dev.weft.memory.element.Conversions.isUnsigned;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import dev.weft.memory.element.Conversions;
import dev.weft.memory.machine.Settings;
import dev.weft.views.Layout;
import dev.weft.views.Shape;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A formula beside the values that it must have, which are worked out one element at a time. */
record PlainFormula(Formula formula, Tensor values) {
    static final List<DType> TYPES =
            Arrays.stream(DType.values()).filter(dtype -> !dtype.isComplex()).toList();

    private static final Settings SCALAR = TestSettings.at(0);

    static PlainFormula of(Tensor leaf) {
        return new PlainFormula(Formula.of(leaf), tensorOf(leaf.dtype(), leaf.shape(), bitsOf(leaf)));
    }

    Shape shape() {
        return values.shape();
    }

    DType dtype() {
        return values.dtype();
    }

    PlainFormula view(Layout outer) {
        return new PlainFormula(formula.view(outer), of(values.view(outer)).values);
    }

    PlainFormula cast(DType to) {
        long[] x = bitsAs(to, shape());
        return computed(formula.cast(to), k -> x[k]);
    }

    PlainFormula where(PlainFormula chosen, PlainFormula otherwise) {
        Formula result = Formula.where(formula, chosen.formula, otherwise.formula);
        long[] condition = bitsAs(BOOL, result.shape());
        long[] x = chosen.bitsAs(result.dtype(), result.shape());
        long[] y = otherwise.bitsAs(result.dtype(), result.shape());
        return computed(result, k -> condition[k] != 0 ? x[k] : y[k]);
    }

    PlainFormula unary(String name) {
        Formula result = ExpressionCase.unary(name, formula);
        DType type = name.equals("isnan") ? FLOAT64 : result.dtype();
        long[] x = bitsAs(type, shape());
        if (List.of("exp", "log", "tanh").contains(name)) {
            // FormulaFunctionsTest judges these polynomials.
            Formula alone = ExpressionCase.unary(name, Formula.of(tensorOf(type, shape(), x)));
            Tensor values = tensorOf(type, shape(), x);
            SCALAR.run(() -> alone.copyTo(values));
            return new PlainFormula(result, values);
        }
        return computed(result, k -> unary(name, x[k], type));
    }

    private static long unary(String name, long x, DType type) {
        double real = realOf(x, type);
        long whole = convert(x, type, INT64);
        return switch (name) {
            case "isnan" -> Double.isNaN(real) ? 1 : 0;
            case "invert", "logical_not" -> type == BOOL ? x ^ 1 : ~x;
            case "negative" -> isFloat(type) ? Conversions.bitsOf(-real, type) : -x;
            case "abs" ->
                isFloat(type) ? Conversions.bitsOf(Math.abs(real), type) : isUnsigned(type) ? x : Math.abs(whole);
            case "sqrt" -> Conversions.bitsOf(Math.sqrt(real), type);
            case "rint" -> isFloat(type) ? Conversions.bitsOf(Math.rint(real), type) : x;
            case "floor" -> isFloat(type) ? Conversions.bitsOf(Math.floor(real), type) : x;
            default -> isFloat(type) ? Conversions.bitsOf(Math.ceil(real), type) : x;
        };
    }

    PlainFormula binary(String name, PlainFormula other) {
        Formula result = ExpressionCase.binary(name, formula, other.formula);
        if (name.matches("less.*|greater.*|.*equal")) {
            return compared(name, other, result);
        }
        DType type = result.dtype();
        long[] x = bitsAs(type, result.shape());
        long[] y = other.bitsAs(type, result.shape());
        // A float64 has so many digits that rounding by way of it changes no float32 of these operations.
        return computed(
                result,
                k -> isFloat(type)
                        ? Conversions.bitsOf(onFloats(name, realOf(x[k], type), realOf(y[k], type)), type)
                        : convert(
                                onIntegers(name, convert(x[k], type, INT64), convert(y[k], type, INT64), type),
                                INT64,
                                type));
    }

    private static double onFloats(String name, double x, double y) {
        return switch (name) {
            case "add" -> x + y;
            case "subtract" -> x - y;
            case "multiply" -> x * y;
            case "divide" -> x / y;
            case "minimum" -> Math.min(x, y);
            default -> Math.max(x, y);
        };
    }

    private static long onIntegers(String name, long x, long y, DType type) {
        boolean tooFar = y < 0 || y >= (long) Byte.SIZE * type.byteSize();
        boolean less = type == UINT64 ? Long.compareUnsigned(x, y) < 0 : x < y;
        return switch (name) {
            case "add" -> x + y;
            case "subtract" -> x - y;
            case "multiply" -> x * y;
            case "minimum" -> less ? x : y;
            case "maximum" -> less ? y : x;
            case "bitwise_and", "logical_and" -> x & y;
            case "bitwise_or", "logical_or" -> x | y;
            case "bitwise_xor", "logical_xor" -> x ^ y;
            case "left_shift" -> tooFar ? 0 : x << y;
            default -> isUnsigned(type) ? (tooFar ? 0 : x >>> y) : x >> (tooFar ? 63 : y);
        };
    }

    private PlainFormula compared(String name, PlainFormula other, Formula result) {
        boolean exact = List.of(dtype(), other.dtype()).stream().anyMatch(type -> type == INT64 || type == UINT64);
        DType common = formula.maximum(other.formula).dtype();
        DType left = exact ? dtype() : common;
        DType right = exact ? other.dtype() : common;
        long[] x = bitsAs(left, result.shape());
        long[] y = other.bitsAs(right, result.shape());
        return computed(result, k -> {
            double order = order(x[k], left, y[k], right);
            boolean holds = switch (name) {
                case "less" -> order < 0;
                case "less_equal" -> order <= 0;
                case "greater" -> order > 0;
                case "greater_equal" -> order >= 0;
                case "equal" -> order == 0;
                default -> order != 0;
            };
            return holds ? 1 : 0;
        });
    }

    /** A number with the sign of the exact difference, or NaN. */
    static double order(long x, DType left, long y, DType right) {
        double one = realOf(x, left);
        double other = realOf(y, right);
        if (one != other || Double.isInfinite(one)) {
            return one == other ? 0 : one - other;
        }
        return exactly(x, left).compareTo(exactly(y, right));
    }

    static BigDecimal exactly(long bits, DType type) {
        return isFloat(type)
                ? new BigDecimal(realOf(bits, type))
                : type == UINT64
                        ? new BigDecimal(Long.toUnsignedString(bits))
                        : BigDecimal.valueOf(convert(bits, type, INT64));
    }

    static double realOf(long bits, DType type) {
        return Double.longBitsToDouble(convert(bits, type, FLOAT64));
    }

    private long[] bitsAs(DType type, Shape shape) {
        return Arrays.stream(bitsOf(values.broadcast(shape)))
                .map(bits -> convert(bits, dtype(), type))
                .toArray();
    }

    private static PlainFormula computed(Formula result, IntToLongFunction element) {
        long[] bits = IntStream.range(0, (int) result.size()).mapToLong(element).toArray();
        return new PlainFormula(result, tensorOf(result.dtype(), result.shape(), bits));
    }

    /** In row-major order, with every true as 1. */
    static long[] bitsOf(Tensor tensor) {
        long[] bits = new long[(int) tensor.size()];
        long[] position = new long[tensor.rank()];
        for (int k = 0; k < bits.length; k++) {
            bits[k] = tensor.dtype() == BOOL ? (tensor.getBoolean(position) ? 1 : 0) : tensor.getBits(position);
            for (int axis = position.length - 1; axis >= 0 && ++position[axis] == tensor.extent(axis); axis--) {
                position[axis] = 0;
            }
        }
        return bits;
    }

    static Tensor tensorOf(DType dtype, Shape shape, long[] bits) {
        Tensor flat = Tensor.wrap(
                MemorySegment.ofArray(new byte[bits.length * dtype.byteSize()]), dtype, Shape.of(bits.length));
        for (int k = 0; k < bits.length; k++) {
            flat.setBits(bits[k] & -1L >>> (Long.SIZE - Byte.SIZE * dtype.byteSize()), k);
        }
        return flat.reshape(shape);
    }

    /** The same bits, apart from the sign and the payload of a NaN. */
    static void assertSameValues(Tensor expected, Tensor actual, Supplier<String> message) {
        assertEquals(expected.describe(), actual.describe(), message);
        DType type = expected.dtype();
        long[] x = bitsOf(expected);
        long[] y = bitsOf(actual);
        for (int k = 0; k < x.length; k++) {
            if (x[k] != y[k] && !(Double.isNaN(realOf(x[k], type)) && Double.isNaN(realOf(y[k], type)))) {
                fail("element %d is %x, not %x: %s".formatted(k, y[k], x[k], message.get()));
            }
        }
    }
}
