package dev.weft.memory.kernel.fold;

import dev.weft.memory.DType;
import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Conversions;
import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The template of the folds with vectors. The loads are written out, since the JIT stops inlining helpers into so long a
 * method, and a vector that crosses a call is boxed. So is one that a loop carries, if it starts as a constant.
 */
final class VectorFold implements Fold {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final Class<? extends MemorySegment> SOURCE = KEY.source();
    private static final int READ = KEY.input().byteSize();
    private static final int WIDTH = KEY.partial().byteSize();
    private static final VectorSpecies<Object> OUT = species(KEY.partial(), KEY.vectorBits());
    private static final VectorSpecies<Object> IN = species(KEY.input(), KEY.vectorBits() * READ / WIDTH);
    private static final VectorOperators.Conversion<Object, Object> WIDEN = widening();
    private static final VectorOperators.Binary OPERATOR = operator();
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();
    private static final int LENGTH = OUT.length();
    private static final long STEP = (long) KEY.lanes() * READ;
    private static final int VECTORS_PER_STEP = KEY.lanes() / LENGTH;
    private static final int ROWS = KEY.rows();
    private static final int LEAF = KEY.leaf();
    private static final boolean COUNTED = !KEY.rounds();
    private static final MemorySegment IDENTITIES = identities();
    private static final Vector<Object> IDENTITY = OUT.fromMemorySegment(IDENTITIES, 0, ORDER);

    @Override
    @NotInlined
    public int across(MemorySegment source, long from, long stride, MemorySegment partials, long to, int count) {
        MemorySegment in = SOURCE.cast(source);
        MemorySegment out = SegmentKinds.NATIVE.cast(partials);
        int whole = count & -LENGTH;
        for (int k = 0; k < whole; k += LENGTH) {
            long at = from + (long) k * READ;
            Vector<Object> a = IN.fromMemorySegment(in, at, ORDER).convertShape(WIDEN, OUT, 0);
            Vector<Object> b = ROWS < 2
                    ? IDENTITY
                    : IN.fromMemorySegment(in, at + stride, ORDER).convertShape(WIDEN, OUT, 0);
            Vector<Object> c = ROWS < 3
                    ? IDENTITY
                    : IN.fromMemorySegment(in, at + 2 * stride, ORDER).convertShape(WIDEN, OUT, 0);
            Vector<Object> d = ROWS < 4
                    ? IDENTITY
                    : IN.fromMemorySegment(in, at + 3 * stride, ORDER).convertShape(WIDEN, OUT, 0);
            a = ROWS < 5
                    ? a
                    : a.lanewise(
                            OPERATOR,
                            IN.fromMemorySegment(in, at + 4 * stride, ORDER).convertShape(WIDEN, OUT, 0));
            b = ROWS < 6
                    ? b
                    : b.lanewise(
                            OPERATOR,
                            IN.fromMemorySegment(in, at + 5 * stride, ORDER).convertShape(WIDEN, OUT, 0));
            c = ROWS < 7
                    ? c
                    : c.lanewise(
                            OPERATOR,
                            IN.fromMemorySegment(in, at + 6 * stride, ORDER).convertShape(WIDEN, OUT, 0));
            d = ROWS < 8
                    ? d
                    : d.lanewise(
                            OPERATOR,
                            IN.fromMemorySegment(in, at + 7 * stride, ORDER).convertShape(WIDEN, OUT, 0));
            a.lanewise(OPERATOR, b)
                    .lanewise(OPERATOR, c.lanewise(OPERATOR, d))
                    .lanewise(OPERATOR, IDENTITY)
                    .intoMemorySegment(out, to + (long) k * WIDTH, ORDER);
        }
        return whole;
    }

