/**
 * What every operation runs on: its {@link dev.weft.memory.execution.Operand operands} and their overlap, threads, scratch
 * memory, and the warm-up of vector kernels.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.execution;
