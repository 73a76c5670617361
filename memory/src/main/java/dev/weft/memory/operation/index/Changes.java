package dev.weft.memory.operation.index;

import dev.weft.memory.element.Bits;
import dev.weft.memory.execution.PageFaults;
import java.lang.foreign.MemorySegment;

/** Writes back only what a job has changed in its copy of a table, since other threads may be writing the rest. */
final class Changes {
    private Changes() {}

    /** Stores each word of {@code after} that differs from the one in {@code before}. */
    static void write(MemorySegment before, MemorySegment after, MemorySegment table, int word) {
        for (long at = 0; at < table.byteSize(); at += word) {
            long bits = Bits.load(after, at, word);
            if (bits != Bits.load(before, at, word)) {
                Bits.store(table, at, word, bits);
            }
        }
        PageFaults.report();
    }
}
