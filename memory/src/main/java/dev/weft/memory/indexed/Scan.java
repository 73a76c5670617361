package dev.weft.memory.indexed;

import dev.weft.memory.engine.Engine;
import dev.weft.memory.engine.Knob;
import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** The passes that only read dense indices or a dense mask. Ranges count elements, and leave out their end. */
interface Scan {
    record Key(Class<? extends MemorySegment> segment, int width, int vectorBits) {}

    static Scan of(Engine engine, MemorySegment segment, int width) {
        return of(new Key(segment.getClass(), width, engine.bits(Knob.RUN_BITS)));
    }

    static Scan of(Key key) {
        return key.vectorBits() > 0 && Linkage.links(VectorScan.class)
                ? Templates.instance(MethodHandles.lookup(), Scan.class, VectorScan.class, key)
                : Templates.instance(MethodHandles.lookup(), Scan.class, ScalarScan.class, key);
    }

    /** Where the first index outside an axis of this extent is, or {@code end} if none is. */
    int firstOutside(MemorySegment indices, int start, int end, long extent);

    /** The number of bytes that are not 0. */
    int countSet(MemorySegment mask, int start, int end);
}
