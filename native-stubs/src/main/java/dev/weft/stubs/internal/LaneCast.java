package dev.weft.stubs.internal;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Format;
import org.jspecify.annotations.Nullable;

/**
 * A cast that {@code gather.c} can make: it places the bytes of each element in a lane of zeros, and may then turn the
 * lanes into floats.
 *
 * @param finish the end of the C function's name
 * @param raised by how many bytes an element is moved up in its lane, so that its sign is the lane's
 */
record LaneCast(Format from, Format to, String finish, int raised) {
    static @Nullable LaneCast of(Format from, Format to) {
        DType in = from.dtype();
        DType out = to.dtype();
        if (in == out
                || (isInteger(in) && isInteger(out) && (Conversions.isUnsigned(in) || to.width() <= from.width()))) {
            return new LaneCast(from, to, "", 0);
        }
        if (in == DType.BFLOAT16 && out == DType.FLOAT32) {
            return new LaneCast(from, to, "", from.width());
        }
        if (to.swapped()) {
            return null;
        }
        if (out == DType.FLOAT32 && isInteger(in) && (from.width() < Integer.BYTES || in == DType.INT32)) {
            return new LaneCast(from, to, "_to_float32", Conversions.isUnsigned(in) ? 0 : to.width() - from.width());
        }
        boolean toHalf = out == DType.FLOAT16 || out == DType.BFLOAT16;
        return toHalf && in == DType.UINT8 ? new LaneCast(from, to, "_to_" + out, 0) : null;
    }

    private static boolean isInteger(DType dtype) {
        return dtype != DType.BOOL && !Conversions.isFloat(dtype);
    }

    /** Which byte of the source's element goes to this byte of the target's, or -1 for a zero. */
    int sourceOf(int targetByte) {
        int weight = (to.swapped() ? to.width() - 1 - targetByte : targetByte) - raised;
        if (weight < 0 || weight >= from.width()) {
            return -1;
        }
        return from.swapped() ? from.width() - 1 - weight : weight;
    }
}
