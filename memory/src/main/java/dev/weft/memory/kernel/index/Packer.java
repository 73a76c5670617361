package dev.weft.memory.kernel.index;

import dev.weft.memory.element.Bits;
import dev.weft.memory.execution.Blueprint;
import dev.weft.memory.execution.Specialisation;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** Copies the elements at which a mask is set to adjacent places. All three segments are dense, and none is mapped. */
public interface Packer {
    record Key(
            int width,
            int vectorBits,
            Class<? extends MemorySegment> spread,
            Class<? extends MemorySegment> mask,
            Class<? extends MemorySegment> packed)
            implements Blueprint<Packer> {
        /** NEON has no compress, so narrower vectors than this take a table of shuffles. */
        private static final int COMPRESS_BITS = 256;

        /** The elements in a full play, and the instructions for each. */
        private static final int PLAYED = 515;

        private static final int ELEMENT_COST = 3;

        Key withoutVectors() {
            return new Key(width, 0, spread, mask, packed);
        }

        boolean usesVectors() {
            // Two elements do not repay the look-up of a shuffle.
            return vectorBits > 0
                    && width <= (vectorBits >= COMPRESS_BITS ? Long.BYTES : Integer.BYTES)
                    && SegmentKinds.lanes(mask) == byte.class
                    && (width >= Integer.BYTES || (isNarrow(spread) && isNarrow(packed)));
        }

        /** A short vector cannot be loaded from wider lanes. */
        private boolean isNarrow(Class<? extends MemorySegment> kind) {
            Class<?> lanes = SegmentKinds.lanes(kind);
            return lanes == byte.class || (lanes == short.class && width == Short.BYTES);
        }

        @Override
        public Packer build() {
            if (vectorBits == 0) {
                return Templates.instance(MethodHandles.lookup(), Packer.class, ScalarPacker.class, this);
            }
            return vectorBits >= COMPRESS_BITS
                    ? Templates.instance(MethodHandles.lookup(), Packer.class, VectorPacker.class, this)
                    : Templates.instance(MethodHandles.lookup(), Packer.class, ShufflePacker.class, this);
        }

        /** The loop ends with the mask, with the room, and before it begins. */
        @Override
        public Rehearsal rehearse(Packer packer, Arena arena) {
            MemorySegment source = SegmentKinds.allocate(spread, PLAYED * width, arena);
            MemorySegment flags = SegmentKinds.allocate(mask, PLAYED, arena);
            MemorySegment target = SegmentKinds.allocate(packed, PLAYED * width, arena);
            for (int k = 0; k < PLAYED; k += 2) {
                Bits.store(flags, k, 1, 1);
            }
            MemorySegment narrow = target.asSlice(0, PLAYED / 8L * width);
            return brief -> {
                packer.pack(source, flags, target, brief ? PLAYED - 20 : 0, 0);
                if (!brief) {
                    packer.pack(source, flags, narrow, 0, 0);
                    packer.pack(source, flags, target, PLAYED - 1, 0);
                }
                return PLAYED * ELEMENT_COST;
            };
        }

        @Override
        public String toString() {
            return "vector select of " + width + "-byte elements, " + vectorBits + " bits";
        }
    }

    /** The best that is ready for these segments. */
    static Packer choose(Settings settings, int width, MemorySegment spread, MemorySegment mask, MemorySegment packed) {
        Key key =
                new Key(width, settings.bits(Knob.SELECT_BITS), spread.getClass(), mask.getClass(), packed.getClass());
        Packer vector = key.usesVectors() ? Specialisation.of(key).choose(spread.byteSize(), settings.isEager()) : null;
        return vector != null ? vector : key.withoutVectors().build();
    }

    /**
     * Copies the elements from position {@code start} to the end of the mask, and returns the packed position after the
     * last. It may touch the rest of {@code packed}, so that must end where the caller's share does.
     *
     * @param next the packed position of the first element whose mask is set
     */
    int pack(MemorySegment spread, MemorySegment mask, MemorySegment packed, int start, int next);
}
