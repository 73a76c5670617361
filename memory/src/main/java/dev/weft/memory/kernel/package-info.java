/**
 * The loops that move bytes. Scalar kernels are copies of Java {@linkplain dev.weft.memory.kernel.Templates templates}.
 * Vector kernels are assembled from a {@link dev.weft.memory.kernel.Recipe} as straight-line code, because the JIT
 * boxes a vector that passes through an array, a loop over registers or a helper that it declines to inline.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.kernel;
