package dev.weft.memory.kernel.map;

import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.INT32;

import dev.weft.memory.DType;
import dev.weft.memory.Elementwise.FloatBinaryOperator;
import dev.weft.memory.Elementwise.FloatUnaryOperator;
import dev.weft.memory.element.Bits;
import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The template of the loops of map and zip. A copy meets one class of function only, so the JIT inlines it.
 *
 * <p>C2 in JDK 25 vectorises a loop only if it can prove that no store changes a later load. So there is a loop for
 * arrays that share their index, and one for a segment that is changed in place, beside the general one.
 */
final class MapTemplate implements MapLoop {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final DType TYPE = KEY.type();
    private static final boolean BINARY = KEY.binary();
    private static final int WIDTH = TYPE.byteSize();
    private static final int SECOND = BINARY ? 1 : 0;
    private static final int TARGET = SECOND + 1;
    private static final boolean ONE_KIND = KEY.first() == KEY.target() && KEY.second() == KEY.target();

    @Override
    @NotInlined
    public void run(Object function, Cursor run) {
        MemorySegment first = run.memory(0);
        MemorySegment second = run.memory(SECOND);
        MemorySegment target = run.memory(TARGET);
        long to = run.byteOffset(TARGET);
        long address = target.address() + to;
        if (ONE_KIND
                && first.address() + run.byteOffset(0) == address
                && second.address() + run.byteOffset(SECOND) == address) {
            if (target.isNative()) {
                inPlace(function, target, to, run.count());
                return;
            }
            int start = (int) (address / WIDTH);
            if (address % WIDTH == 0
                    && arrays(function, array(first), array(second), array(target), start, start + run.count())) {
                return;
            }
        }
        segments(function, first, run.byteOffset(0), second, run.byteOffset(SECOND), target, to, run.count());
    }

    private static @Nullable Object array(MemorySegment segment) {
        return segment.heapBase().orElse(null);
    }

    /** Returns false, and does nothing, unless all three are arrays of the loop's type. */
    private static boolean arrays(
            Object function,
            @Nullable Object first,
            @Nullable Object second,
            @Nullable Object target,
            int start,
            int end) {
        Object exact = KEY.function().cast(function);
        if (TYPE == FLOAT32
                && first instanceof float[] x
                && second instanceof float[] y
                && target instanceof float[] z) {
            for (int k = start; k < end; k++) {
                z[k] = ofFloats(exact, x[k], y[k]);
            }
        } else if (TYPE == FLOAT64
                && first instanceof double[] x
                && second instanceof double[] y
                && target instanceof double[] z) {
            for (int k = start; k < end; k++) {
                z[k] = ofDoubles(exact, x[k], y[k]);
            }
        } else if (TYPE == INT32
                && first instanceof int[] x
                && second instanceof int[] y
                && target instanceof int[] z) {
            for (int k = start; k < end; k++) {
                z[k] = ofInts(exact, x[k], y[k]);
            }
        } else if (TYPE == DType.INT64
                && first instanceof long[] x
                && second instanceof long[] y
                && target instanceof long[] z) {
            for (int k = start; k < end; k++) {
                z[k] = ofLongs(exact, x[k], y[k]);
            }
        } else {
            return false;
        }
        return true;
    }

    private static void inPlace(Object function, MemorySegment target, long to, int count) {
        Object exact = KEY.function().cast(function);
        MemorySegment both = KEY.target().cast(target);
        for (int k = 0; k < count; k++) {
            long at = to + (long) k * WIDTH;
            long bits = Bits.load(both, at, WIDTH);
            Bits.store(both, at, WIDTH, ofBits(exact, bits, bits));
        }
    }

    private static void segments(
            Object function,
            MemorySegment first,
            long firstAt,
            MemorySegment second,
            long secondAt,
            MemorySegment target,
            long to,
            int count) {
        Object exact = KEY.function().cast(function);
        MemorySegment xs = KEY.first().cast(first);
        MemorySegment ys = KEY.second().cast(second);
        MemorySegment out = KEY.target().cast(target);
        for (int k = 0; k < count; k++) {
            long step = (long) k * WIDTH;
            long x = Bits.load(xs, firstAt + step, WIDTH);
            long y = BINARY ? Bits.load(ys, secondAt + step, WIDTH) : 0;
            Bits.store(out, to + step, WIDTH, ofBits(exact, x, y));
        }
    }

    private static long ofBits(Object function, long x, long y) {
        if (TYPE == FLOAT32) {
            return Float.floatToRawIntBits(
                    ofFloats(function, Float.intBitsToFloat((int) x), Float.intBitsToFloat((int) y)));
        }
        if (TYPE == FLOAT64) {
            return Double.doubleToRawLongBits(
                    ofDoubles(function, Double.longBitsToDouble(x), Double.longBitsToDouble(y)));
        }
        return TYPE == INT32 ? ofInts(function, (int) x, (int) y) : ofLongs(function, x, y);
    }

    private static float ofFloats(Object function, float x, float y) {
        return BINARY
                ? ((FloatBinaryOperator) function).applyAsFloat(x, y)
                : ((FloatUnaryOperator) function).applyAsFloat(x);
    }

    private static double ofDoubles(Object function, double x, double y) {
        return BINARY
                ? ((DoubleBinaryOperator) function).applyAsDouble(x, y)
                : ((DoubleUnaryOperator) function).applyAsDouble(x);
    }

    private static int ofInts(Object function, int x, int y) {
        return BINARY ? ((IntBinaryOperator) function).applyAsInt(x, y) : ((IntUnaryOperator) function).applyAsInt(x);
    }

    private static long ofLongs(Object function, long x, long y) {
        return BINARY
                ? ((LongBinaryOperator) function).applyAsLong(x, y)
                : ((LongUnaryOperator) function).applyAsLong(x);
    }
}
