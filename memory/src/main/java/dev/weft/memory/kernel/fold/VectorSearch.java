package dev.weft.memory.kernel.fold;

import dev.weft.memory.DType;
import dev.weft.memory.element.Bits;
import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** The template of the searches with vectors. The last vector of a row slides back, which no search minds. */
final class VectorSearch implements Search {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final Class<? extends MemorySegment> SOURCE = KEY.source();
    private static final int WIDTH = KEY.input().byteSize();
    private static final int LANES = KEY.lanes();
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();
    private static final VectorShape SHAPE = VectorShape.forBitSize(KEY.vectorBits());
    private static final VectorSpecies<?> INTEGERS =
            WIDTH == Long.BYTES ? SHAPE.withLanes(long.class) : SHAPE.withLanes(int.class);

    @SuppressWarnings("unchecked") // The lane type is a constant of each copy.
    private static final VectorSpecies<Object> VALUES = (VectorSpecies<Object>) SHAPE.withLanes(
            SegmentKinds.lanes(SegmentKinds.array(KEY.input(), 0).getClass()));

    private static final VectorOperators.Comparison NO_BETTER =
            KEY.forMinimum() ? VectorOperators.GE : VectorOperators.LE;

    private static final VectorOperators.Associative EXTREME =
            KEY.forMinimum() ? VectorOperators.MIN : VectorOperators.MAX;

    /** A stretch of a row that is read again if it holds a better element, while it is still in the first-level cache. */
    private static final int STRETCH = 2048;

    @Override
    @NotInlined
    public void run(
            MemorySegment source,
            long from,
            long stride,
            int rows,
            int count,
            long first,
            MemorySegment best,
            long at) {
        if (!KEY.along()) {
            across(source, from, stride, rows, count, first, best, at);
            return;
        }
        for (int row = 0; row < rows; row++) {
            for (int done = 0; done < count; done += STRETCH) {
                int start = Math.min(done, count - LANES);
                long read = from + row * stride + (long) start * WIDTH;
                along(source, read, Math.min(STRETCH, count - start), first + start, best, at + (long) row * WIDTH);
            }
        }
    }

    @NotInlined
    private static void along(MemorySegment source, long from, int count, long first, MemorySegment state, long at) {
        MemorySegment in = SOURCE.cast(source);
        long last = from + (long) (count - LANES) * WIDTH;
        Vector<Object> one = VALUES.fromMemorySegment(in, last, ORDER);
        Vector<Object> other = one;
        for (long next = from; next < last; next = Math.min(next + 2L * LANES * WIDTH, last)) {
            one = one.lanewise(EXTREME, VALUES.fromMemorySegment(in, next, ORDER));
            other = other.lanewise(
                    EXTREME, VALUES.fromMemorySegment(in, Math.min(next + (long) LANES * WIDTH, last), ORDER));
        }
        Vector<?> both = one.lanewise(EXTREME, other);
        long extreme = KEY.input() == DType.FLOAT32
                ? Float.floatToRawIntBits(((FloatVector) both).reduceLanes(EXTREME))
                : KEY.input() == DType.FLOAT64
                        ? Double.doubleToRawLongBits(((DoubleVector) both).reduceLanes(EXTREME))
                        : both.reduceLanesToLong(EXTREME);
        MemorySegment out = SegmentKinds.NATIVE.cast(state);
        if (Search.beats(extreme, Bits.load(out, at, WIDTH), KEY.input(), KEY.forMinimum())) {
            Bits.store(out, at, WIDTH, extreme);
            Bits.store(out, at + POSITIONS, WIDTH, first + find(in, from, count, extreme));
        }
    }

    /** The first element that has a value or is a NaN. Another thread may have removed it, and the last then stands in. */
    @NotInlined
    private static int find(MemorySegment source, long from, int count, long bits) {
        MemorySegment in = SOURCE.cast(source);
        Vector<Object> wanted =
                VALUES.vectorType().cast(INTEGERS.broadcast(bits).reinterpretShape(VALUES, 0));
        for (int k = 0; ; k = Math.min(k + LANES, count - LANES)) {
            Vector<Object> next = VALUES.fromMemorySegment(in, from + (long) k * WIDTH, ORDER);
            int lane =
                    next.eq(wanted).or(next.compare(VectorOperators.NE, next)).firstTrue();
            if (lane < LANES || k == count - LANES) {
                return k + Math.min(lane, LANES - 1);
            }
        }
    }

    /** The positions are blended in lanes of the elements' type, which keeps their bits. */
    @NotInlined
    private static void across(
            MemorySegment source,
            long from,
            long stride,
            int rows,
            int count,
            long first,
            MemorySegment state,
            long at) {
        MemorySegment in = SOURCE.cast(source);
        MemorySegment out = SegmentKinds.NATIVE.cast(state);
        long last = (long) (count - LANES) * WIDTH;
        for (int row = 0; row < rows; row++) {
            Vector<Object> position =
                    VALUES.vectorType().cast(INTEGERS.broadcast(first + row).reinterpretShape(VALUES, 0));
            for (long k = 0; ; k = Math.min(k + (long) LANES * WIDTH, last)) {
                Vector<Object> next = VALUES.fromMemorySegment(in, from + row * stride + k, ORDER);
                Vector<Object> best = VALUES.fromMemorySegment(out, at + k, ORDER);
                VectorMask<Object> stays = next.compare(NO_BETTER, best).or(best.compare(VectorOperators.NE, best));
                next.blend(best, stays).intoMemorySegment(out, at + k, ORDER);
                position.blend(VALUES.fromMemorySegment(out, at + POSITIONS + k, ORDER), stays)
                        .intoMemorySegment(out, at + POSITIONS + k, ORDER);
                if (k == last) {
                    break;
                }
            }
        }
    }
}
