package dev.weft.memory.kernel.map;

import static dev.weft.memory.DType.FLOAT32;
import static dev.weft.memory.DType.FLOAT64;
import static dev.weft.memory.DType.INT32;

import dev.weft.memory.DType;
import dev.weft.memory.Elementwise.FloatBinaryOperator;
import dev.weft.memory.Elementwise.FloatUnaryOperator;
import dev.weft.memory.element.Bits;
import dev.weft.memory.execution.Scratch;
import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.Registers;
import dev.weft.memory.kernel.Registers.Register;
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
 * <p>C2 in JDK 25 vectorises a loop only on arrays that share their index, since only then can it prove that no store changes
 * a later load. Other operands pass through {@link Registers}.
 */
final class MapTemplate implements MapLoop {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final DType TYPE = KEY.type();
    private static final boolean BINARY = KEY.binary();
    private static final int WIDTH = TYPE.byteSize();
    private static final int SECOND = BINARY ? 1 : 0;
    private static final int TARGET = SECOND + 1;

    /** Fewer elements are done sooner one by one than the registers are fetched. */
    private static final int SHORT_RUN = 48;

    @Override
    @NotInlined
    public void run(Object function, Cursor run) {
        MemorySegment first = KEY.first().cast(run.memory(0));
        MemorySegment second = KEY.second().cast(run.memory(SECOND));
        MemorySegment target = KEY.target().cast(run.memory(TARGET));
        long address = target.address() + run.byteOffset(TARGET);
        int start = (int) (address / WIDTH);
        if (!target.isNative()
                && address % WIDTH == 0
                && first.address() + run.byteOffset(0) == address
                && second.address() + run.byteOffset(SECOND) == address
                && arrays(function, array(first), array(second), array(target), start, start + run.count())) {
            return;
        }
        if (run.count() < SHORT_RUN) {
            segments(
                    function,
                    first,
                    run.byteOffset(0),
                    second,
                    run.byteOffset(SECOND),
                    target,
                    run.byteOffset(TARGET),
                    run.count());
            return;
        }
        try (Scratch scratch = Scratch.borrow()) {
            Register xs = Registers.of(scratch).get(TYPE, 0);
            Register ys = Registers.of(scratch).get(TYPE, SECOND);
            for (long done = 0; done < run.count(); done += Registers.LENGTH) {
                int count = (int) Math.min(run.count() - done, Registers.LENGTH);
                MemorySegment.copy(first, run.byteOffset(0) + done * WIDTH, xs.segment(), 0, (long) count * WIDTH);
                if (BINARY) {
                    MemorySegment.copy(
                            second, run.byteOffset(SECOND) + done * WIDTH, ys.segment(), 0, (long) count * WIDTH);
                }
                arrays(function, xs.array(), ys.array(), xs.array(), 0, count);
                MemorySegment.copy(
                        xs.segment(), 0, target, run.byteOffset(TARGET) + done * WIDTH, (long) count * WIDTH);
            }
        }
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
