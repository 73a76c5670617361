/**
 * The weights of a resize, and the loop that adds rows by them.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.kernel.resize;
