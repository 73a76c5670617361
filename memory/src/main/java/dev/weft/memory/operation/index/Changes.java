package dev.weft.memory.operation.index;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import dev.weft.memory.execution.PageFaults;
import java.lang.foreign.MemorySegment;

/** Writes back only what a job has changed in its copy of a table, since other threads may be writing the rest. */
final class Changes {
    private Changes() {}

    /** Stores each word, of 2 or 4 bytes, of {@code after} that differs from the one in {@code before}. */
    static void write(MemorySegment before, MemorySegment after, MemorySegment table, int word) {
        if (word == Short.BYTES) {
            writeShorts(before, after, table);
        } else {
            writeInts(before, after, table);
        }
        PageFaults.report();
    }

    private static void writeShorts(MemorySegment before, MemorySegment after, MemorySegment table) {
        for (long at = 0; at < table.byteSize(); at += Short.BYTES) {
            short bits = after.get(JAVA_SHORT_UNALIGNED, at);
            if (bits != before.get(JAVA_SHORT_UNALIGNED, at)) {
                table.set(JAVA_SHORT_UNALIGNED, at, bits);
            }
        }
    }

    private static void writeInts(MemorySegment before, MemorySegment after, MemorySegment table) {
        for (long at = 0; at < table.byteSize(); at += Integer.BYTES) {
            int bits = after.get(JAVA_INT_UNALIGNED, at);
            if (bits != before.get(JAVA_INT_UNALIGNED, at)) {
                table.set(JAVA_INT_UNALIGNED, at, bits);
            }
        }
    }
}
