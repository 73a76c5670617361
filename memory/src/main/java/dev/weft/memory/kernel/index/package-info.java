/**
 * The loops that follow indices and masks.
 *
 * <p>Internal: nothing here is part of the API.
 */
package dev.weft.memory.kernel.index;
