package dev.weft.memory.kernel.index;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import dev.weft.memory.DType;
import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** The template of a row without vectors. */
final class ScalarRow implements Row {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final int FIXED = KEY.bytes();
    private static final DType LANE = KEY.lanes().dtype();
    private static final int WIDTH = LANE.byteSize();
    private static final boolean SWAPPED = KEY.lanes().swapped();
    private static final boolean INTEGER =
            LANE == DType.INT8 || LANE == DType.INT16 || LANE == DType.INT32 || LANE == DType.INT64;
    /** The widest move that fits in a row. */
    private static final int WORD = Math.min(Integer.highestOneBit(FIXED), Long.BYTES);

    @Override
    public void apply(MemorySegment table, long tableAt, MemorySegment stream, long streamAt, int bytes) {
        MemorySegment indexed = KEY.table().cast(table);
        MemorySegment dense = KEY.stream().cast(stream);
        if (KEY.action() == Action.TAKE) {
            copy(indexed, tableAt, dense, streamAt, bytes);
        } else if (KEY.action() == Action.PUT) {
            copy(dense, streamAt, indexed, tableAt, bytes);
        } else if (FIXED != ANY && FIXED <= 4 * WIDTH) {
            addFew(dense, streamAt, indexed, tableAt);
        } else {
            int lanes = (FIXED == ANY ? bytes : FIXED) / WIDTH;
            for (int k = 0; k < lanes; k++) {
                add(dense, streamAt + (long) k * WIDTH, indexed, tableAt + (long) k * WIDTH);
            }
        }
    }

    private static void copy(MemorySegment source, long from, MemorySegment target, long to, int bytes) {
        if (FIXED == ANY) {
            MemorySegment.copy(source, from, target, to, bytes);
            return;
        }
        // The last word may overlap the one before it.
        int last = FIXED - WORD;
        if (last > 0) {
            Bits.store(target, to, WORD, Bits.load(source, from, WORD));
        }
        for (int k = WORD; k < last; k += WORD) {
            Bits.store(target, to + k, WORD, Bits.load(source, from + k, WORD));
        }
        Bits.store(target, to + last, WORD, Bits.load(source, from + last, WORD));
    }

    /** A loop of so few turns fails the JIT's guesses, and sends its caller back to the interpreter several times. */
    private static void addFew(MemorySegment source, long from, MemorySegment target, long to) {
        add(source, from, target, to);
        if (FIXED > WIDTH) {
            add(source, from + WIDTH, target, to + WIDTH);
        }
        if (FIXED > 2 * WIDTH) {
            add(source, from + 2L * WIDTH, target, to + 2L * WIDTH);
        }
        if (FIXED > 3 * WIDTH) {
            add(source, from + 3L * WIDTH, target, to + 3L * WIDTH);
        }
    }

    private static void add(MemorySegment source, long from, MemorySegment target, long to) {
        if (LANE == DType.FLOAT32 && !SWAPPED) {
            // The JIT removes the moves between floats and their bits only after it has decided how far to unroll.
            target.set(
                    JAVA_FLOAT_UNALIGNED,
                    to,
                    target.get(JAVA_FLOAT_UNALIGNED, to) + source.get(JAVA_FLOAT_UNALIGNED, from));
            return;
        }
        long sum = sum(ordered(Bits.load(target, to, WIDTH)), ordered(Bits.load(source, from, WIDTH)));
        Bits.store(target, to, WIDTH, ordered(sum));
    }

    private static long ordered(long bits) {
        return SWAPPED ? Bits.swap(bits, WIDTH) : bits;
    }

    private static long sum(long a, long b) {
        if (INTEGER) {
            return a + b;
        }
        if (LANE == DType.BOOL) {
            return (a | b) == 0 ? 0 : 1;
        }
        if (LANE == DType.FLOAT64) {
            return Double.doubleToRawLongBits(Double.longBitsToDouble(a) + Double.longBitsToDouble(b));
        }
        if (LANE == DType.FLOAT32) {
            return Float.floatToRawIntBits(Float.intBitsToFloat((int) a) + Float.intBitsToFloat((int) b));
        }
        // A float has over twice the digits of the narrower types, so rounding twice does no harm.
        return Conversions.convert(Float.floatToRawIntBits(widened(a) + widened(b)), DType.FLOAT32, LANE);
    }

    private static float widened(long bits) {
        return Float.intBitsToFloat((int) Conversions.convert(bits, LANE, DType.FLOAT32));
    }
}
