package dev.weft.memory.kernel.copy;

import static dev.weft.memory.DType.BFLOAT16;
import static dev.weft.memory.DType.FLOAT16;
import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.INT16;
import static dev.weft.memory.DType.INT32;
import static dev.weft.memory.DType.INT8;
import static dev.weft.memory.DType.UINT16;
import static dev.weft.memory.DType.UINT8;

import dev.weft.memory.DType;
import dev.weft.memory.element.Format;
import dev.weft.memory.kernel.copy.Instruction.Value;
import dev.weft.memory.kernel.copy.Species.Lane;
import java.util.Set;

/** Converts adjacent elements, {@code vectors} vectors a step, by way of int or float lanes. */
public record CastRecipe(int bits, Format from, Format to, int vectors) implements Recipe {
    private static final Set<DType> INTEGERS = Set.of(INT8, UINT8, INT16, UINT16, INT32);
    private static final Set<DType> FLOATS = Set.of(FLOAT16, BFLOAT16, FLOAT32, FLOAT64);

    /** Whether there is such a kernel: one that rounds only once, and whose narrow side is a vector of 64 bits or more. */
    public boolean exists() {
        DType in = from.dtype();
        DType out = to.dtype();
        if (lanes() * Math.min(from.width(), to.width()) < Long.BYTES) {
            return false;
        }
        if (in == out || (INTEGERS.contains(in) && INTEGERS.contains(out))) {
            return true;
        }
        boolean exactAsFloat = in != INT32 && in != FLOAT64;
        return isKnown(in) && isKnown(out) && (exactAsFloat || out == FLOAT32);
    }

    private static boolean isKnown(DType dtype) {
        return INTEGERS.contains(dtype) || FLOATS.contains(dtype);
    }

    private int lanes() {
        int widest =
                from.dtype() == to.dtype() ? from.width() : Math.max(Float.BYTES, Math.max(from.width(), to.width()));
        return bits / Byte.SIZE / widest;
    }

    @Override
    public int columns() {
        return vectors * lanes();
    }

    @Override
    public void write(Program step) {
        for (long first = 0; first < columns(); first += lanes()) {
            step.store(convert(step, step.load(input(), 0, first * from.width())), 0, first * to.width());
        }
    }

    /** The vector that one conversion takes. */
    Species input() {
        return new Species(Lane.integer(from.width()), lanes());
    }

    Value convert(Program step, Value read) {
        Value converted = convertNative(step, from.swapped() ? step.apply(read, "REVERSE_BYTES") : read);
        return to.swapped() ? step.apply(converted, "REVERSE_BYTES") : converted;
    }

    /** From the bits of one type to those of the other, both in integer lanes. */
    private Value convertNative(Program step, Value value) {
        if (from.dtype() == to.dtype()) {
            return value;
        }
        if (INTEGERS.contains(from.dtype()) && INTEGERS.contains(to.dtype())) {
            return step.cast(asInt(step, value), Lane.integer(to.width()));
        }
        Value single = asFloat(step, value);
        if (from.dtype() == UINT8 && (to.dtype() == FLOAT16 || to.dtype() == BFLOAT16)) {
            Value bits = step.reinterpret(single, Lane.INT);
            return step.cast(HalfFloats.ofByte(step, bits, to.dtype() == FLOAT16), Lane.SHORT);
        }
        return fromFloat(step, single);
    }

    private Value asInt(Program step, Value value) {
        boolean signed = from.dtype() == INT8 || from.dtype() == INT16;
        return signed ? step.cast(value, Lane.INT) : step.zeroExtend(value, Lane.INT);
    }

    private Value asFloat(Program step, Value value) {
        return switch (from.dtype()) {
            case FLOAT64 -> step.cast(step.reinterpret(value, Lane.DOUBLE), Lane.FLOAT);
            case FLOAT32 -> step.reinterpret(value, Lane.FLOAT);
            case FLOAT16 -> step.reinterpret(HalfFloats.widenFloat16(step, asInt(step, value)), Lane.FLOAT);
            case BFLOAT16 -> step.reinterpret(step.apply(asInt(step, value), "LSHL", 16), Lane.FLOAT);
            default -> step.cast(asInt(step, value), Lane.FLOAT);
        };
    }

    private Value fromFloat(Program step, Value value) {
        return switch (to.dtype()) {
            case FLOAT64 -> step.reinterpret(step.cast(value, Lane.DOUBLE), Lane.LONG);
            case FLOAT32 -> step.reinterpret(value, Lane.INT);
            case FLOAT16 -> step.cast(HalfFloats.toFloat16(step, step.reinterpret(value, Lane.INT)), Lane.SHORT);
            case BFLOAT16 -> step.cast(HalfFloats.toBfloat16(step, step.reinterpret(value, Lane.INT)), Lane.SHORT);
            case INT32 -> step.cast(value, Lane.INT);
            default -> saturate(step, step.cast(value, Lane.INT));
        };
    }

    private Value saturate(Program step, Value value) {
        long values = 1L << (Byte.SIZE * to.width());
        long lowest = to.dtype() == INT8 || to.dtype() == INT16 ? -values / 2 : 0;
        return step.cast(
                step.apply(step.apply(value, "MAX", lowest), "MIN", lowest + values - 1), Lane.integer(to.width()));
    }

    @Override
    public String toString() {
        return "vector cast of " + from + " to " + to + ", " + bits + " bits";
    }
}
