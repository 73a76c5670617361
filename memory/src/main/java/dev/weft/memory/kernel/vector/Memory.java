package dev.weft.memory.kernel.vector;

import dev.weft.memory.kernel.SegmentKinds;
import java.lang.foreign.MemorySegment;

/**
 * What a kernel's code knows of one operand.
 *
 * @param kind the {@linkplain SegmentKinds class} of its segment
 * @param inEntries whether that {@linkplain SegmentKinds#showsEntries shows the entries} of an array, and every element
 *     starts at one
 */
public record Memory(Class<? extends MemorySegment> kind, boolean inEntries) {}
