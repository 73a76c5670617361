package dev.weft.memory.kernel.index;

import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Flags;
import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** The template of the scans without vectors. */
final class ScalarScan implements Scan {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);

    @Override
    @NotInlined
    public int firstOutside(MemorySegment indices, int start, int end, long extent) {
        MemorySegment in = KEY.segment().cast(indices);
        for (int k = start; k < end; k++) {
            long index = Bits.load(in, (long) k * KEY.width(), KEY.width());
            if (index < -extent || index >= extent) {
                return k;
            }
        }
        return end;
    }

    @Override
    @NotInlined
    public int countSet(MemorySegment mask, int start, int end) {
        MemorySegment in = KEY.segment().cast(mask);
        int count = 0;
        int k = start;
        for (; k <= end - Long.BYTES; k += Long.BYTES) {
            count += Long.bitCount(Flags.topBits(Bits.load(in, k, Long.BYTES)));
        }
        for (; k < end; k++) {
            count += Flags.bit(Bits.load(in, k, 1));
        }
        return count;
    }
}
