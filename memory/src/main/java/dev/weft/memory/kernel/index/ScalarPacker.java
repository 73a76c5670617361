package dev.weft.memory.kernel.index;

import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Flags;
import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** The template of the packers without vectors. It stores at every position, since a branch on a mask often mispredicts. */
final class ScalarPacker implements Packer {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final int WIDTH = KEY.width();
    private static final int WORD = Math.min(WIDTH, Long.BYTES);

    @Override
    @NotInlined
    public int pack(MemorySegment spread, MemorySegment mask, MemorySegment packed, int start, int next) {
        MemorySegment wide = KEY.spread().cast(spread);
        MemorySegment flags = KEY.mask().cast(mask);
        MemorySegment tight = KEY.packed().cast(packed);
        int end = (int) flags.byteSize();
        int limit = (int) (tight.byteSize() / WIDTH);
        int slot = next;
        for (int k = start; k < end && slot < limit; k++) {
            Bits.store(tight, (long) slot * WIDTH, WORD, Bits.load(wide, (long) k * WIDTH, WORD));
            if (WIDTH > WORD) {
                Bits.store(tight, (long) slot * WIDTH + WORD, WORD, Bits.load(wide, (long) k * WIDTH + WORD, WORD));
            }
            slot += Flags.bit(Bits.load(flags, k, 1));
        }
        return slot;
    }
}
