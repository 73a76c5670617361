package dev.weft.memory.kernel.index;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Flags;
import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;

/** The template of the unpackers. It turns 64 flags into a word and visits its set bits, so that one branch mispredicts. */
final class ScalarUnpacker implements Unpacker {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final int WIDTH = KEY.width();
    private static final int WORD = Math.min(WIDTH, Long.BYTES);
    private static final ValueLayout.OfLong EIGHT_FLAGS = JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    @Override
    @NotInlined
    public int unpack(
            MemorySegment packed,
            int next,
            MemorySegment mask,
            int first,
            int count,
            MemorySegment spread,
            long at,
            long step) {
        MemorySegment tight = KEY.packed().cast(packed);
        MemorySegment wide = KEY.spread().cast(spread);
        int slot = next;
        for (int done = 0; done < count; done += Long.SIZE) {
            long start = at + done * step;
            long set = bitsOf(mask, first + done, Math.min(Long.SIZE, count - done));
            if (set == -1 && step == WIDTH) {
                MemorySegment.copy(tight, (long) slot * WIDTH, wide, start, (long) Long.SIZE * WIDTH);
                slot += Long.SIZE;
                continue;
            }
            for (; set != 0; set &= set - 1, slot++) {
                long to = start + Long.numberOfTrailingZeros(set) * step;
                Bits.store(wide, to, WORD, Bits.load(tight, (long) slot * WIDTH, WORD));
                if (WIDTH > WORD) {
                    Bits.store(wide, to + WORD, WORD, Bits.load(tight, (long) slot * WIDTH + WORD, WORD));
                }
            }
        }
        return slot;
    }

    private static long bitsOf(MemorySegment mask, long first, int count) {
        MemorySegment flags = KEY.mask().cast(mask);
        long bits = 0;
        int k = 0;
        for (; k != (count & -Long.BYTES); k += Long.BYTES) {
            bits |= Flags.lowBits(flags.get(EIGHT_FLAGS, first + k)) << k;
        }
        for (; k != count; k++) {
            bits |= (long) Flags.bit(Bits.load(flags, first + k, 1)) << k;
        }
        return bits;
    }
}
