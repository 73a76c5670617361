/**
 * The operations, each with what is particular to it and no more. Copies and joins are here, and the larger ones have a
 * package each.
 *
 * <p>All go the same way. {@link dev.weft.memory.operation.Arguments} refuses a bad call before anything is written. {@link
 * dev.weft.memory.operation.Temporaries} takes the smaller side of an overlap out of the way. The operation sizes its {@link
 * dev.weft.memory.tile.Tiles}, {@link dev.weft.memory.execution.Workers} shares them out, and a {@link
 * dev.weft.memory.operation.StagingBuffer} brings in what a kernel cannot use in place.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.operation;
