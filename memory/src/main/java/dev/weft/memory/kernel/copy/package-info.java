/**
 * The loops of copies and casts. Their vector kernels are assembled from a {@link dev.weft.memory.kernel.copy.Recipe}.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.kernel.copy;
