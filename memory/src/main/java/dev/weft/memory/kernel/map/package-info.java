/**
 * The loops that call a user's code.
 *
 * <p>These alone choose their tier without a {@link dev.weft.memory.execution.Specialisation}. A user's function cannot be
 * rehearsed, and its loop must unload with its class, so {@link dev.weft.memory.kernel.UserCopies} counts for itself.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.kernel.map;
