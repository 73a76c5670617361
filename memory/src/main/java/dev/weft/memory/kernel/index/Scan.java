package dev.weft.memory.kernel.index;

import dev.weft.memory.execution.Blueprint;
import dev.weft.memory.execution.Specialisation;
import dev.weft.memory.kernel.SegmentKinds;
import dev.weft.memory.kernel.Templates;
import dev.weft.memory.machine.Knob;
import dev.weft.memory.machine.Settings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** The passes that only read dense indices or a dense mask. Ranges count elements, and leave out their end. */
public interface Scan {
    /** A width of 1 is that of a mask. */
    record Key(Class<? extends MemorySegment> segment, int width, int vectorBits) implements Blueprint<Scan> {
        /** The vectors in a full play, and the instructions for each. */
        private static final int VECTORS = 64;

        private static final int VECTOR_COST = 5;

        Key withoutVectors() {
            return new Key(segment, width, 0);
        }

        @Override
        public Scan build() {
            return vectorBits > 0
                    ? Templates.instance(MethodHandles.lookup(), Scan.class, VectorScan.class, this)
                    : Templates.instance(MethodHandles.lookup(), Scan.class, ScalarScan.class, this);
        }

        @Override
        public Rehearsal rehearse(Scan scan, Arena arena) {
            int lanes = vectorBits / Byte.SIZE / width;
            MemorySegment zeros = SegmentKinds.allocate(segment, (VECTORS * lanes + 1) * width, arena);
            return brief -> {
                for (int end : new int[] {(brief ? 1 : VECTORS) * lanes + 1, 0}) {
                    int _ = width == 1 ? scan.countSet(zeros, 0, end) : scan.firstOutside(zeros, 0, end, 1);
                }
                return VECTORS * VECTOR_COST;
            };
        }

        @Override
        public String toString() {
            return "vector scan of " + (width == 1 ? "a mask" : "indices") + ", " + vectorBits + " bits";
        }
    }

    /** The best that is ready for all of a segment, which is not mapped. */
    static Scan choose(Settings settings, MemorySegment segment, int width) {
        Key key = new Key(segment.getClass(), width, settings.bits(Knob.RUN_BITS));
        Scan vector =
                key.vectorBits() > 0 ? Specialisation.of(key).choose(segment.byteSize(), settings.isEager()) : null;
        return vector != null ? vector : key.withoutVectors().build();
    }

    /** Where the first index outside an axis of this extent is, or {@code end} if none is. */
    int firstOutside(MemorySegment indices, int start, int end, long extent);

    /** The number of bytes that are not 0. */
    int countSet(MemorySegment mask, int start, int end);
}
