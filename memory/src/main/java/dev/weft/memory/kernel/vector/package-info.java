/**
 * The generator of vector kernels. A step is a {@link dev.weft.memory.kernel.vector.Program} of straight-line calls,
 * because the JIT boxes a vector that passes through an array, a loop over registers or a helper that it declines to inline.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.kernel.vector;
