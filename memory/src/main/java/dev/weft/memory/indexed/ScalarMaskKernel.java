package dev.weft.memory.indexed;

import dev.weft.memory.element.Bits;
import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** The template for masks without vectors. It stores at every position, since a branch on a mask often mispredicts. */
final class ScalarMaskKernel implements MaskKernel {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final int WIDTH = KEY.width();
    private static final int WORD = Math.min(WIDTH, Long.BYTES);

    @Override
    @NotInlined
    public int move(MemorySegment spread, MemorySegment mask, MemorySegment packed, int start, int next) {
        MemorySegment wide = KEY.spread().cast(spread);
        MemorySegment flags = KEY.mask().cast(mask);
        MemorySegment tight = KEY.packed().cast(packed);
        int end = (int) flags.byteSize();
        int limit = (int) (tight.byteSize() / WIDTH);
        int slot = next;
        for (int k = start; k < end && slot < limit; k++) {
            int set = MaskKernel.bit(Bits.load(flags, k, 1));
            moveWord(wide, (long) k * WIDTH, tight, (long) slot * WIDTH, set);
            if (WIDTH > WORD) {
                moveWord(wide, (long) k * WIDTH + WORD, tight, (long) slot * WIDTH + WORD, set);
            }
            slot += set;
        }
        return slot;
    }

    private static void moveWord(MemorySegment spread, long spreadAt, MemorySegment packed, long packedAt, long set) {
        long own = Bits.load(spread, spreadAt, WORD);
        if (KEY.packs()) {
            Bits.store(packed, packedAt, WORD, own);
        } else {
            Bits.store(spread, spreadAt, WORD, own ^ ((own ^ Bits.load(packed, packedAt, WORD)) & -set));
        }
    }
}
