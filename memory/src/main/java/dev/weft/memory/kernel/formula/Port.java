package dev.weft.memory.kernel.formula;

import dev.weft.memory.DType;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * How one operand of a routine lies in memory, in native byte order and in no mapped file.
 *
 * @param stored the type of its lanes, or a narrower integer
 * @param step the bytes from one column to the next. Elements are adjacent, or a row repeats one. The native
 *     stubs also read every third or fourth uint8, which is one channel of a row of pixels, and they
 *     {@linkplain #gathered gather} at any other step.
 * @param kind the class of its segment
 * @param inEntries whether every element starts at an entry of an array that shows itself
 */
public record Port(DType stored, int step, Class<? extends MemorySegment> kind, boolean inEntries) {
    public boolean uniform() {
        return step == 0;
    }

    /** Whether its elements lie so far apart that each takes a load of its own. */
    public boolean gathered() {
        return step > stored.byteSize() && !isChannel(stored, step);
    }

    /** Whether such elements are one channel of a row of pixels. */
    public static boolean isChannel(DType dtype, long step) {
        return dtype == DType.UINT8 && (step == 3 || step == 4);
    }

    // Written out, since a record's own take a fresh JVM milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Port port
                && stored == port.stored
                && step == port.step
                && kind == port.kind
                && inEntries == port.inEntries;
    }

    @Override
    public int hashCode() {
        return 31 * stored.hashCode() + kind.hashCode() + step;
    }
}
