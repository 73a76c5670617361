package dev.weft.memory.kernel.vector;

import dev.weft.memory.kernel.vector.Call.Value;
import dev.weft.memory.kernel.vector.Species.Lane;

/** Between float32 and the 16-bit floats, which the Vector API lacks. All values are bits in int lanes. */
public final class HalfFloats {
    private static final int MAGNITUDE = 0x7fff_ffff;
    private static final int INFINITY = 0x7f80_0000;
    private static final int QUIET = 0x0040_0000;
    /** The significand bits that float32 has and float16 lacks. */
    private static final int DROPPED = 13;
    /** The difference of the two exponent biases, in the place of a float32's exponent. */
    private static final int REBIAS = (127 - 15) << 23;
    /** Floats from 0.5 to 1 lie 2^-24 apart, as subnormal float16s do, so adding 0.5 lines the two up. */
    private static final int ONE_HALF = Float.floatToRawIntBits(0.5f);

    private HalfFloats() {}

    public static Value toBfloat16(Program step, Value bits) {
        Value isNaN = step.compare(step.apply(bits, "AND", MAGNITUDE), "GT", INFINITY);
        return step.apply(step.blend(roundedAt(step, bits, 16), step.apply(bits, "OR", QUIET), isNaN), "LSHR", 16);
    }

    public static Value toFloat16(Program step, Value bits) {
        Value magnitude = step.apply(bits, "AND", MAGNITUDE);
        Value normal = step.apply(roundedAt(step, step.apply(magnitude, "SUB", REBIAS), DROPPED), "LSHR", DROPPED);
        Value subnormal = step.apply(withOneHalf(step, magnitude, "ADD"), "SUB", ONE_HALF);
        Value nan = step.apply(step.apply(step.apply(bits, "LSHR", DROPPED), "AND", 0x3ff), "OR", 0x7e00);
        Value result = step.apply(normal, "MIN", 0x7c00);
        result = step.blend(result, subnormal, step.compare(magnitude, "LT", Float.floatToRawIntBits(0x1p-14f)));
        result = step.blend(result, nan, step.compare(magnitude, "GT", INFINITY));
        return step.apply(result, "OR", step.apply(step.apply(bits, "LSHR", 16), "AND", 0x8000));
    }

    /** Both types hold a whole number from 0 to 255 exactly, so nothing is rounded. */
    public static Value ofByte(Program step, Value bits, boolean toFloat16) {
        return toFloat16
                ? step.apply(step.apply(step.apply(bits, "SUB", REBIAS), "MAX", 0), "LSHR", DROPPED)
                : step.apply(bits, "LSHR", 16);
    }

    public static Value widenFloat16(Program step, Value bits) {
        Value magnitude = step.apply(bits, "AND", 0x7fff);
        Value normal = step.apply(step.apply(magnitude, "LSHL", DROPPED), "ADD", REBIAS);
        Value subnormal = withOneHalf(step, step.apply(magnitude, "OR", ONE_HALF), "SUB");
        Value result = step.blend(normal, subnormal, step.compare(magnitude, "LT", 0x400));
        result = step.blend(result, step.apply(normal, "OR", INFINITY), step.compare(magnitude, "GT", 0x7bff));
        result = step.blend(result, step.apply(result, "OR", QUIET), step.compare(magnitude, "GT", 0x7c00));
        return step.apply(result, "OR", step.apply(step.apply(bits, "XOR", magnitude), "LSHL", 16));
    }

    /** Adds what makes dropping the low bits round to nearest, and a tie to even. */
    private static Value roundedAt(Program step, Value bits, int dropped) {
        Value odd = step.apply(step.apply(bits, "LSHR", dropped), "AND", 1);
        return step.apply(step.apply(bits, "ADD", (1 << dropped) / 2 - 1), "ADD", odd);
    }

    private static Value withOneHalf(Program step, Value bits, String operator) {
        Value half = step.reinterpret(step.constant(bits.species(), ONE_HALF), Lane.FLOAT);
        return step.reinterpret(step.apply(step.reinterpret(bits, Lane.FLOAT), operator, half), Lane.INT);
    }
}
