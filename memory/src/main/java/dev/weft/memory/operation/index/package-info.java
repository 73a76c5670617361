/**
 * Gathers and scatters by indices and masks.
 *
 * <p>An operation by index moves elements between a <em>table</em>, which the indices point into, and a <em>stream</em>,
 * which is read or written in row-major order. {@code ByIndex} checks the operands and describes the work as an {@code
 * IndexedWork}. An {@code IndexedRun} sets its overlaps apart, the {@code IndexScheduler} cuts it up for threads and stages awkward operands, and {@code RowLoops} feeds
 * each piece to a kernel. {@code ByMask} does the same for masks, with a {@code CountedMask}.
 *
 * <p>A table cannot be staged a tile at a time, since the indices may point anywhere in it. One in a mapped file therefore
 * gets scalar kernels.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.operation.index;
