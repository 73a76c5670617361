package dev.weft.memory.element;

/** The entries of a primitive array as the low bits of a {@code long}. Where the type is a constant, the tests fold. */
public final class Entries {
    private Entries() {}

    public static long get(Object array, int index, Class<?> type) {
        if (type == byte.class) {
            return ((byte[]) array)[index];
        }
        if (type == short.class) {
            return ((short[]) array)[index];
        }
        if (type == int.class) {
            return ((int[]) array)[index];
        }
        if (type == float.class) {
            return Float.floatToRawIntBits(((float[]) array)[index]);
        }
        return type == long.class ? ((long[]) array)[index] : Double.doubleToRawLongBits(((double[]) array)[index]);
    }

    public static void set(Object array, int index, Class<?> type, long bits) {
        if (type == byte.class) {
            ((byte[]) array)[index] = (byte) bits;
        } else if (type == short.class) {
            ((short[]) array)[index] = (short) bits;
        } else if (type == int.class) {
            ((int[]) array)[index] = (int) bits;
        } else if (type == float.class) {
            ((float[]) array)[index] = Float.intBitsToFloat((int) bits);
        } else if (type == long.class) {
            ((long[]) array)[index] = bits;
        } else {
            ((double[]) array)[index] = Double.longBitsToDouble(bits);
        }
    }
}
