package dev.weft.memory.kernel.resize;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** The template of the pixel weigher with vectors. It always keeps four sums, and with fewer rows the last is repeated. */
final class VectorPixelWeigher implements PixelWeigher {
    private static final VectorSpecies<Float> PIXEL = VectorShape.forBitSize(
                    Templates.key(MethodHandles.lookup(), Key.class).vectorBits())
            .withLanes(float.class);
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();

    @Override
    @NotInlined
    public void run(
            MemorySegment source,
            long from,
            long step,
            long sourceRow,
            Taps taps,
            int first,
            int count,
            MemorySegment target,
            long to,
            long targetStep,
            long targetRow,
            int rows) {
        MemorySegment in = SegmentKinds.NATIVE.cast(source);
        MemorySegment out = SegmentKinds.NATIVE.cast(target);
        MemorySegment table = SegmentKinds.NATIVE.cast(taps.table());
        int second = Math.min(1, rows - 1);
        int third = Math.min(2, rows - 1);
        int fourth = rows - 1;
        for (int k = 0; k != count; k++) {
            long entry = (first + k) * taps.entryBytes();
            long read = from + table.get(JAVA_INT_UNALIGNED, entry) * step;
            long end =
                    entry + Taps.WEIGHTS_AT + (long) Float.BYTES * table.get(JAVA_INT_UNALIGNED, entry + Integer.BYTES);
            // Adding to -0.0 changes nothing. A sum that a loop carries is boxed if it starts as a constant.
            FloatVector a = FloatVector.broadcast(PIXEL, Float.intBitsToFloat(Integer.MIN_VALUE | count >> 31));
            FloatVector b = a;
            FloatVector c = a;
            FloatVector d = a;
            for (long at = entry + Taps.WEIGHTS_AT; at != end; at += Float.BYTES, read += step) {
                FloatVector weight = FloatVector.broadcast(PIXEL, table.get(JAVA_FLOAT_UNALIGNED, at));
                a = a.add(FloatVector.fromMemorySegment(PIXEL, in, read, ORDER).mul(weight));
                b = b.add(FloatVector.fromMemorySegment(PIXEL, in, read + second * sourceRow, ORDER)
                        .mul(weight));
                c = c.add(FloatVector.fromMemorySegment(PIXEL, in, read + third * sourceRow, ORDER)
                        .mul(weight));
                d = d.add(FloatVector.fromMemorySegment(PIXEL, in, read + fourth * sourceRow, ORDER)
                        .mul(weight));
            }
            long write = to + k * targetStep;
            a.intoMemorySegment(out, write, ORDER);
            b.intoMemorySegment(out, write + second * targetRow, ORDER);
            c.intoMemorySegment(out, write + third * targetRow, ORDER);
            d.intoMemorySegment(out, write + fourth * targetRow, ORDER);
        }
    }
}
