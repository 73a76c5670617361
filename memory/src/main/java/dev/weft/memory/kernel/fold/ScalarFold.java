package dev.weft.memory.kernel.fold;

import dev.weft.memory.DType;
import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** The template of the folds without vectors. Values travel as their bits, sign-extended. */
final class ScalarFold implements Fold.Scalar {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final Class<? extends MemorySegment> SOURCE = KEY.source();
    private static final Operator OPERATOR = KEY.operator();
    private static final DType INPUT = KEY.input();
    private static final DType PARTIAL = KEY.partial();
    private static final int READ = INPUT.byteSize();
    private static final int WIDTH = PARTIAL.byteSize();
    private static final int ROWS = KEY.rows();
    private static final int LEAF = KEY.leaf();
    private static final int LANES = KEY.lanes();
    private static final long STEP = (long) LANES * READ;
    private static final boolean UNSIGNED = Conversions.isUnsigned(PARTIAL);
    private static final int SPARE_BITS = Long.SIZE - Byte.SIZE * WIDTH;
    private static final long IDENTITY = OPERATOR.identity(PARTIAL) << SPARE_BITS >> SPARE_BITS;

    @Override
    @NotInlined
    public int across(MemorySegment source, long from, long stride, MemorySegment partials, long to, int count) {
        MemorySegment in = SOURCE.cast(source);
        MemorySegment out = SegmentKinds.NATIVE.cast(partials);
        for (int k = 0; k < count; k++) {
            long at = from + (long) k * READ;
            long low = add(pair(in, at, stride, 0), pair(in, at, stride, 1));
            long high = add(pair(in, at, stride, 2), pair(in, at, stride, 3));
            Bits.store(out, to + (long) k * WIDTH, WIDTH, add(add(low, high), IDENTITY));
        }
        return count;
    }

    /** The sum of a row of the group's first half and its like in the second, as far as there are such rows. */
    private static long pair(MemorySegment source, long at, long stride, int row) {
        if (row >= ROWS) {
            return IDENTITY;
        }
        long first = load(source, at + row * stride);
        return row + GROUP / 2 < ROWS ? add(first, load(source, at + (row + GROUP / 2) * stride)) : first;
    }

    @Override
    @NotInlined
    public void along(MemorySegment source, long from, long stride, int rows, int steps, MemorySegment lanes, long to) {
        MemorySegment in = SOURCE.cast(source);
        MemorySegment out = SegmentKinds.NATIVE.cast(lanes);
        for (int row = 0; row < rows; row++) {
            for (int first = 0; first < Math.max(steps, 1); first += LEAF) {
                long written = to + ((long) first / LEAF * rows + row) * STEP_BYTES;
                long start = from + row * stride + first * STEP;
                long end = start + Math.min(LEAF, steps - first) * STEP;
                for (long lane = 0; lane < STEP; lane += 2L * READ, written += 2L * WIDTH) {
                    long even = IDENTITY;
                    long odd = IDENTITY;
                    for (long at = start; at != end; at += STEP) {
                        even = add(even, load(in, at + lane));
                        odd = add(odd, load(in, at + lane + READ));
                    }
                    Bits.store(out, written, WIDTH, even);
                    Bits.store(out, written + WIDTH, WIDTH, odd);
                }
            }
        }
    }

    @Override
    @NotInlined
    public void finish(MemorySegment source, long from, long stride, int rows, int rest, MemorySegment lanes, long at) {
        MemorySegment in = SOURCE.cast(source);
        MemorySegment out = SegmentKinds.NATIVE.cast(lanes);
        for (int row = 0; row < rows; row++) {
            long step = at + (long) row * STEP_BYTES;
            long total = IDENTITY;
            // Not a counted loop, whose set-up would outweigh so few turns.
            for (long next = from + row * stride, end = next + (long) rest * READ; next != end; next += READ) {
                total = add(total, load(in, next));
            }
            for (int lane = 0; lane < LANES; lane += 4) {
                long four = step + (long) lane * WIDTH;
                long low = add(Bits.load(out, four, WIDTH), Bits.load(out, four + WIDTH, WIDTH));
                long high = add(Bits.load(out, four + 2L * WIDTH, WIDTH), Bits.load(out, four + 3L * WIDTH, WIDTH));
                total = add(total, add(low, high));
            }
            Bits.store(out, at + (long) row * WIDTH, WIDTH, total);
        }
    }

    private static long load(MemorySegment source, long at) {
        return Conversions.convert(Bits.load(SOURCE.cast(source), at, READ), INPUT, PARTIAL);
    }

    private static long add(long x, long y) {
        if (PARTIAL == DType.FLOAT32) {
            float a = Float.intBitsToFloat((int) x);
            float b = Float.intBitsToFloat((int) y);
            return Float.floatToRawIntBits(
                    OPERATOR == Operator.SUM ? a + b : OPERATOR == Operator.MIN ? Math.min(a, b) : Math.max(a, b));
        }
        if (PARTIAL == DType.FLOAT64) {
            double a = Double.longBitsToDouble(x);
            double b = Double.longBitsToDouble(y);
            return Double.doubleToRawLongBits(
                    OPERATOR == Operator.SUM ? a + b : OPERATOR == Operator.MIN ? Math.min(a, b) : Math.max(a, b));
        }
        if (OPERATOR == Operator.SUM) {
            return x + y;
        }
        // Sign extension keeps the unsigned order.
        boolean less = UNSIGNED ? Long.compareUnsigned(x, y) < 0 : x < y;
        return less == (OPERATOR == Operator.MIN) ? x : y;
    }
}
