package dev.weft.stubs.internal;

import dev.weft.memory.kernel.stubs.Simd;
import java.lang.foreign.MemorySegment;

/** A function of the C library, and the instructions that it was compiled for. */
record Function(MemorySegment address, Simd simd) {}