    /**
     * Takes a row from each quarter at once. Their additions do not wait for each other, and memory serves four streams
     * faster than one. Where a quarter runs out, the last row is done again.
     */
    @Override
    @NotInlined
    public void along(MemorySegment source, long from, long stride, int rows, int steps, MemorySegment lanes, long to) {
        MemorySegment in = SOURCE.cast(source);
        MemorySegment out = SegmentKinds.NATIVE.cast(lanes);
        int quarter = Math.ceilDiv(rows, STREAMS);
        for (int k = 0; k < quarter * VECTORS_PER_STEP; k++) {
            int row = k / VECTORS_PER_STEP;
            long lane = (long) (k % VECTORS_PER_STEP) * LENGTH;
            long second = Math.min(quarter, rows - 1 - row);
            long third = Math.min(2 * quarter, rows - 1 - row);
            long fourth = Math.min(3 * quarter, rows - 1 - row);
            long start = from + row * stride + lane * READ;
            long written = to + (long) row * STEP_BYTES + lane * WIDTH;
            int left = steps;
            do {
                Vector<Object> a = OUT.fromMemorySegment(IDENTITIES, 0, ORDER);
                Vector<Object> b = a;
                Vector<Object> c = a;
                Vector<Object> d = a;
                long leafBytes = Math.min(left, LEAF) * STEP;
                // The JIT lifts the bounds checks out of a counted loop, which pays for long leaves alone.
                for (long offset = 0; COUNTED ? offset < leafBytes : offset != leafBytes; offset += STEP) {
                    long at = start + offset;
                    a = IN.fromMemorySegment(in, at, ORDER)
                            .convertShape(WIDEN, OUT, 0)
                            .lanewise(OPERATOR, a);
                    b = IN.fromMemorySegment(in, at + second * stride, ORDER)
                            .convertShape(WIDEN, OUT, 0)
                            .lanewise(OPERATOR, b);
                    c = IN.fromMemorySegment(in, at + third * stride, ORDER)
                            .convertShape(WIDEN, OUT, 0)
                            .lanewise(OPERATOR, c);
                    d = IN.fromMemorySegment(in, at + fourth * stride, ORDER)
                            .convertShape(WIDEN, OUT, 0)
                            .lanewise(OPERATOR, d);
                }
                a.intoMemorySegment(out, written, ORDER);
                b.intoMemorySegment(out, written + second * STEP_BYTES, ORDER);
                c.intoMemorySegment(out, written + third * STEP_BYTES, ORDER);
                d.intoMemorySegment(out, written + fourth * STEP_BYTES, ORDER);
                written += (long) rows * STEP_BYTES;
                start += LEAF * STEP;
                left -= LEAF;
            } while (left > 0);
        }
    }

    @SuppressWarnings("unchecked") // The lane type is a constant of each copy.
    private static VectorSpecies<Object> species(DType dtype, int bits) {
        return (VectorSpecies<Object>) VectorShape.forBitSize(bits)
                .withLanes(SegmentKinds.lanes(SegmentKinds.array(dtype, 0).getClass()));
    }

    /** Between equal types it compiles to nothing. */
    @SuppressWarnings("unchecked")
    private static VectorOperators.Conversion<Object, Object> widening() {
        VectorOperators.Conversion<?, ?> conversion = KEY.input() == DType.UINT32 && READ < WIDTH
                ? VectorOperators.ZERO_EXTEND_I2L
                : VectorOperators.Conversion.ofCast(IN.elementType(), OUT.elementType());
        return (VectorOperators.Conversion<Object, Object>) conversion;
    }

    private static VectorOperators.Binary operator() {
        boolean unsigned = Conversions.isUnsigned(KEY.partial());
        if (KEY.operator() == Operator.MIN) {
            return unsigned ? VectorOperators.UMIN : VectorOperators.MIN;
        }
        if (KEY.operator() == Operator.MAX) {
            return unsigned ? VectorOperators.UMAX : VectorOperators.MAX;
        }
        return VectorOperators.ADD;
    }

    private static MemorySegment identities() {
        MemorySegment lanes = SegmentKinds.array(KEY.partial(), LENGTH);
        for (long lane = 0; lane < LENGTH; lane++) {
            Bits.store(lanes, lane * WIDTH, WIDTH, KEY.operator().identity(KEY.partial()));
        }
        return lanes;
    }
}
