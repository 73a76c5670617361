package dev.weft.memory.kernel.index;

import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The template of the scans with vectors. An index is inside its axis if neither {@code index + extent} nor {@code
 * extent - 1 - index} is negative. Or-ing those signs is cheaper than a minimum of longs, which AVX2 lacks. An overflow
 * can only raise a false alarm, which the scalar scan then clears.
 */
final class VectorScan implements Scan {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final Scan SCALAR = KEY.withoutVectors().build();
    private static final VectorSpecies<?> IN =
            VectorShape.forBitSize(KEY.vectorBits()).withLanes(SegmentKinds.lanes(KEY.segment()));
    private static final VectorSpecies<Integer> INTS = IN.withLanes(int.class);
    private static final VectorSpecies<Long> LONGS = IN.withLanes(long.class);
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();
    private static final int LANES = IN.vectorByteSize() / KEY.width();

    @Override
    @NotInlined
    public int firstOutside(MemorySegment indices, int start, int end, long extent) {
        int whole = start + ((end - start) & -LANES);
        boolean inside = KEY.width() == Long.BYTES
                ? longsAreInside(indices, start, whole, extent)
                : intsAreInside(indices, start, whole, (int) Math.min(extent, Integer.MAX_VALUE));
        return SCALAR.firstOutside(indices, inside ? whole : start, end, extent);
    }

    private static boolean longsAreInside(MemorySegment indices, int start, int end, long extent) {
        MemorySegment in = KEY.segment().cast(indices);
        LongVector last = LongVector.broadcast(LONGS, extent - 1);
        LongVector signs = LongVector.zero(LONGS);
        for (int k = start; k < end; k += LANES) {
            LongVector index =
                    IN.fromMemorySegment(in, (long) k * Long.BYTES, ORDER).reinterpretAsLongs();
            signs = signs.or(index.add(extent).or(last.sub(index)));
        }
        return signs.reduceLanes(VectorOperators.OR) >= 0;
    }

    private static boolean intsAreInside(MemorySegment indices, int start, int end, int extent) {
        MemorySegment in = KEY.segment().cast(indices);
        IntVector last = IntVector.broadcast(INTS, extent - 1);
        IntVector signs = IntVector.zero(INTS);
        for (int k = start; k < end; k += LANES) {
            IntVector index =
                    IN.fromMemorySegment(in, (long) k * Integer.BYTES, ORDER).reinterpretAsInts();
            signs = signs.or(index.add(extent).or(last.sub(index)));
        }
        return signs.reduceLanes(VectorOperators.OR) >= 0;
    }

    @Override
    @NotInlined
    public int countSet(MemorySegment mask, int start, int end) {
        MemorySegment in = KEY.segment().cast(mask);
        int whole = start + ((end - start) & -LANES);
        int clear = 0;
        for (int k = start; k < whole; k += LANES) {
            clear += IN.fromMemorySegment(in, k, ORDER)
                    .reinterpretAsBytes()
                    .eq((byte) 0)
                    .trueCount();
        }
        return whole - start - clear + SCALAR.countSet(mask, whole, end);
    }
}
