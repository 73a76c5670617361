package dev.weft.memory.kernel.formula;

import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.INT32;
import static dev.weft.memory.DType.INT64;
import static dev.weft.memory.kernel.formula.Primitive.ADD;
import static dev.weft.memory.kernel.formula.Primitive.AND;
import static dev.weft.memory.kernel.formula.Primitive.AT_LEAST;
import static dev.weft.memory.kernel.formula.Primitive.AT_MOST;
import static dev.weft.memory.kernel.formula.Primitive.CONVERT;
import static dev.weft.memory.kernel.formula.Primitive.DIVIDE;
import static dev.weft.memory.kernel.formula.Primitive.EQUAL;
import static dev.weft.memory.kernel.formula.Primitive.FLOOR;
import static dev.weft.memory.kernel.formula.Primitive.LESS;
import static dev.weft.memory.kernel.formula.Primitive.LESS_EQUAL;
import static dev.weft.memory.kernel.formula.Primitive.MAXIMUM;
import static dev.weft.memory.kernel.formula.Primitive.MINIMUM;
import static dev.weft.memory.kernel.formula.Primitive.MULTIPLY;
import static dev.weft.memory.kernel.formula.Primitive.OR;
import static dev.weft.memory.kernel.formula.Primitive.RINT;
import static dev.weft.memory.kernel.formula.Primitive.SELECT;
import static dev.weft.memory.kernel.formula.Primitive.SHIFT_LEFT;
import static dev.weft.memory.kernel.formula.Primitive.SHIFT_RIGHT_SIGNED;
import static dev.weft.memory.kernel.formula.Primitive.SQRT;
import static dev.weft.memory.kernel.formula.Primitive.SUBTRACT;
import static dev.weft.memory.kernel.formula.Primitive.XOR;

import dev.weft.memory.DType;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.element.Entries;
import dev.weft.memory.expression.Codes;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import java.lang.invoke.MethodHandles;

/**
 * The template of the shared loops. Primitives are told apart by {@code ==}, which C2 folds away, and it then vectorises
 * the loops that keep to one type.
 */
final class PlainTemplate implements PlainLoop {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final Primitive DOES = KEY.primitive();
    private static final DType FROM = KEY.from();
    private static final DType TO = KEY.to();
    private static final boolean FIXED = KEY.fixed();
    private static final boolean COMPARES = DOES.compares();
    private static final Class<?> IN =
            SegmentKinds.lanes(SegmentKinds.array(FROM, 0).getClass());
    private static final Class<?> OUT =
            SegmentKinds.lanes(SegmentKinds.array(TO, 0).getClass());

    /** The types of a conversion. A float of 16 bits is converted from or to its bits. */
    private static final DType READ = DOES == Primitive.FROM_FLOAT16 ? DType.FLOAT16 : FROM;

    private static final DType WRITTEN =
            DOES == Primitive.TO_FLOAT16 ? DType.FLOAT16 : DOES == Primitive.TO_BFLOAT16 ? DType.BFLOAT16 : TO;

    @Override
    public void run(Object first, Object second, Object third, long fixedBits, Object result, int count) {
        if (DOES == Primitive.LOOKUP) {
            lookup((int[]) first, (float[]) second, (float[]) result, count);
        } else if (DOES == CONVERT || READ != FROM || WRITTEN != TO) {
            convert(first, result, count);
        } else if (FROM == FLOAT32) {
            floats((float[]) first, (float[]) second, Float.intBitsToFloat((int) fixedBits), result, count);
        } else if (FROM == FLOAT64) {
            doubles((double[]) first, (double[]) second, Double.longBitsToDouble(fixedBits), result, count);
        } else if (FROM == INT32) {
            ints((int[]) first, (int[]) second, (int[]) third, (int) fixedBits, (int[]) result, count);
        } else if (FROM == INT64) {
            longs((long[]) first, (long[]) second, (long[]) third, fixedBits, (long[]) result, count);
        }
    }

    private static void convert(Object x, Object result, int count) {
        for (int k = 0; k < count; k++) {
            long bits = Conversions.convert(Entries.get(x, k, IN), READ, WRITTEN);
            Entries.set(result, k, OUT, WRITTEN != TO ? bits & 0xFFFF : bits);
        }
    }

    private static void lookup(int[] codes, float[] table, float[] result, int count) {
        for (int k = 0; k < count; k++) {
            result[k] = table[codes[k] & (Codes.TABLE_ENTRIES - 1)];
        }
    }

    private static void floats(float[] x, float[] y, float fixed, Object result, int count) {
        for (int k = 0; k < count; k++) {
            if (COMPARES) {
                ((int[]) result)[k] = holds(x[k], FIXED ? fixed : y[k]) ? -1 : 0;
            } else {
                ((float[]) result)[k] = ofFloats(x[k], FIXED ? fixed : y[k]);
            }
        }
    }

