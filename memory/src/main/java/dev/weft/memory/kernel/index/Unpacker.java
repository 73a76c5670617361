package dev.weft.memory.kernel.index;

import dev.weft.memory.kernel.Templates;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/**
 * Copies adjacent elements to the places at which a mask is set, and writes nowhere else. It has no vector form: other
 * threads may be writing the clear places, and masked stores are slow on AMD.
 */
public interface Unpacker {
    record Key(
            int width,
            Class<? extends MemorySegment> packed,
            Class<? extends MemorySegment> mask,
            Class<? extends MemorySegment> spread) {}

    static Unpacker of(int width, MemorySegment packed, MemorySegment mask, MemorySegment spread) {
        Key key = new Key(width, packed.getClass(), mask.getClass(), spread.getClass());
        return Templates.instance(MethodHandles.lookup(), Unpacker.class, ScalarUnpacker.class, key);
    }

    /**
     * Handles {@code count} flags from {@code first} on, whose places start at the byte offset {@code at} and lie {@code
     * step} bytes apart. Takes the packed elements from {@code next} on, and returns the position after the last.
     */
    int unpack(
            MemorySegment packed,
            int next,
            MemorySegment mask,
            int first,
            int count,
            MemorySegment spread,
            long at,
            long step);
}
