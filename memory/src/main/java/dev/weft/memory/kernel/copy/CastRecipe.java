package dev.weft.memory.kernel.copy;

import static dev.weft.memory.DType.BFLOAT16;
import static dev.weft.memory.DType.BOOL;
import static dev.weft.memory.DType.FLOAT16;
import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.FLOAT8_E4M3FN;
import static dev.weft.memory.DType.FLOAT8_E5M2;
import static dev.weft.memory.DType.INT16;
import static dev.weft.memory.DType.INT32;
import static dev.weft.memory.DType.INT8;
import static dev.weft.memory.DType.UINT16;
import static dev.weft.memory.DType.UINT8;
import static dev.weft.memory.machine.Vectors.NARROWEST;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import dev.weft.memory.kernel.formula.VectorWriter;
import dev.weft.memory.kernel.vector.Call.Value;
import dev.weft.memory.kernel.vector.HalfFloats;
import dev.weft.memory.kernel.vector.Program;
import dev.weft.memory.kernel.vector.Species;
import dev.weft.memory.kernel.vector.Species.Lane;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Converts adjacent elements, {@code vectors} vectors a step, by way of int or float lanes. */
public record CastRecipe(int bits, Format from, Format to, int vectors) implements Recipe {
    private static final Set<DType> INTEGERS = Set.of(INT8, UINT8, INT16, UINT16, INT32);
    private static final Set<DType> FLOATS = Set.of(FLOAT8_E4M3FN, FLOAT8_E5M2, FLOAT16, BFLOAT16, FLOAT32, FLOAT64);

    /** Whether there is such a kernel: one that rounds only once, and whose vectors all have 64 bits or more. */
    public boolean exists() {
        DType in = from.dtype();
        DType out = to.dtype();
        // Bytes are cheap to permute only within 128 bits.
        if (parts() > 1 ? lanes() * parts() > NARROWEST / Byte.SIZE : lanes() * narrowWidth() < Long.BYTES) {
            return false;
        }
        if (in == out || (INTEGERS.contains(in) && INTEGERS.contains(out))) {
            return true;
        }
        if (involvesBool()) {
            return !in.isComplex() && !out.isComplex();
        }
        boolean exactAsFloat = in != INT32 && in != FLOAT64;
        return isKnown(in) && isKnown(out) && (exactAsFloat || out == FLOAT32);
    }

    private static boolean isKnown(DType dtype) {
        return INTEGERS.contains(dtype) || FLOATS.contains(dtype);
    }

    private boolean involvesBool() {
        return from.dtype() == BOOL || to.dtype() == BOOL;
    }

    private int narrowWidth() {
        return Math.min(from.width(), to.width());
    }

    /** The bytes of the integer lanes through which the values pass. */
    private int middleWidth() {
        return from.dtype() == to.dtype() || involvesBool() ? Math.max(from.width(), to.width()) : Integer.BYTES;
    }

    private int lanes() {
        return bits / Byte.SIZE / Math.max(middleWidth(), Math.max(from.width(), to.width()));
    }

    /** How many conversions share a vector of bytes, where one alone would not fill the shortest. */
    private int parts() {
        return narrowWidth() == 1 && lanes() < Long.BYTES ? middleWidth() : 1;
    }

    private boolean spreads() {
        return parts() > 1 && from.width() == 1;
    }

    private boolean packs() {
        return parts() > 1 && to.width() == 1;
    }

    @Override
    public int columns() {
        return Math.ceilDiv(vectors, parts()) * parts() * lanes();
    }

    @Override
    public void write(Program step) {
        for (long first = 0; first < columns(); first += (long) parts() * lanes()) {
            List<Value> read = new ArrayList<>();
            for (long k = 0; k < inputs(); k++) {
                read.add(step.load(input(), 0, first * from.width() + k * input().byteSize()));
            }
            convertAndStore(step, read, 0, first * to.width());
        }
    }

    /** The type of the vectors that {@link #convertAndStore} takes. */
    Species input() {
        return new Species(Lane.integer(from.width()), spreads() ? parts() * lanes() : lanes());
    }

    /** How many of them it takes. */
    int inputs() {
        return spreads() ? 1 : parts();
    }

    void convertAndStore(Program step, List<Value> read, int line, long offset) {
        List<Value> values = spreads()
                ? ByteLanes.spread(step, read.getFirst(), Lane.integer(middleWidth()), from.dtype() == INT8)
                : read;
        List<Value> converted = new ArrayList<>();
        for (Value value : values) {
            converted.add(inOrder(step, convertNative(step, inOrder(step, value, from)), to));
        }
        long at = offset;
        for (Value vector : packs() ? List.of(ByteLanes.packed(step, converted)) : converted) {
            step.store(vector, line, at);
            at += vector.species().byteSize();
        }
    }

    private static Value inOrder(Program step, Value value, Format format) {
        return format.swapped() && format.width() > 1 ? step.apply(value, "REVERSE_BYTES") : value;
    }

    /** The lanes in which a conversion leaves integers. */
    private Lane resultLane() {
        return Lane.integer(packs() ? middleWidth() : to.width());
    }

    /** From the bits of one type to those of the other, both in integer lanes. */
    private Value convertNative(Program step, Value value) {
        if (from.dtype() == to.dtype()) {
            return value;
        }
        if (involvesBool()) {
            return zeroOrOne(step, value);
        }
        if (INTEGERS.contains(from.dtype()) && INTEGERS.contains(to.dtype())) {
            return step.cast(asInt(step, value), resultLane());
        }
        Lane lane = Lane.of(from.dtype());
        Value lanes = lane == Lane.FLOAT || lane == Lane.DOUBLE ? step.reinterpret(value, lane) : asInt(step, value);
        Value result;
        if (from.dtype() == UINT8 && (to.dtype() == FLOAT16 || to.dtype() == BFLOAT16)) {
            Value bits = step.reinterpret(step.cast(lanes, Lane.FLOAT), Lane.INT);
            result = HalfFloats.ofByte(step, bits, to.dtype() == FLOAT16);
        } else {
            result = VectorWriter.cast(step, lanes, from.dtype(), to.dtype());
        }
        return step.cast(step.reinterpret(result, Lane.integer(result.species().lane().bytes)), resultLane());
    }

    /** A cast to or from bool only tells zero from the rest. A float is zero if it has no bit but its sign. */
    private Value zeroOrOne(Program step, Value value) {
        Value wide = step.cast(value, Lane.integer(middleWidth()));
        if (Conversions.isFloat(from.dtype())) {
            wide = step.apply(wide, "AND", -1L >>> (Long.SIZE - Byte.SIZE * from.width() + 1));
        }
        // The JIT has no masks of two lanes. But of any number except zero, it or its negation has the top bit.
        Value zero = step.constant(wide.species(), 0);
        Value signs = step.apply(wide, "OR", step.apply(zero, "SUB", wide));
        Value flag = step.apply(signs, "LSHR", (long) Byte.SIZE * middleWidth() - 1);
        long one = Conversions.convert(1, BOOL, to.dtype());
        return step.cast(one == 1 ? flag : step.apply(step.apply(zero, "SUB", flag), "AND", one), resultLane());
    }

    private Value asInt(Program step, Value value) {
        boolean signed = from.dtype() == INT8 || from.dtype() == INT16;
        return signed ? step.cast(value, Lane.INT) : step.zeroExtend(value, Lane.INT);
    }

    @Override
    public String toString() {
        return "vector cast of " + from + " to " + to + ", " + bits + " bits";
    }
}
