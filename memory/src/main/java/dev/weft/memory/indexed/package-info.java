/**
 * Gathers and scatters by indices and masks.
 *
 * <p>An operation by index moves elements between a <em>table</em>, which the indices point into, and a
 * <em>stream</em>, which is read or written in row-major order. {@code ByIndex} checks the operands and describes the
 * work as an {@code Indexed}. The {@code Scheduler} cuts that up for threads and stages awkward operands, and a {@code
 * Walk} feeds each piece to a {@code RowKernel}. {@code ByMask} does the same for masks, with a {@code MaskKernel}.
 */
package dev.weft.memory.indexed;
