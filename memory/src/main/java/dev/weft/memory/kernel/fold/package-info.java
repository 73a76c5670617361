/**
 * The loops of reductions.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.kernel.fold;
