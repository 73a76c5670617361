package dev.weft.memory.kernel.index;

import dev.weft.memory.element.Bits;
import dev.weft.memory.element.Flags;
import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorSpecies;

/** The template of the packers for vectors that cannot compress. The flags of a vector choose a shuffle of its bytes. */
final class ShufflePacker implements Packer {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final Packer TAIL = KEY.withoutVectors().build();
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();
    private static final int WIDTH = KEY.width();

    /** Sixteen lanes would need a table of a mebibyte. */
    private static final VectorSpecies<Byte> BYTES = WIDTH == 1 ? ByteVector.SPECIES_64 : ByteVector.SPECIES_128;

    private static final VectorSpecies<?> SPREAD = BYTES.withLanes(SegmentKinds.lanes(KEY.spread()));
    private static final VectorSpecies<?> PACKED = BYTES.withLanes(SegmentKinds.lanes(KEY.packed()));
    private static final int VECTOR_BYTES = BYTES.length();
    private static final int LANES = VECTOR_BYTES / WIDTH;
    private static final byte[] SHUFFLES = shuffles();

    @Override
    @NotInlined
    public int pack(MemorySegment spread, MemorySegment mask, MemorySegment packed, int start, int next) {
        MemorySegment wide = KEY.spread().cast(spread);
        MemorySegment flags = KEY.mask().cast(mask);
        MemorySegment tight = KEY.packed().cast(packed);
        int last = (int) flags.byteSize() - LANES;
        int lastSlot = (int) (tight.byteSize() / WIDTH) - LANES;
        int slot = next;
        int k = start;
        for (; k <= last && slot <= lastSlot; k += LANES) {
            int set = (int) Flags.lowBits(Bits.load(flags, k, LANES)) & ((1 << LANES) - 1);
            Vector<?> own = SPREAD.vectorType().cast(SPREAD.fromMemorySegment(wide, (long) k * WIDTH, ORDER));
            Vector<Byte> bytes = BYTES.vectorType().cast(own.reinterpretShape(BYTES, 0));
            Vector<Byte> chosen = BYTES.vectorType()
                    .cast(ByteVector.fromArray(BYTES, SHUFFLES, set * VECTOR_BYTES)
                            .selectFrom(bytes));
            PACKED.vectorType()
                    .cast(chosen.reinterpretShape(PACKED, 0))
                    .intoMemorySegment(tight, (long) slot * WIDTH, ORDER);
            slot += Integer.bitCount(set);
        }
        return TAIL.pack(spread, mask, packed, k, slot);
    }

    /** For each set of lanes, the places of their bytes. */
    private static byte[] shuffles() {
        byte[] shuffles = new byte[VECTOR_BYTES << LANES];
        for (int set = 0; set < (1 << LANES); set++) {
            int next = set * VECTOR_BYTES;
            for (int place = 0; place < VECTOR_BYTES; place++) {
                if (((set >> (place / WIDTH)) & 1) != 0) {
                    shuffles[next++] = (byte) place;
                }
            }
        }
        return shuffles;
    }
}
