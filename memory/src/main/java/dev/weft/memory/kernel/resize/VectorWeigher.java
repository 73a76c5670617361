package dev.weft.memory.kernel.resize;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static jdk.incubator.vector.VectorOperators.LSHR;

import dev.weft.memory.DType;
import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** The template of the weighers with vectors of float32. It keeps four sums at a time, and the last of a row slide back. */
final class VectorWeigher implements Weigher {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final Class<? extends MemorySegment> SOURCE = KEY.source();
    private static final boolean OF_BYTES = KEY.input() == DType.UINT8;
    private static final int READ = KEY.input().byteSize();
    private static final VectorSpecies<Float> FLOATS =
            VectorShape.forBitSize(KEY.vectorBits()).withLanes(float.class);
    private static final VectorSpecies<Integer> INTS = FLOATS.withLanes(int.class);
    private static final int LANES = FLOATS.length();

    /** The Vector API has no vector of four bytes, so one of sixteen then feeds all four sums. */
    private static final boolean SHARES_LOAD = OF_BYTES && LANES == 4;

    private static final VectorSpecies<Byte> BYTES = LANES == 8 ? ByteVector.SPECIES_64 : ByteVector.SPECIES_128;

    /** Puts the four bytes of each sum at one place in the four ints. */
    private static final VectorShuffle<Byte> BY_SUM = VectorShuffle.fromOp(BYTES, lane -> lane % 4 * 4 + lane / 4);

    private static final ByteOrder ORDER = ByteOrder.nativeOrder();

    @Override
    @NotInlined
    public void run(
            MemorySegment source,
            long from,
            long stride,
            Taps taps,
            int first,
            int count,
            MemorySegment target,
            long to,
            long targetStride,
            int columns) {
        MemorySegment in = SOURCE.cast(source);
        MemorySegment out = SegmentKinds.NATIVE.cast(target);
        MemorySegment table = SegmentKinds.NATIVE.cast(taps.table());
        int last = columns - LANES;
        for (int row = 0; row < count; row++) {
            long entry = (first + row) * taps.entryBytes();
            long start = from + table.get(JAVA_INT, entry) * stride;
            long end = entry + Taps.WEIGHTS_AT + (long) Float.BYTES * table.get(JAVA_INT, entry + Integer.BYTES);
            for (int done = 0; done != columns; done = Math.min(done + 4 * LANES, columns)) {
                long one = Math.min(done, SHARES_LOAD ? last - 3 * LANES : last);
                long two = SHARES_LOAD ? one + LANES : Math.min(done + LANES, last);
                long three = SHARES_LOAD ? one + 2L * LANES : Math.min(done + 2 * LANES, last);
                long four = Math.min(done + 3 * LANES, last);
                // Adding to -0.0 changes nothing. A sum that a loop carries is boxed if it starts as a constant.
                FloatVector a = FloatVector.broadcast(FLOATS, Float.intBitsToFloat(Integer.MIN_VALUE | last >> 31));
                FloatVector b = a;
                FloatVector c = a;
                FloatVector d = a;
                long read = start;
                for (long at = entry + Taps.WEIGHTS_AT; at != end; at += Float.BYTES, read += stride) {
                    FloatVector weight = FloatVector.broadcast(FLOATS, table.get(JAVA_FLOAT, at));
                    if (SHARES_LOAD) {
                        IntVector bytes = ByteVector.fromMemorySegment(BYTES, in, read + one, ORDER)
                                .rearrange(BY_SUM)
                                .reinterpretAsInts();
                        a = add(a, floats(bytes.and(0xFF)), weight);
                        b = add(b, floats(bytes.lanewise(LSHR, 8).and(0xFF)), weight);
                        c = add(c, floats(bytes.lanewise(LSHR, 16).and(0xFF)), weight);
                        d = add(d, floats(bytes.lanewise(LSHR, 24)), weight);
                    } else {
                        a = add(a, load(in, read + one * READ), weight);
                        b = add(b, load(in, read + two * READ), weight);
                        c = add(c, load(in, read + three * READ), weight);
                        d = add(d, load(in, read + four * READ), weight);
                    }
                }
                long write = to + row * targetStride;
                a.intoMemorySegment(out, write + one * Float.BYTES, ORDER);
                b.intoMemorySegment(out, write + two * Float.BYTES, ORDER);
                c.intoMemorySegment(out, write + three * Float.BYTES, ORDER);
                d.intoMemorySegment(out, write + four * Float.BYTES, ORDER);
            }
        }
    }

    private static FloatVector add(FloatVector sum, FloatVector element, FloatVector weight) {
        return KEY.isExact() ? element.fma(weight, sum) : sum.add(element.mul(weight));
    }

    private static FloatVector floats(IntVector levels) {
        return (FloatVector) levels.convertShape(VectorOperators.I2F, FLOATS, 0);
    }

    private static FloatVector load(MemorySegment source, long at) {
        return OF_BYTES
                ? (FloatVector) ByteVector.fromMemorySegment(BYTES, SOURCE.cast(source), at, ORDER)
                        .convertShape(VectorOperators.ZERO_EXTEND_B2I, INTS, 0)
                        .convertShape(VectorOperators.I2F, FLOATS, 0)
                : FloatVector.fromMemorySegment(FLOATS, SOURCE.cast(source), at, ORDER);
    }
}
