package dev.weft.memory.kernel.index;

import dev.weft.memory.kernel.NotInlined;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The template of the packers with vectors. It stores whole ones, since masked stores are slow on AMD. Elements of 1 and 2
 * bytes pass through int lanes, since x86 compresses no narrower ones without VBMI2.
 */
final class VectorPacker implements Packer {
    private static final Key KEY = Templates.key(MethodHandles.lookup(), Key.class);
    private static final Packer TAIL = KEY.withoutVectors().build();
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();
    private static final int WIDTH = KEY.width();
    private static final VectorShape SHAPE = VectorShape.forBitSize(KEY.vectorBits());
    private static final VectorShape STORED =
            VectorShape.forBitSize(KEY.vectorBits() * WIDTH / Math.max(WIDTH, Integer.BYTES));
    private static final VectorSpecies<?> SPREAD = STORED.withLanes(SegmentKinds.lanes(KEY.spread()));
    private static final VectorSpecies<?> PACKED = STORED.withLanes(SegmentKinds.lanes(KEY.packed()));
    private static final VectorSpecies<?> NARROW =
            WIDTH == 1 ? STORED.withLanes(byte.class) : STORED.withLanes(short.class);

    @SuppressWarnings("unchecked") // No method that is used depends on the type of a lane.
    private static final VectorSpecies<Number> ELEMENTS = (VectorSpecies<Number>)
            (VectorSpecies<?>) (WIDTH == Long.BYTES ? SHAPE.withLanes(long.class) : SHAPE.withLanes(int.class));

    private static final int LANES = ELEMENTS.length();
    private static final VectorSpecies<Byte> FLAGS = LANES > 8 ? ByteVector.SPECIES_128 : ByteVector.SPECIES_64;
    private static final int FLAG_BYTES = FLAGS.length();

    @Override
    @NotInlined
    public int pack(MemorySegment spread, MemorySegment mask, MemorySegment packed, int start, int next) {
        MemorySegment wide = KEY.spread().cast(spread);
        MemorySegment flags = KEY.mask().cast(mask);
        MemorySegment tight = KEY.packed().cast(packed);
        int last = (int) flags.byteSize() - FLAG_BYTES;
        int lastSlot = (int) (tight.byteSize() / WIDTH) - LANES;
        int slot = next;
        int k = start;
        for (; k <= last && slot <= lastSlot; k += LANES) {
            slot += packVector(wide, flags, k, tight, (long) slot * WIDTH);
        }
        return TAIL.pack(spread, mask, packed, k, slot);
    }

    private static int packVector(MemorySegment spread, MemorySegment mask, long k, MemorySegment packed, long at) {
        MemorySegment wide = KEY.spread().cast(spread);
        MemorySegment tight = KEY.packed().cast(packed);
        VectorMask<Number> set = ByteVector.fromMemorySegment(FLAGS, KEY.mask().cast(mask), k, ORDER)
                .castShape(ELEMENTS, 0)
                .compare(VectorOperators.NE, 0);
        Vector<Number> own = widened(SPREAD.fromMemorySegment(wide, k * WIDTH, ORDER));
        narrowed(own.compress(set)).reinterpretShape(PACKED, 0).intoMemorySegment(tight, at, ORDER);
        return set.trueCount();
    }

    private static Vector<Number> widened(Vector<?> stored) {
        return WIDTH < Integer.BYTES
                ? stored.reinterpretShape(NARROW, 0).castShape(ELEMENTS, 0)
                : stored.reinterpretShape(ELEMENTS, 0);
    }

    private static Vector<?> narrowed(Vector<Number> elements) {
        return WIDTH < Integer.BYTES ? elements.castShape(NARROW, 0) : elements;
    }
}
