package dev.weft.memory.operation.index;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.weft.memory.execution.PageFaults;
import java.lang.foreign.MemorySegment;

/** Writes back only what a job has changed in its copy of a table, since other threads may be writing the rest. */
final class Changes {
    private Changes() {}

    /** Stores what differs between {@code before} and {@code after}, which hold elements of this width. */
    static void write(MemorySegment before, MemorySegment after, MemorySegment table, int width) {
        if (width < Integer.BYTES) {
            writeBytes(before, after, table);
        } else {
            writeInts(before, after, table);
        }
        PageFaults.report();
    }

    private static void writeBytes(MemorySegment before, MemorySegment after, MemorySegment table) {
        for (long at = 0; at < table.byteSize(); at++) {
            byte bits = after.get(JAVA_BYTE, at);
            if (bits != before.get(JAVA_BYTE, at)) {
                table.set(JAVA_BYTE, at, bits);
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
