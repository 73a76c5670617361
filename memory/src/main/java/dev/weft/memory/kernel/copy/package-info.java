/**
 * The loops of copies and casts. Vector kernels are assembled from a {@link dev.weft.memory.kernel.copy.Recipe} as
 * straight-line code, because the JIT boxes a vector that passes through an array, a loop over registers or a helper that it
 * declines to inline.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.kernel.copy;
