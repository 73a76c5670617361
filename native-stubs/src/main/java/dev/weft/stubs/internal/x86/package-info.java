/**
 * Compiles the routines of formulas to x86-64, for AVX2 and AVX-512. That takes well under a millisecond, so a formula runs as one
 * compiled loop from its first call.
 *
 * <p>A {@link Selector} turns a routine into the {@link Value}s of a {@link Listing}. The {@link Allocator} gives those registers,
 * the {@link Encoder} writes their bytes, and {@link MachineCode} puts the loops around them. Nothing here touches native memory.
 */
package dev.weft.stubs.internal.x86;