    private static void doubles(double[] x, double[] y, double fixed, Object result, int count) {
        for (int k = 0; k < count; k++) {
            if (COMPARES) {
                ((long[]) result)[k] = holds(x[k], FIXED ? fixed : y[k]) ? -1 : 0;
            } else {
                ((double[]) result)[k] = ofDoubles(x[k], FIXED ? fixed : y[k]);
            }
        }
    }

    private static void ints(int[] x, int[] y, int[] z, int fixed, int[] result, int count) {
        for (int k = 0; k < count; k++) {
            result[k] = DOES == SELECT ? (x[k] & y[k]) | (~x[k] & z[k]) : ofInts(x[k], FIXED ? fixed : y[k]);
        }
    }

    private static void longs(long[] x, long[] y, long[] z, long fixed, long[] result, int count) {
        for (int k = 0; k < count; k++) {
            result[k] = DOES == SELECT ? (x[k] & y[k]) | (~x[k] & z[k]) : ofLongs(x[k], FIXED ? fixed : y[k]);
        }
    }

    private static boolean holds(double x, double y) {
        return DOES == LESS ? x < y : DOES == LESS_EQUAL ? x <= y : (x == y) == (DOES == EQUAL);
    }

    private static float ofFloats(float x, float y) {
        if (DOES == ADD || DOES == SUBTRACT) {
            return DOES == ADD ? x + y : x - y;
        }
        if (DOES == MULTIPLY || DOES == DIVIDE) {
            return DOES == MULTIPLY ? x * y : x / y;
        }
        if (DOES == MINIMUM || DOES == MAXIMUM) {
            return DOES == MINIMUM ? Math.min(x, y) : Math.max(x, y);
        }
        return (float) ofDoubles(x, y);
    }

    private static double ofDoubles(double x, double y) {
        if (DOES == ADD || DOES == SUBTRACT) {
            return DOES == ADD ? x + y : x - y;
        }
        if (DOES == MULTIPLY || DOES == DIVIDE) {
            return DOES == MULTIPLY ? x * y : x / y;
        }
        if (DOES == MINIMUM || DOES == MAXIMUM) {
            return DOES == MINIMUM ? Math.min(x, y) : Math.max(x, y);
        }
        if (DOES == AT_MOST || DOES == AT_LEAST) {
            return (DOES == AT_MOST ? y < x : y > x) ? y : x;
        }
        return DOES == SQRT ? Math.sqrt(x) : DOES == RINT ? Math.rint(x) : DOES == FLOOR ? Math.floor(x) : Math.ceil(x);
    }

    private static int ofInts(int x, int y) {
        if (DOES == ADD || DOES == SUBTRACT || DOES == MULTIPLY) {
            return DOES == ADD ? x + y : DOES == SUBTRACT ? x - y : x * y;
        }
        if (DOES == AND || DOES == OR || DOES == XOR) {
            return DOES == AND ? x & y : DOES == OR ? x | y : x ^ y;
        }
        if (DOES == MINIMUM || DOES == MAXIMUM) {
            return DOES == MINIMUM ? Math.min(x, y) : Math.max(x, y);
        }
        if (COMPARES) {
            return (int) ofLongs(x, y);
        }
        if (DOES == Primitive.SHIFT_DOWN) {
            return x >>> y;
        }
        // All ones if the count is past the width.
        int past = -(y >>> 5) >> 31;
        return DOES == SHIFT_RIGHT_SIGNED ? x >> (y | past) : (DOES == SHIFT_LEFT ? x << y : x >>> y) & ~past;
    }

    private static long ofLongs(long x, long y) {
        if (DOES == ADD || DOES == SUBTRACT || DOES == MULTIPLY) {
            return DOES == ADD ? x + y : DOES == SUBTRACT ? x - y : x * y;
        }
        if (DOES == AND || DOES == OR || DOES == XOR) {
            return DOES == AND ? x & y : DOES == OR ? x | y : x ^ y;
        }
        if (DOES == MINIMUM || DOES == MAXIMUM) {
            return DOES == MINIMUM ? Math.min(x, y) : Math.max(x, y);
        }
        if (COMPARES) {
            return (DOES == LESS ? x < y : DOES == LESS_EQUAL ? x <= y : (x == y) == (DOES == EQUAL)) ? -1 : 0;
        }
        long past = -(y >>> 6) >> 63;
        return DOES == SHIFT_RIGHT_SIGNED ? x >> (y | past) : (DOES == SHIFT_LEFT ? x << y : x >>> y) & ~past;
    }
}
